"""Read what a provider's error means. Status codes alone mislead, so the words count too."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

Kind = Literal[
    "outage",
    "unreachable",
    "timeout",
    "rate_limit",
    "quota",
    "credit",
    "key",
    "model",
    "context",
    "allowance",  # Larger than the whole minute's allowance, so waiting cannot help.
    "format",
    "generation",
    "invalid",
]

LONGEST_WAIT_SECONDS = 120  # A limit that lasts longer counts as a spent quota.

_NO_CREDIT = r"insufficient_quota|credit balance|insufficient (balance|credits)|limit: 0\b"
_CONTEXT = (
    r"context[_ ](length|size|window|limit)|reduce the length|prompt is too long"
    r"|maximum number of tokens|input tokens exceed"
)
_CONTEXT_SIZE = r"(?:n_ctx\W+|context length is |limit of |tokens allowed \(|tokens > )(\d+)"
_PROMPT_SIZE = (
    r"(?:n_prompt_tokens\W+|resulted in |token count \(|too long: |request has )(\d+)",
    r"(\d+) in (?:the|your) messages",
)
_UNITS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


@dataclass(eq=False)
class Fault(Exception):
    kind: Kind
    detail: str = ""
    retry_seconds: float | None = None
    limit: int | None = None  # The context or allowance, where the provider names it.
    prompt_tokens: int | None = None  # The provider's count; for an allowance, with the cap.
    headers: Mapping[str, str] = field(default_factory=dict)
    at: float = field(default_factory=time.time)

    def __str__(self) -> str:
        return self.kind  # The provider's words may quote a key or a document.


def classify(error: BaseException) -> Fault:
    """Sort any client's exception. The SDKs are told apart by shape, so that none is imported."""
    causes = [error]
    while (cause := causes[-1].__cause__) and cause not in causes:
        causes.append(cause)
    for cause in causes:
        status = getattr(cause, "status_code", None) or getattr(cause, "code", None)
        if isinstance(status, int) and status >= 300:
            body = getattr(cause, "body", None) or getattr(cause, "details", None)
            headers = getattr(getattr(cause, "response", None), "headers", None) or {}
            return from_response(status, body, {k.lower(): v for k, v in headers.items()})
    names = " ".join(kind.__name__ for cause in causes for kind in type(cause).__mro__)
    if "Timeout" in names:
        return Fault("timeout")
    if re.search("Connect|Network|Transport|OSError", names):
        return Fault("unreachable")
    return Fault("outage", "an answer that is not a model's reply")


def from_response(status: int, body: Any, headers: Mapping[str, str]) -> Fault:
    error = body.get("error", body) if isinstance(body, dict) else body
    if not isinstance(error, dict):
        error = {"message": str(error or "")}
    # A failed generation is the model's own text, in which any of the words below may stand.
    text = str({key: value for key, value in error.items() if key != "failed_generation"}).lower()
    fault = Fault(_kind(status, text), retry_seconds=_retry_seconds(headers, text), headers=headers)
    if fault.kind == "rate_limit" and (fault.retry_seconds or 0) > LONGEST_WAIT_SECONDS:
        fault.kind = "quota"
    if fault.kind == "quota" and "perday" in text:
        fault.retry_seconds = _until_pacific_midnight()
    elif fault.kind == "context":
        fault.limit = _number(text, _CONTEXT_SIZE)
        fault.prompt_tokens = _number(text, *_PROMPT_SIZE)
    elif fault.kind == "allowance":
        fault.limit = _number(text, r"limit (\d+)")
        fault.prompt_tokens = _number(text, r"requested ~?(\d+)")
    elif fault.kind == "outage":
        fault.detail = f"HTTP {status}"
    elif fault.kind in ("invalid", "format"):
        fault.detail = str(error.get("message") or f"HTTP {status}")
    return fault


def _kind(status: int, text: str) -> Kind:
    def says(pattern: str) -> bool:
        return re.search(pattern, text) is not None

    if status == 402 or says(_NO_CREDIT):
        return "credit"
    if status == 401 or says(r"api.key.(not valid|invalid|expired)"):
        return "key"
    if status == 404 or says(r"model_(not_found|decommissioned)"):
        return "model"
    if status in (413, 429) and says(r"request too large.*limit \d+"):
        return "allowance"
    if status == 429:
        return "quota" if says(r"per ?day") else "rate_limit"
    if status == 413 or says(_CONTEXT):
        return "context"
    if says(r"json_validate_failed|tool_use_failed|output_parse_failed"):
        return "generation"
    if says(r"response.?format|schema|grammar|structured output|output.(config.)?format"):
        return "format"
    return "outage" if status >= 500 or status in (408, 409, 498) else "invalid"


def read_duration(text: str) -> float | None:
    """Read "2m59.56s", "120ms" or a bare number of seconds."""
    if re.fullmatch(r"\d+(\.\d+)?", text):
        return float(text)
    parts = re.findall(r"(\d+(?:\.\d+)?)(ms|s|m|h)", text)
    return sum(float(number) * _UNITS[unit] for number, unit in parts) if parts else None


def _retry_seconds(headers: Mapping[str, str], text: str) -> float | None:
    # The message is exact, where the header is rounded up.
    said = re.search(r"(?:try again in |retrydelay\W+)(\d[\d.hms]*)", text)
    seconds = read_duration(said[1]) if said else None
    return read_duration(headers.get("retry-after", "")) if seconds is None else seconds


def _number(text: str, *patterns: str) -> int | None:
    return next((int(found[1]) for p in patterns if (found := re.search(p, text))), None)


def _until_pacific_midnight() -> float | None:
    """Gemini's daily quotas reset then, whatever short delay its error suggests."""
    try:
        now = datetime.now(ZoneInfo("America/Los_Angeles"))
    except ZoneInfoNotFoundError:
        return None
    midnight = (now + timedelta(days=1)).replace(hour=0, minute=0, second=0, microsecond=0)
    return midnight.timestamp() - now.timestamp()
