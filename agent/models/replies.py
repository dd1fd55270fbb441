"""Find the JSON in a model's text and parse it. Broken JSON is never repaired."""

import json
import re
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from agent.text import clean

T = TypeVar("T", bound=BaseModel)

_TAG = "(?:think|thinking|thought|reasoning)"
_CLOSE = re.compile(rf"</{_TAG}>", re.I)
_LANDMARK = re.compile(rf'(?P<open><{_TAG}>)|(?P<close></{_TAG}>)|(?P<fence>```)|\{{\s*["}}]', re.I)
_LEADING_THOUGHT = re.compile(rf"\A\s*<({_TAG})>.*?</\1>\s*", re.I | re.S)
_DECODER = json.JSONDecoder(strict=False)  # Models put raw line breaks inside strings.


class BadReply(Exception):
    """Its message ends the sentence "The reply ...", for the model and for people."""

    def __init__(self, message: str, faults: str = "") -> None:
        super().__init__(message)
        self.for_model = f"{message} ({faults})" if faults else message


def parse_reply(text: str, reply: type[T]) -> T:
    if not text.strip():
        raise BadReply("was empty")
    try:
        found = [_cleaned(value) for value in _objects(text)]
    except RecursionError:
        found = []
    if not found:
        raise BadReply("held no complete JSON object")
    keys = {field.alias or name for name, field in reply.model_fields.items()}
    # A class whose fields all have defaults would take any object at all.
    answers = [value for value in found if not keys or keys & value.keys()]
    if not answers:
        raise BadReply(f"had none of the fields {', '.join(sorted(keys))}")
    try:
        return reply.model_validate(answers[-1])
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:3]]
        raise BadReply("did not fit the schema", "; ".join(faults)) from None


def _objects(text: str) -> list[dict[str, Any]]:
    """The outermost JSON objects that stand outside reasoning tags."""
    found: list[dict[str, Any]] = []
    position, in_broken_json = 0, False
    while mark := _LANDMARK.search(text, position):
        position = mark.end()
        if mark.lastgroup == "open":
            if not (close := _CLOSE.search(text, position)):
                break
            position = close.end()
        elif mark.lastgroup == "close":  # The chat template opened it, so all so far was thought.
            found, in_broken_json = [], False
        elif mark.lastgroup == "fence":
            in_broken_json = False
        elif not in_broken_json:  # A whole part of a broken reply must not pass for the reply.
            try:
                value, position = _DECODER.raw_decode(text, mark.start())
                found.append(value)
            except ValueError:
                in_broken_json = True
    return found


def _cleaned(value: Any) -> Any:
    if isinstance(value, str):
        return _LEADING_THOUGHT.sub("", clean(value))
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    if isinstance(value, dict):
        return {key: _cleaned(item) for key, item in value.items()}
    return value
