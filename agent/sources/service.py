"""Calls to one search service: within its limits, retried briefly, and failing in plain words."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, TypeVar

import aiohttp
from prometheus_client import Counter

from agent.sources.http import MEGABYTE, Reply, TooLarge, exchange
from agent.sources.model import SourceError
from agent.sources.pace import MAX_QUEUE_SECONDS, MAX_REST_SECONDS, Pace
from agent.text import counted
from agent.usage import Meter

T = TypeVar("T")

REQUEST_SECONDS = 15.0
# A section has one query, so a search that is given up costs the report a section.
RETRY_WAITS_SECONDS = (0.1, 0.2, 0.4, 0.8)
STALL_SECONDS = 5.0  # A request given up after this long counts as an outage.
THROTTLED_SECONDS = 1.0  # The wait after a 429 that does not say how long.
MAX_REPLY_BYTES = 20 * MEGABYTE

CALLS = Counter("footnote_source_calls", "Requests sent to a search service.", ["source"])
ERRORS = Counter("footnote_source_errors", "Those of them that failed.", ["source"])


class Refused(Exception):
    """The service answered with an error."""

    def __init__(self, status: int, wait_seconds: float | None = None) -> None:
        self.status = status
        self.wait_seconds = wait_seconds


@dataclass
class Service:
    name: str
    url_setting: str
    session: aiohttp.ClientSession
    pace: Pace = field(default_factory=lambda: Pace(100, 1, at_once=100))
    # By status, what it means at this service and what to do, as the end of a sentence.
    causes: Mapping[int, str] = field(default_factory=dict)
    more_quota: str = ""  # How the operator can raise the limit.
    outage_seconds: float = 0  # If set, a failure is not retried and the service is left alone.

    async def request(self, method: str, url: str, **options: Any) -> Reply:
        return await exchange(self.session, method, url, MAX_REPLY_BYTES, **options)

    async def get(self, url: str, meter: Meter | None, **options: Any) -> Reply:
        async def send() -> Reply:
            reply = await self.request("GET", url, **options)
            if reply.status != 200:
                wait = reply.seconds_in("Retry-After")
                if reply.headers.get("X-RateLimit-Remaining") == "0":
                    wait = reply.seconds_in("X-RateLimit-Reset") or wait
                raise Refused(reply.status, wait)
            return reply

        return await self.call(send, meter)

    async def call(
        self, send: Callable[[], Awaitable[T]], meter: Meter | None, retries: int = 0
    ) -> T:
        """Send when the pace allows. Each request that goes out is counted on `meter`."""
        self.pace.check_rest()
        if (start := self.pace.reserve()) is None:
            raise SourceError(
                f"{self.name} was skipped to stay within its rate limit. "
                f"Try again in a minute{self.more_quota}."
            )
        async with self.pace.connections:
            self.pace.check_rest()
            await asyncio.sleep(max(0, start - monotonic()))
            if meter:
                meter.count_search()
            CALLS.labels(self.name).inc()
            try:
                async with asyncio.timeout(REQUEST_SECONDS):
                    return await send()
            except asyncio.CancelledError:
                if self.outage_seconds and monotonic() - start > STALL_SECONDS:
                    self.pace.rest(self.outage_seconds, self._explain(TimeoutError()))
                raise
            except (Refused, TooLarge, aiohttp.ClientError, OSError) as error:
                ERRORS.labels(self.name).inc()
                wait = self._wait_after(error, retries)
                if wait is None:
                    # The error's own text may hold the query, so it is neither shown nor chained.
                    raise SourceError(self._explain(error)) from None
        await asyncio.sleep(wait)
        return await self.call(send, meter, retries + 1)

    def _wait_after(self, error: Exception, retries: int) -> float | None:
        """How long until another try, or None if there is to be none."""
        retry = retries < len(RETRY_WAITS_SECONDS)
        status, asked = (
            (error.status, error.wait_seconds) if isinstance(error, Refused) else (0, None)
        )
        if 0 < status < 500 and status != 429:
            return None
        if self.outage_seconds:
            self.pace.rest(max(asked or 0, self.outage_seconds), self._explain(error))
            return None
        if asked is not None and (asked > MAX_QUEUE_SECONDS or retries):
            self.pace.rest(asked, self._explain(error))
            return None
        if not retry or isinstance(error, TimeoutError | TooLarge):
            return None
        return asked or (THROTTLED_SECONDS if status == 429 else RETRY_WAITS_SECONDS[retries])

    def _explain(self, error: Exception) -> str:
        check = f"check {self.url_setting}"
        if isinstance(error, TimeoutError):
            return f"{self.name} did not answer in time. Try again later."
        if isinstance(error, TooLarge):
            return f"{self.name} sent far more than a list of results. Please {check}."
        if not isinstance(error, Refused):
            return f"{self.name} could not be reached. Try again, or {check} and the network."
        if error.status in self.causes:
            return f"{self.name} {self.causes[error.status]}"
        if error.status == 429:
            when = _in_words(error.wait_seconds or 60)
            return f"{self.name} is limiting requests. Try again in {when}{self.more_quota}."
        if error.status >= 500:
            return f"{self.name} is failing (HTTP {error.status}). Try again later."
        return f"{self.name} refused the search (HTTP {error.status}). Reword it, or {check}."


def _in_words(seconds: float) -> str:
    minutes = math.ceil(min(seconds, MAX_REST_SECONDS) / 60)
    return counted(minutes, "minute") if minutes < 120 else counted(round(minutes / 60), "hour")
