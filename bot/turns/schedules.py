"""Turning each subscription into a turn when it falls due.

The table is the only schedule, so pausing one is a single write. A turn's id is its subscription's
with the local date, so however many processes try, and whatever the clocks do, a day has one.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

from agent.errors import FootnoteError
from agent.messages import Request
from agent.store import subscriptions, threads, turns
from agent.store.database import Database
from agent.store.subscriptions import Subscription
from agent.store.threads import Thread
from agent.text import escape, short_id
from bot.chat.platform import GoneError, Inbox, Platform, Post, RejectedError
from bot.turns.background import repeating

log = logging.getLogger(__name__)

POLL_SECONDS = 5
CLAIM_SECONDS = 120  # After a crash or a failed post, this long until the next try.
OPEN_SECONDS = 60
LATEST = timedelta(hours=12)  # After downtime, an edition that is later than this is skipped.


@asynccontextmanager
async def run_schedules(
    db: Database, inbox: Inbox, platforms: Sequence[Platform]
) -> AsyncIterator[None]:
    """A process serves the subscriptions of its own platforms, since each opens a thread there."""
    async with repeating(Schedules(db, inbox, platforms).start_due, POLL_SECONDS):
        yield


class Schedules:
    def __init__(self, db: Database, inbox: Inbox, platforms: Sequence[Platform]) -> None:
        self._db = db
        self._inbox = inbox
        self._platforms = {platform.name: platform for platform in platforms}

    async def start_due(self) -> None:
        now = datetime.now(UTC)
        due = await subscriptions.claim_due(
            self._db, [threads.TERMINAL, *self._platforms], now, CLAIM_SECONDS
        )
        await asyncio.gather(*(self._serve(subscription, now) for subscription in due))

    async def _serve(self, subscription: Subscription, now: datetime) -> None:
        timetable = subscription.timetable
        following: datetime | None = timetable.after(now)
        latest = timetable.before(timetable.after(now))  # Any before it are not made up for.
        try:
            if now - latest <= LATEST:
                await self._start(subscription, latest)
        except GoneError:
            log.warning("Paused subscription %s: its channel is gone.", subscription.id)
            following = None
        except (FootnoteError, TimeoutError) as error:
            log.warning("Subscription %s will be tried again: %r", subscription.id, error)
            return
        await subscriptions.advance(self._db, subscription, following)

    async def _start(self, subscription: Subscription, due: datetime) -> None:
        timetable, wish = subscription.timetable, subscription.request.text
        day = timetable.local(due).date()
        # Monday's paper covers the weekend, and a weekly one the week.
        days = (day - timetable.local(timetable.before(due)).date()).days
        request = subscription.request.but(
            id=f"{short_id('subscription:', subscription.id)}:{day}",
            text=f"{wish} (last {days} days)".strip() if days > 1 else wish,
        )
        if await turns.get(self._db, request.id):
            return
        opening = f"**News** for {day}, subscription {subscription.number}"
        thread = await self._thread(
            subscription.thread, request, opening + (wish and f": {escape(wish)}")
        )
        await threads.add(self._db, thread)
        await self._inbox.submit(request.but(thread=thread.id))

    async def _thread(self, origin: Thread, request: Request, opening: str) -> Thread:
        """A new thread in the channel or, where there can be none, the one it was ordered in."""
        if not (platform := self._platforms.get(origin.platform)):
            return origin
        key = short_id("m", request.id, "opening")
        post = Post(origin, request, key, text=platform.format(opening)[0])
        try:
            return await asyncio.wait_for(platform.open_beside(post), OPEN_SECONDS)
        except RejectedError:
            return origin
