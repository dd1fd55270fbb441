"""A sent form as the `Incoming` message of a chat platform."""

from typing import Any, get_args
from uuid import uuid4

from agent import wording
from agent.messages import Person
from agent.report.model import Depth
from agent.store.threads import Thread
from agent.text import short_id
from bot.chat.access import DIRECT, Access, Sender
from bot.chat.incoming import Earlier, Message, Said, says_stop
from bot.web.form import Form
from bot.web.pages import PageError

PLATFORM = "web"
CHANNEL = "web:all"  # All threads are in one channel, which keeps files and the news's settings.
# The token has decided who gets in.
ACCESS = Access(
    "WEB", "machine", homes={PLATFORM}, channels=(), users=(), admins=(), data_channels=()
)
MAX_WORDS = 1_000_000


class Posted:
    def __init__(self, form: Form, person: Person, thread: Thread | None) -> None:
        self._person = person
        command, text = wording.split_command(form.fields.get("text", ""))
        command = "news" if "news" in form.fields else command
        self._said = Said(text, tuple(form.attachments))
        self.refusal = ""
        if not (command == "news" or text or form.attachments):
            raise PageError(400, "Write a topic or a question, or attach a file.")
        # The same form sent twice is one message, but not if it was changed in between.
        key = short_id(
            "",
            form.fields.setdefault("key", uuid4().hex),
            thread and thread.id,
            sorted(form.fields.items()),
            [(file.name, file.size) for file in form.attachments],
        )
        self.thread = thread or Thread(
            id=f"{PLATFORM}:{key}", platform=PLATFORM, owner=person.id, channel=CHANNEL
        )
        self.message = Message(
            id=f"{PLATFORM}:message:{key}",
            author=person.id,
            channel=self.thread.channel,
            thread=self.thread.id,
            stops=command != "news" and says_stop(text),
            command=command,
            options=_options(form.fields),
        )

    async def sender(self) -> Sender:
        return Sender(self._person, "", self._person.id, DIRECT, homes=(PLATFORM,))

    async def said(self) -> Said:
        return self._said

    async def earlier(self) -> list[Earlier]:
        return []  # Nobody else writes here.

    async def open_thread(self, opening: str) -> Thread:
        return self.thread

    async def tell(self, markdown: str) -> None:
        self.refusal = markdown


def _options(fields: dict[str, str]) -> dict[str, Any]:
    depth, words = fields.get("depth") or None, fields.get("words", "")
    if depth not in (None, *get_args(Depth)):
        raise PageError(400, f"Choose one of these depths: {', '.join(get_args(Depth))}.")
    if words and not (words.isdecimal() and len(words) < 10 and 0 < int(words) < MAX_WORDS):
        raise PageError(400, "Give the length as a whole number of words, or leave it empty.")
    return {
        "depth": depth,
        "words": int(words) if words else None,
        "web": "no_web" not in fields,
        "review_plan": "review_plan" in fields,
    }
