"""What goes to a model and what comes back, the same for every provider."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from agent.record import Record

Role = Literal["planner", "grader", "writer", "critic", "coder"]
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
Schema = dict[str, Any]


class Prompt(Record):
    system: str  # The constant part. It goes first, so that providers can cache it.
    user: str


@dataclass(frozen=True)
class Request:
    system: str
    user: str
    name: str
    schema: Schema | None
    json_mode: bool  # With no schema: whether to ask for JSON of any shape.
    effort: Effort | None
    cap: int = 0  # Output tokens, reasoning included.


@dataclass(frozen=True)
class Answer:
    text: str
    finish: Literal["complete", "cut off", "refused"]
    input_tokens: int
    output_tokens: int
    headers: Mapping[str, str] = field(default_factory=dict)


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
