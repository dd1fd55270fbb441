"""Keeping within a service's rate limit."""

import asyncio
import math
from collections import deque
from time import monotonic

from agent.sources.model import SourceError

MAX_QUEUE_SECONDS = 3.5  # Past this, the other sources answer sooner than waiting would.
MAX_REST_SECONDS = 86_400


class Pace:
    """At most `requests` in any `seconds`, and `at_once` at a time. Services may share one."""

    def __init__(self, requests: int, seconds: float, at_once: int) -> None:
        self.connections = asyncio.Semaphore(at_once)
        self._seconds = seconds
        self._starts = deque([-math.inf] * requests, maxlen=requests)
        self._resting_until = -math.inf
        self._rest_reason = ""

    @property
    def spare(self) -> int:
        """How many requests could start now."""
        horizon = monotonic() - self._seconds
        return sum(start <= horizon for start in self._starts)

    def reserve(self) -> float | None:
        """Book the next free moment, unless it is too far off."""
        start = max(monotonic(), self._starts[0] + self._seconds)
        if start - monotonic() > MAX_QUEUE_SECONDS:
            return None
        self._starts.append(start)
        return start

    def rest(self, seconds: float, reason: str) -> None:
        self._resting_until = monotonic() + min(seconds, MAX_REST_SECONDS)
        self._rest_reason = reason

    def check_rest(self) -> None:
        if monotonic() < self._resting_until:
            raise SourceError(self._rest_reason)
