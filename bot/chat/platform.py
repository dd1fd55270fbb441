"""The one interface between a chat platform and the rest of the bot.

A platform hands what it hears to a `Reception` as `Incoming` messages, and a `Courier` sends
answers back through `Platform`.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from agent.errors import FootnoteError
from agent.messages import Request
from agent.store.threads import Thread


class Inbox(Protocol):
    """Where a platform puts what people say."""

    async def submit(self, request: Request) -> bool:
        """Store a request for its thread, which must exist. False if it was stored before.

        `stop` acts at once; anything else runs after the thread's earlier requests.
        """


class PlatformError(FootnoteError):
    """A call to the platform failed. It may work later, and it may have had its effect."""


class RejectedError(PlatformError):
    """The platform will never take this content."""


class GoneError(PlatformError):
    """The message or its channel no longer exists, or is closed to the bot for good."""


class PostedFile(NamedTuple):
    name: str
    data: bytes
    alt: str = ""


class PostedButton(NamedTuple):
    label: str
    id: str  # Comes back as `Message.button` when the button is pressed.


@dataclass(frozen=True)
class Post:
    """One outgoing message, sent in `thread` in answer to `request`."""

    thread: Thread
    request: Request
    key: str  # The same on every attempt to send this message.
    text: str = ""  # As given by `Platform.format`.
    buttons: tuple[PostedButton, ...] = ()
    files: tuple[PostedFile, ...] = ()
    private: bool = False


class Platform(Protocol):
    """The outgoing side of a platform. Calls fail with a `PlatformError`."""

    name: str  # As in `Thread.platform`.
    edits_per_minute: int  # For the progress messages of all turns together.
    mixes_files_and_text: bool  # Whether one message can hold files, formatted text and buttons.

    @property
    def connected(self) -> bool: ...

    def format(self, markdown: str) -> list[str]:
        """Turn Markdown into texts that each fit one message and can ping nobody."""

    def max_upload_bytes(self, thread: Thread) -> int:
        """How large the files of one message may be together."""

    async def post(self, post: Post) -> str:
        """Send a message and return its id."""

    async def find(self, post: Post, other_than: Collection[str]) -> str | None:
        """Look for a message whose sending was cut off, and return its id if it arrived."""

    async def edit(self, message_id: str, post: Post) -> None: ...

    async def delete(self, thread: Thread, message_id: str) -> None: ...

    async def open_beside(self, post: Post) -> Thread:
        """Post in the channel of `post.thread`, unless that was done, and open a thread there.

        A `GoneError` also means that the request's author could no longer ask there.
        """

    async def set_opening(self, thread: Thread, text: str) -> None:
        """Replace the message that opened a thread, if it is the bot's own."""
