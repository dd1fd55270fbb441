"""The API that Wikipedia and Commons have in common, along with one rate limit."""

from typing import Any
from weakref import WeakKeyDictionary

import aiohttp

from agent.sources.fields import dig, text_at
from agent.sources.http import user_agent
from agent.sources.model import SourceError
from agent.sources.pace import Pace
from agent.sources.service import Service
from agent.sources.settings import SourceSettings
from agent.text import clip
from agent.usage import Meter

MAX_QUERY_CHARS = 280  # The search refuses more than 300.

_paces: WeakKeyDictionary[aiohttp.ClientSession, Pace] = WeakKeyDictionary()


class Wiki:
    def __init__(
        self, name: str, url_setting: str, settings: SourceSettings, session: aiohttp.ClientSession
    ) -> None:
        contact = settings.footnote_contact.strip()
        self.pace = _paces.setdefault(session, Pace(200 if contact else 10, 60, at_once=3))
        self._headers = {"User-Agent": user_agent(contact)}
        self._service = Service(
            name,
            url_setting,
            session,
            self.pace,
            causes={403: "refused the request. Set FOOTNOTE_CONTACT to your email address."},
            more_quota="" if contact else ", or set FOOTNOTE_CONTACT for a higher limit",
        )

    async def pages(self, base_url: str, meter: Meter | None, **params: str | int) -> list[Any]:
        """The pages that a query gives, best first."""
        reply = await self._service.get(
            f"{base_url}/w/api.php",
            meter,
            params={"action": "query", "format": "json", "formatversion": 2, **params},
            headers=self._headers,
        )
        body = reply.json()
        if body.get("error"):  # Errors come with status 200.
            code = clip(text_at(body, "error", "code"), 60)
            raise SourceError(f"{self._service.name} could not search ({code}). Try again later.")
        return sorted(dig(body, "query", "pages") or [], key=lambda page: page.get("index", 0))
