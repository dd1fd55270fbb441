"""What a person can ask for without a model call. Each module lists its own commands."""

from agent.command import run_among
from agent.commands import (
    code,
    files,
    history,
    housekeeping,
    passages,
    reading,
    sharing,
)
from agent.messages import Outcome
from agent.news import paper
from agent.turn import Turn

COMMANDS = (
    *reading.COMMANDS,
    *passages.COMMANDS,
    *history.COMMANDS,
    *files.COMMANDS,
    *housekeeping.COMMANDS,
    *sharing.COMMANDS,
    *code.COMMANDS,
    *paper.COMMANDS,  # Last, since some of its patterns look at any message.
)


async def run(turn: Turn, text: str, *, typed: bool = True) -> Outcome | None:
    """Run the command that a message is, if it is one."""
    return await run_among(COMMANDS, turn, text, typed=typed)
