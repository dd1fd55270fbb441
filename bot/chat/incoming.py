"""What a platform reports when someone writes, gives a command or presses a button."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, get_args

from agent.store.threads import Thread
from bot.chat.access import Sender

# In a thread of its own the bot hears the person who asked. As a guest, in someone else's thread
# or in a channel without threads, it hears only those who address it. Kept in `Thread.address`.
ThreadKind = Literal["own", "guest", "direct"]
Command = Literal["research", "news"]

MAX_EARLIER_MESSAGES = 50

_STOP = re.compile(r"\s*(stop|cancel)[\s.,;:!?…。！？]*", re.IGNORECASE)


@dataclass(frozen=True)
class Attachment:
    name: str
    size: int
    download: Callable[[], Awaitable[bytes]]


@dataclass(frozen=True)
class Said:
    """A message's content, in plain text."""

    text: str
    attachments: tuple[Attachment, ...] = ()


@dataclass(frozen=True)
class Earlier:
    """A message that came before the one that called the bot in."""

    id: str
    author_name: str
    said: Said


@dataclass(frozen=True)
class Message:
    """What is known of a message without asking the platform. Ids are unique across platforms."""

    id: str  # The same for every delivery.
    author: str
    channel: str
    thread: str = ""  # The thread it is in, or the one that it would open.
    direct: bool = False
    addressed: bool = True  # False for a message that neither mentions the bot nor replies to it.
    to_others: bool = False  # It mentions or replies to someone else.
    stops: bool = False  # It says `stop`, and so may overtake earlier messages.
    button: str = ""
    command: Command | None = None
    options: dict[str, Any] = field(default_factory=dict)  # Fields of `Request`, from a command.


class Incoming(Protocol):
    """One message, and the calls to its platform that are made only if it is for the bot."""

    @property
    def message(self) -> Message: ...

    async def sender(self) -> Sender: ...

    async def said(self) -> Said: ...

    async def earlier(self) -> list[Earlier]:
        """What others said before it in its thread, or around what it replies to; oldest first."""

    async def open_thread(self, opening: str) -> Thread:
        """Make a place for the answer. A command leaves no message, so `opening` is posted."""

    async def tell(self, markdown: str) -> None:
        """Answer at once and outside any turn, privately where that can be done."""


def says_stop(text: str) -> bool:
    return bool(_STOP.fullmatch(text))


def as_meant(command: Command | None, text: str) -> tuple[Command | None, str]:
    """A command arrives as plain text when the platform does not offer it, as in Slack's threads.

    `help` after a command is not a topic: Slack's own commands have taught people that.
    """
    for name in () if command else get_args(Command):
        if typed := re.match(rf"/{name}(?:\s+|$)", text, re.IGNORECASE):
            command, text = name, text[typed.end() :]
            break
    return None if text.lower() == "help" else command, text
