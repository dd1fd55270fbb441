"""Tavily's web and news search: through langchain-tavily with a key, directly without one."""

import asyncio
import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any, get_args

import aiohttp

from agent.lane import in_lane
from agent.sources.fields import MAX_DOCUMENT_CHARS, dig, document, moment, text_at, web_source
from agent.sources.markdown import page_text
from agent.sources.model import Hit, Kind, Query
from agent.sources.service import Refused, Service
from agent.sources.settings import SourceSettings
from agent.sources.urls import split_site, web_url
from agent.text import clip
from agent.usage import Meter

if TYPE_CHECKING:
    from langchain_tavily import TavilySearch

MAX_QUERY_CHARS = 399
KEYLESS_REST_SECONDS = 60
_OPTIONS = {"max_results": 8, "search_depth": "basic", "include_raw_content": "markdown"}
_TIME_RANGES = {1: "day", 7: "week", 30: "month", 31: "month", 365: "year"}
_KEY_CAUSES = {
    401: "rejected the key. Check TAVILY_API_KEY.",
    432: "has no credits left on this plan. Raise the plan's limit, or wait for next month.",
    433: "has reached the pay-as-you-go limit. Raise it in Tavily's dashboard.",
}


class Tavily:
    name = "Tavily"
    kinds: frozenset[Kind] = frozenset(get_args(Kind))

    def __init__(self, settings: SourceSettings, session: aiohttp.ClientSession) -> None:
        self._key = settings.tavily_api_key
        self._base_url = settings.tavily_base_url
        self._tool: TavilySearch | None = None
        self._loading = asyncio.Lock()
        self._service = Service(
            self.name,
            "TAVILY_BASE_URL",
            session,
            causes=_KEY_CAUSES
            if self._key
            else dict.fromkeys((401, 403), "wants a key for this search. Set TAVILY_API_KEY."),
            more_quota="" if self._key else ", or set TAVILY_API_KEY for a higher limit",
        )

    async def search(self, query: Query, meter: Meter) -> list[Hit]:
        async with self._loading:
            if self._key and not self._tool:
                self._tool = await asyncio.to_thread(self._load_tool, self._key.get_secret_value())
        arguments = _arguments(query)
        results = await self._service.call(
            lambda: _with_key(self._tool, arguments) if self._tool else self._keyless(arguments),
            meter,
        )
        return await in_lane(lambda: [hit for item in results if (hit := _hit(item))])

    def _load_tool(self, key: str) -> "TavilySearch":
        from langchain_tavily import TavilySearch

        return TavilySearch(tavily_api_key=key, api_base_url=self._base_url, **_OPTIONS)

    async def _keyless(self, arguments: dict[str, Any]) -> list[Any]:
        reply = await self._service.request(
            "POST",
            f"{self._base_url}/search",
            json=_OPTIONS | arguments,
            headers={"X-Tavily-Access-Mode": "keyless"},
        )
        body = None
        with suppress(ValueError):
            body = reply.json()
        if isinstance(wait := dig(body, "error", "retry_after_seconds"), int | float):
            raise Refused(429, wait)
        if text_at(body, "error", "window"):  # A keyless limit need not say when it ends.
            raise Refused(429, KEYLESS_REST_SECONDS)
        if reply.status != 200:
            raise Refused(reply.status, reply.seconds_in("Retry-After"))
        return list(dig(body, "results"))


async def _with_key(tool: "TavilySearch", arguments: dict[str, Any]) -> list[Any]:
    """The tool never raises: it returns a sentence for no results, and its errors as values.

    They lack the reply's headers, so the length of a throttle is not known.
    """
    answer = await tool.ainvoke(arguments)
    if isinstance(answer, str):
        return []
    if isinstance(error := answer.get("error"), Exception):
        status = re.match(r"Error (\d{3})", str(error))
        raise Refused(int(status[1])) if status else error
    return list(answer["results"])


def _arguments(query: Query) -> dict[str, Any]:
    time_range = _TIME_RANGES.get(query.recent_days or 0)
    arguments = {
        "query": clip(query.text, MAX_QUERY_CHARS),
        "topic": "news" if query.kind == "news" else "general",
        "include_domains": _domains(query.sites),
        # Tavily would leave out the whole host of a site that is only a part of it.
        "exclude_domains": _domains([s for s in query.excluded_sites if not split_site(s)[1]]),
        "time_range": time_range,
        "start_date": query.since.isoformat() if query.since and not time_range else None,
    }
    return {name: value for name, value in arguments.items() if value}


def _domains(sites: tuple[str, ...] | list[str]) -> list[str]:
    hosts = dict.fromkeys(split_site(site)[0] for site in sites)
    return [host if "." in host else f"*.{host}" for host in hosts if host]


def _hit(item: Any) -> Hit | None:
    if not (url := web_url(dig(item, "url"))):
        return None
    source = web_source(url, text_at(item, "title"), moment(text_at(item, "published_date")))
    # Most of a page's Markdown can be links, so more is taken in than will be kept.
    raw = text_at(item, "raw_content")[: 5 * MAX_DOCUMENT_CHARS]
    if text := page_text(raw):
        return Hit(document=document(source, text))
    snippet = page_text(text_at(item, "content").replace(" [...] ", "\n"))
    return Hit(document=document(source, snippet), whole=False, full_text_url=None if raw else url)
