"""What a command is, and how a message is recognised as one."""

import re
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass

from agent.errors import FootnoteError
from agent.messages import Outcome
from agent.text import one_line
from agent.turn import Turn

VERSION = r"(?:version |v)?(\d{1,6})"


@dataclass(frozen=True)
class Command:
    pattern: str  # For the whole message. Its groups follow the turn, as strings or None.
    run: Callable[..., Awaitable[Outcome | None]]  # None passes the message on.
    needs_report: bool = True
    typed_only: bool = False  # Too consequential to be run on a model's reading of a message.


async def run_among(
    commands: Iterable[Command], turn: Turn, text: str, *, typed: bool
) -> Outcome | None:
    text = one_line(text).strip("`").rstrip(".!?") or text.strip()
    text = re.sub(r"^(?:please |(?:can|could) you )+|,? please$", "", text, flags=re.I)
    for command in commands:
        found = re.fullmatch(command.pattern, text, re.I)
        if not found or (command.typed_only and not typed):
            continue
        if command.needs_report and turn.report is None:
            if len(text.split()) > 3:
                return None  # "Where does coffee come from?" is a topic.
            raise FootnoteError("There is no report in this thread yet. What should I research?")
        outcome = await command.run(turn, *found.groups())
        if outcome is not None:
            return outcome
    return None
