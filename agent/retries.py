"""Second tries: what is offered after a failure, and what a reply then stands for."""

import re

from agent.errors import FootnoteError
from agent.messages import Button, Outcome, Request
from agent.models import ModelError
from agent.state import Memory
from agent.text import escape
from agent.turn import Turn

TRY_AGAIN = Button(label="Try again", says="try again")
QUOTE_INSTEAD = Button(label="Quote the sources instead", says="try again with quotes")
QUOTING_OFFER = 'Say "try again", or "try again with quotes" for a report of quoted sentences.'

_AGAIN = re.compile(
    r"\s*(?:try again|retry|(?=(?:use )?quick))"
    r"(?:,? ?(?:at |with |use )?(quick|quotes)(?: depth)?)?\W*",
    re.I,
)
_GO_ON = re.compile(
    r"\s*(?:go ahead|go on|continue|without(?: (?:it|them|(?:the )?files?))?)\W*", re.I
)


def asks_for_quotes(request: Request) -> bool:
    again = _AGAIN.fullmatch(request.text)
    return bool(again and (again[1] or "").lower() == "quotes")


def meant(request: Request, memory: Memory) -> Request:
    """The earlier request that this one sets going again, or else this one."""
    again = _AGAIN.fullmatch(request.text)
    supplied = memory.awaits_files and (request.files or _GO_ON.fullmatch(request.text))
    if memory.unfinished is None or request.command or not (again or supplied):
        return request
    quick = again and (again[1] or "").lower() == "quick"
    added = "" if again or _GO_ON.fullmatch(request.text) else request.text
    return memory.unfinished.but(
        id=request.id,
        author=request.author,
        text=f"{memory.unfinished.text}\n{added}".strip(),
        problems=request.problems,
        depth="quick" if quick else memory.unfinished.depth,
        standing_documents=request.standing_documents,
    )


def is_retry(text: str) -> bool:
    return bool(_AGAIN.fullmatch(text))


def failure(turn: Turn, error: FootnoteError) -> Outcome:
    if not isinstance(error, ModelError):
        return Outcome(status="failed", message=escape(str(error)))
    if turn.report and not turn.request.command:
        said = f'{error} The draft is unchanged. Say "try again" to repeat the request.'
        return Outcome(status="failed", message=escape(said), buttons=(TRY_AGAIN,))
    said = f"{error} {QUOTING_OFFER}"
    return Outcome(status="failed", message=escape(said), buttons=(TRY_AGAIN, QUOTE_INSTEAD))
