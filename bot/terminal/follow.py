"""Seeing a stored turn through: by watching an engine run it, or by running it here."""

import asyncio
from contextlib import suppress

from agent.errors import FootnoteError
from agent.messages import Progress, ShowProgress
from agent.settings import StateSettings
from agent.store import turns
from agent.store.database import Database
from bot.service import open_runner
from bot.turns import locks
from bot.turns.background import patiently

POLL_SECONDS = 0.1
# Someone is waiting. A server may come back by itself in this time; a full disk will not.
POSTGRES_PATIENCE_SECONDS = 30


async def follow(db: Database, turn_id: str, show: ShowProgress) -> turns.StoredTurn:
    """Return the turn once it has an outcome. If its engine dies meanwhile, run it here."""
    patience_seconds = 0 if db.on_sqlite else POSTGRES_PATIENCE_SECONDS
    helping: asyncio.Task[None] | None = None
    try:
        while True:
            turn = await patiently(lambda: turns.get(db, turn_id), patience_seconds)
            if not turn:
                raise FootnoteError("This thread was deleted while its turn was open.")
            if turn.outcome:
                if helping:
                    await helping
                return turn
            show(await patiently(lambda: _standing(db, turn), patience_seconds))  # noqa: B023
            if helping and helping.done():
                helping.result()
                helping = None
            helping = helping or asyncio.create_task(
                _run_unless_others_do(db, turn.request.thread, patience_seconds)
            )
            await asyncio.wait([helping], timeout=POLL_SECONDS)
    finally:
        if helping and not helping.done():
            helping.cancel()
            with suppress(asyncio.CancelledError):
                await helping


async def _run_unless_others_do(db: Database, thread: str, patience_seconds: float) -> None:
    state = StateSettings.read()
    if not await patiently(lambda: locks.engine_is_running(db, state), patience_seconds):
        with locks.try_thread(state, thread) as mine:
            if mine:
                with locks.try_vectors(db, state) as vectors:
                    opening = open_runner(db, vectors=vectors, patience_seconds=patience_seconds)
                    async with opening as runner:
                        await runner.run_next(thread)
                return
    await asyncio.sleep(POLL_SECONDS)


async def _standing(db: Database, turn: turns.StoredTurn) -> Progress:
    if turn.state == "running":
        return turn.progress or Progress(headline="")
    open_turns = [t for t in await turns.undelivered(db, turn.request.thread) if not t.outcome]
    if open_turns and open_turns[0].seq < turn.seq:
        earlier = open_turns[0].progress or Progress(headline="")
        return earlier.but(headline="Queued behind an earlier request in this thread")
    served = await locks.engine_is_running(db, StateSettings.read())
    return Progress(headline="Queued" if served else "")
