"""What is asked of the sources, and what they answer."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Literal, Protocol

from agent.documents import Document
from agent.errors import FootnoteError
from agent.record import Record
from agent.sources.urls import is_on_site
from agent.usage import Meter

Kind = Literal["web", "encyclopedia", "papers", "news"]


class SourceError(FootnoteError):
    """A service, page or feed could not be used."""


class Query(Record):
    text: str
    kind: Kind = "web"
    language: str = "en"
    sites: tuple[str, ...] = ()
    excluded_sites: tuple[str, ...] = ()
    recent_days: int | None = None

    def excludes(self, url: str) -> bool:
        return any(is_on_site(url, site) for site in self.excluded_sites)

    def allows(self, url: str) -> bool:
        wanted = not self.sites or any(is_on_site(url, site) for site in self.sites)
        return wanted and not self.excludes(url)

    @property
    def since(self) -> date | None:
        """The first day that counts as recent."""
        if self.recent_days is None:
            return None
        days = min(max(self.recent_days, 1), 36_500)
        return datetime.now(UTC).date() - timedelta(days=days)


class Results(Record):
    documents: tuple[Document, ...] = ()  # Best first.
    failures: tuple[str, ...] = ()  # Each names a source, the cause and the next step.


class FoundPicture(Record):
    title: str
    description: str
    author: str
    licence: str
    page_url: str
    image_url: str


class Hit(Record):
    """One result of one source."""

    document: Document
    whole: bool = True  # False for a snippet or an abstract.
    full_text_url: str | None = None


class SearchSource(Protocol):
    """A search service. Adding one takes a class like this and a line in `registry`."""

    @property
    def name(self) -> str: ...

    @property
    def kinds(self) -> frozenset[Kind]: ...

    async def search(self, query: Query, meter: Meter) -> Sequence[Hit]:
        """Return the hits, best first, or raise `SourceError`."""
