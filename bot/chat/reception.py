"""Decide which messages are for the bot, and put those in the inbox in the order they came."""

import asyncio
import logging
from collections import deque
from collections.abc import Sequence
from contextlib import AsyncExitStack
from functools import partial
from weakref import WeakValueDictionary

from agent.errors import FootnoteError
from agent.messages import Request
from agent.store import deliveries, threads, turns
from agent.store.database import Database
from agent.store.threads import Thread
from agent.text import clean, clip, escape
from bot.chat import buttons
from bot.chat.access import Access, Sender
from bot.chat.attachments import take_in
from bot.chat.incoming import (
    MAX_EARLIER_MESSAGES,
    Earlier,
    Incoming,
    Message,
    Said,
    as_meant,
    says_stop,
)
from bot.chat.patience import patiently
from bot.chat.platform import Inbox, PlatformError

log = logging.getLogger(__name__)

ACK_SECONDS = 2.0  # Both platforms allow three, the way there and back included.
CLOSE_TIMEOUT_SECONDS = 3
MAX_EARLIER_CHARS = 4000
MAX_OPENING_TOPIC_CHARS = 900


class Reception:
    def __init__(self, db: Database, inbox: Inbox, access: Access) -> None:
        self.access = access
        self._db = db
        self._inbox = inbox
        self._lines: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._tasks: set[asyncio.Task[bool]] = set()
        self._turned_away: deque[str] = deque(maxlen=1000)  # So that a repeat is not told again.

    async def receive(self, incoming: Incoming, within: float | None = None) -> bool:
        """True once the message is stored, turned away or found to be for someone else.

        Call it before any other await, to keep the order. After `within` seconds it returns False
        and the work goes on.
        """
        message = incoming.message
        if not (message.addressed or message.direct or message.thread):
            return True
        task = asyncio.create_task(self._receive(incoming))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        await asyncio.wait([task], timeout=within)
        return task.done() and not task.cancelled() and task.result()

    async def knows(self, thread_id: str) -> bool:
        return bool(await patiently(partial(threads.get, self._db, thread_id)))

    async def catch_up(self, latest: Sequence[Incoming]) -> None:
        """Receive those of a thread's latest messages that came after the last one stored."""
        for incoming in latest[await self._heard_of([one.message.id for one in latest]) :]:
            await self.receive(incoming)

    async def close(self) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=CLOSE_TIMEOUT_SECONDS)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _receive(self, incoming: Incoming) -> bool:
        message = incoming.message
        try:
            async with AsyncExitStack() as lines:
                await self._admit(incoming, lines)
        except Exception as error:
            expected = isinstance(error, FootnoteError)
            reason = error if expected else type(error).__name__  # Its words may be a user's.
            log.error("Could not take in %s: %s", message.id, reason, exc_info=not expected)
            cause = escape(str(error)) if expected else "I could not store your message."
            try:
                if message.addressed or message.direct:
                    await self._turn_away(incoming, f"{cause} Please send it again.")
                    return True
            except PlatformError:
                log.error("Could not say so either.")
            return False
        return True

    async def _admit(self, incoming: Incoming, lines: AsyncExitStack) -> None:
        message = incoming.message
        line = message.channel if message.direct else message.thread
        overtakes = buttons.is_stop(message.button) or (
            message.stops and await self._thread_of(message)
        )
        if line and not overtakes:
            await lines.enter_async_context(self._line(line))
        press = await patiently(partial(buttons.pressed, self._db, message.button))
        thread = await self._thread_of(message, press[0] if press else None)
        is_meant = _is_for_the_bot(message, thread) or await self._interrupts(message, thread)
        if not is_meant or await self._is_a_repeat(message):
            return
        sender = await patiently(incoming.sender)
        if refusal := self.access.refusal(sender):
            await self._turn_away(incoming, refusal)
            return
        if message.button and not (press and thread):
            await self._turn_away(incoming, "I no longer have this conversation. Start a new one.")
            return
        said = Said(press[1].says) if press else await patiently(incoming.said)
        is_new = thread is None
        if thread is None or message.command:
            thread = await incoming.open_thread(_opening(message, sender, said))
            if not message.direct and thread.id != line:
                await lines.enter_async_context(self._line(thread.id))
            await patiently(partial(threads.add, self._db, thread))
        called_in = (is_new or thread.address.get("kind") == "guest") and not message.direct
        read_earlier = called_in and not press and not message.stops
        await self._submit(incoming, thread, sender, said, read_earlier)

    async def _submit(
        self, incoming: Incoming, thread: Thread, sender: Sender, said: Said, read_earlier: bool
    ) -> None:
        message, earlier, unread = incoming.message, [], []
        try:
            earlier = await self._earlier(incoming) if read_earlier else []
        except PlatformError as error:
            unread = [f"I could not read the earlier messages. {error}"]
        # If there are too many files, those nearest to the request are kept.
        nearest_first = [said, *(before.said for before in reversed(earlier))]
        attachments = [attachment for one in nearest_first for attachment in one.attachments]
        files, problems = await take_in(self._db, thread.id, attachments)
        command, text = as_meant(message.command, clean(said.text).strip())
        request = Request(
            id=message.id,
            thread=thread.id,
            author=self.access.person(sender),
            text=text,
            files=tuple(dict.fromkeys(files)),
            command=command,
            channel=thread.channel,
            workspace=sender.workspace,
            context=tuple(
                clip(f"{before.author_name}: {before.said.text}", MAX_EARLIER_CHARS)
                for before in earlier
                if before.said.text
            ),
            problems=(*unread, *problems),
            standing_documents=self.access.may_read_data(thread),
            **message.options,
        )
        await patiently(partial(self._inbox.submit, request))

    async def _earlier(self, incoming: Incoming) -> list[Earlier]:
        """What was said since the bot was last called in here."""
        earlier = (await patiently(incoming.earlier))[-MAX_EARLIER_MESSAGES:]
        # A `stop` is stored without what came before it, so it marks nothing as read.
        earlier = [before for before in earlier if not says_stop(before.said.text)]
        return earlier[await self._heard_of([before.id for before in earlier]) :]

    async def _heard_of(self, ids: Sequence[str]) -> int:
        """How many of some messages there are, up to the last one that is stored."""
        heard = await patiently(partial(deliveries.received, self._db, ids))
        return max((count for count, id in enumerate(ids, start=1) if id in heard), default=0)

    async def _thread_of(self, message: Message, thread_id: str | None = None) -> Thread | None:
        thread = await patiently(partial(threads.get, self._db, thread_id or message.thread))
        if thread is None and message.direct and not message.button:
            return await patiently(partial(threads.latest_in, self._db, message.channel))
        return thread

    async def _interrupts(self, message: Message, thread: Thread | None) -> bool:
        """Anyone's `stop` is for the bot while there is something for it to end."""
        if not thread or not message.stops or message.to_others:
            return False
        return any(
            turn.state == "running"
            or (turn.state == "queued" and turn.request.author.id == message.author)
            for turn in await patiently(partial(turns.undelivered, self._db, thread.id))
        )

    async def _is_a_repeat(self, message: Message) -> bool:
        stored = await patiently(partial(deliveries.received, self._db, [message.id]))
        return bool(stored) or message.id in self._turned_away

    async def _turn_away(self, incoming: Incoming, markdown: str) -> None:
        await patiently(partial(incoming.tell, markdown))
        self._turned_away.append(incoming.message.id)

    def _line(self, key: str) -> asyncio.Lock:
        return self._lines.setdefault(key, asyncio.Lock())


def _is_for_the_bot(message: Message, thread: Thread | None) -> bool:
    if message.addressed or message.direct:
        return True
    if thread is None or thread.address.get("kind") == "guest":
        return False
    return message.author == thread.owner and not message.to_others


def _opening(message: Message, sender: Sender, said: Said) -> str:
    topic = escape(clip(said.text, MAX_OPENING_TOPIC_CHARS))
    asked = f"**{(message.command or 'research').title()}** for {escape(sender.person.name)}"
    return f"{asked}: {topic}" if topic else asked
