"""Conversations: where each one is, and whose it is."""

import time

from pydantic import Field
from sqlalchemy import ColumnElement, select

from agent.messages import Outcome, Request
from agent.record import Record
from agent.store.database import Database
from agent.store.tables import threads, turns

TERMINAL = "terminal"  # The one platform whose threads can be reached from any process.


class Thread(Record):
    id: str  # Unique across platforms, and never equal to a channel's id.
    platform: str
    owner: str  # The id of the person who started it.
    channel: str = ""
    address: dict[str, str] = Field(default_factory=dict)  # Whatever the platform needs to post.


async def add(db: Database, thread: Thread) -> None:
    """Record a thread, unless it is known already."""
    row = db.insert(threads).values(**thread.plain(), active_at=time.time())
    await db.run(row.on_conflict_do_nothing())


async def get(db: Database, thread_id: str) -> Thread | None:
    return await _latest(db, threads.c.id == thread_id)


async def latest_in(db: Database, channel: str) -> Thread | None:
    return await _latest(db, threads.c.channel == channel)


async def latest_on(db: Database, platform: str, count: int) -> list[str]:
    """The ids of a platform's most recently active threads."""
    query = select(threads.c.id).where(threads.c.platform == platform)
    return [row.id for row in await db.run(query.order_by(threads.c.active_at.desc()).limit(count))]


async def last_turns_of(
    db: Database, request: Request, count: int
) -> list[tuple[int, Outcome | None]]:
    """The number and outcome of its author's last turns in its thread, ending with its own."""
    own = select(turns.c.seq).where(turns.c.id == request.id).scalar_subquery()
    rows = await db.run(
        select(turns.c.seq, turns.c.outcome)
        .where(turns.c.thread == request.thread, turns.c.author == request.author.id)
        .where(turns.c.seq <= own)
        .order_by(turns.c.seq.desc())
        .limit(count)
    )
    return [(seq, outcome and Outcome.model_validate(outcome)) for seq, outcome in reversed(rows)]


async def _latest(db: Database, condition: ColumnElement[bool]) -> Thread | None:
    query = select(threads).where(condition).order_by(threads.c.active_at.desc()).limit(1)
    rows = await db.run(query)
    return Thread.model_validate(rows[0], from_attributes=True) if rows else None
