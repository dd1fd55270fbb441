"""Preprints from arXiv."""

import re
from xml.etree import ElementTree

import aiohttp

from agent.sources.fields import document, moment, web_source
from agent.sources.keywords import keywords
from agent.sources.model import Hit, Kind, Query, SourceError
from agent.sources.pace import Pace
from agent.sources.service import Service
from agent.sources.settings import SourceSettings
from agent.sources.urls import may_hold, web_url
from agent.text import one_line
from agent.usage import Meter

SECONDS_BETWEEN_REQUESTS = 3.0
_NAMES = {
    "": "http://www.w3.org/2005/Atom",
    "arxiv": "http://arxiv.org/schemas/atom",
    "opensearch": "http://a9.com/-/spec/opensearch/1.1/",
}
_WITHDRAWN = re.compile(
    r"^withdrawn\b|\b(?:paper|article|submission|manuscript) (?:has been|is|was) withdrawn",
    re.IGNORECASE,
)


class Arxiv:
    name = "arXiv"
    kinds: frozenset[Kind] = frozenset({"papers"})

    def __init__(self, settings: SourceSettings, session: aiohttp.ClientSession) -> None:
        self._url = f"{settings.arxiv_base_url}/api/query"
        pace = Pace(1, SECONDS_BETWEEN_REQUESTS, at_once=1)
        # Its outages last from minutes to hours, and asking again prolongs a ban.
        self._service = Service(self.name, "ARXIV_BASE_URL", session, pace, outage_seconds=60)

    async def search(self, query: Query, meter: Meter) -> list[Hit]:
        terms = [f'all:"{w}"' if "-" in w else f"all:{w}" for w in keywords(query.text, 6, 300)]
        wanted = may_hold("arxiv.org", query.sites) and not query.excludes("https://arxiv.org")
        if not terms or not wanted:
            return []
        if query.since:
            terms.append(f"submittedDate:[{query.since:%Y%m%d}0000 TO 299912312359]")
        params = {"search_query": " AND ".join(terms), "max_results": 5, "sortBy": "relevance"}
        for _ in range(2):  # A page is sometimes empty although the total says otherwise.
            reply = await self._service.get(self._url, meter, params=params)
            feed = ElementTree.fromstring(reply.body.strip())
            entries = feed.findall("entry", _NAMES)
            if any("/api/errors" in _text(entry, "id") for entry in entries):
                raise SourceError("arXiv could not understand the search. Reword it.")
            if entries or int(_text(feed, "opensearch:totalResults")) == 0:
                hits = [hit for entry in entries if (hit := _hit(entry))]
                # arXiv asks robots to go gently, so only the best paper is downloaded.
                return hits[:1] + [hit.but(full_text_url=None) for hit in hits[1:]]
        raise SourceError("arXiv found papers but did not send them. Try again later.")


def _text(element: ElementTree.Element, path: str) -> str:
    return one_line(element.findtext(path, "", _NAMES))


def _hit(entry: ElementTree.Element) -> Hit | None:
    if not (versioned_id := _text(entry, "id").partition("/abs/")[2]):
        return None
    url = web_url(f"https://arxiv.org/abs/{versioned_id}")
    abstract = _text(entry, "summary")
    source = web_source(url, _text(entry, "title"), moment(_text(entry, "published"))).but(
        authors=tuple(_text(author, "name") for author in entry.findall("author", _NAMES)),
        publisher="arXiv",
        doi=_text(entry, "arxiv:doi").partition(" ")[0]
        or "10.48550/arXiv." + re.sub(r"v\d+$", "", versioned_id),
        retracted=any(map(_WITHDRAWN.search, (abstract, _text(entry, "arxiv:comment")))),
    )
    pdf = entry.find("link[@title='pdf']", _NAMES)
    pdf_url = None if pdf is None else web_url(pdf.get("href"))
    return Hit(document=document(source, abstract), whole=False, full_text_url=pdf_url)
