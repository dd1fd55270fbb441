"""The form that a bare /research opens: Slack's commands cannot carry files or options."""

import json
from typing import Any, get_args

from agent.budgets import MAX_WORDS, MIN_WORDS
from agent.report.model import Depth
from bot.slack.api import Json
from bot.slack.incoming import Commanded, from_command
from bot.slack.text import quote
from bot.slack.workspace import Workspace

CALLBACK_ID = "research"
MAX_FORM_FILES = 10


def view(command: Json) -> Json:
    # A submission names no channel, so the form carries its origin along.
    origin = {key: command[key] for key in ("channel_id", "user_id", "trigger_id", "response_url")}
    depths = [_option(depth.title(), depth) for depth in get_args(Depth)]
    words = {"is_decimal_allowed": False, "min_value": str(MIN_WORDS), "max_value": str(MAX_WORDS)}
    review = [_option("Show me the plan before starting", "review")]
    return {
        "type": "modal",
        "callback_id": CALLBACK_ID,
        "private_metadata": json.dumps(origin),
        "title": _label("Research"),
        "submit": _label("Start"),
        "blocks": [
            _input("topic", "Topic or question", "plain_text_input", multiline=True)
            | {"optional": False},
            _input("files", "Files", "file_input", max_files=MAX_FORM_FILES),
            _input("words", "Length in words", "number_input", **words),
            _input("depth", "Depth", "static_select", options=depths),
            _input("review", "Plan", "checkboxes", options=review),
        ],
    }


def faults(submitted: Json) -> dict[str, str]:
    """What is wrong with a submission, by field."""
    found = {}
    if not (_value(submitted, "topic", "value") or "").strip():
        found["topic"] = "Say what to research."
    words = _value(submitted, "words", "value")
    if words and not (words.isdecimal() and MIN_WORDS <= int(words) <= MAX_WORDS):
        found["words"] = f"Give a whole number from {MIN_WORDS} to {MAX_WORDS:,}."
    return found


def from_form(workspace: Workspace, submitted: Json) -> Commanded:
    source = {
        "text": quote(_value(submitted, "topic", "value")),
        "files": _value(submitted, "files", "files"),
    }
    options = {
        "words": int(_value(submitted, "words", "value") or 0) or None,
        "depth": (_value(submitted, "depth", "selected_option") or {}).get("value"),
        "review_plan": bool(_value(submitted, "review", "selected_options")),
    }
    origin = json.loads(submitted["private_metadata"])
    return from_command(workspace, "research", origin, source, options)


def _value(submitted: Json, name: str, field: str) -> Any:
    return submitted["state"]["values"].get(name, {}).get(name, {}).get(field)


def _input(name: str, label: str, kind: str, **element: Any) -> Json:
    return {
        "type": "input",
        "block_id": name,
        "label": _label(label),
        "optional": True,
        "element": {"type": kind, "action_id": name, **element},
    }


def _option(label: str, value: str) -> Json:
    return {"text": _label(label), "value": value}


def _label(text: str) -> Json:
    return {"type": "plain_text", "text": text}
