"""The one place that opens the stores, the agent, the job engine and the platforms."""

import asyncio
import gc
import logging
import math
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from agent.settings import SettingsError, StateSettings
from agent.store.database import Database, open_database
from bot.turns import locks, logs
from bot.turns.background import repeating
from bot.turns.inbox import StoredInbox
from bot.turns.schedules import run_schedules

if TYPE_CHECKING:
    from bot.chat.serving import Platforms
    from bot.turns.runner import Runner

log = logging.getLogger(__name__)

HOUSEKEEPING_SECONDS = 3600
YOUNG_OBJECTS = 20_000


@dataclass
class Service:
    """A running `serve` or `worker`."""

    db: Database
    platforms: "Platforms | None" = None
    metrics_port: int | None = None
    turns_changed: asyncio.Event = field(default_factory=asyncio.Event)

    def __post_init__(self) -> None:
        self.inbox = StoredInbox(self.db, self.wake)

    def wake(self) -> None:
        """Spare this process the wait for its next look at the turns. Others find out by theirs."""
        self.turns_changed.set()
        if self.platforms:
            self.platforms.wake()


async def run_until_cancelled(*, chat: bool, jobs: bool) -> None:
    logs.configure("info")
    with suppress(asyncio.CancelledError):
        async with open_service(chat=chat, jobs=jobs) as service:
            names = ",".join(service.platforms.names) if service.platforms else None
            log.info(
                "Ready",
                extra={"platforms": names, "jobs": jobs, "metrics_port": service.metrics_port},
            )
            await asyncio.Future()
    log.info("Stopped")


@asynccontextmanager
async def open_service(*, chat: bool, jobs: bool) -> AsyncIterator[Service]:
    from bot.operations.monitoring import open_monitoring

    state = StateSettings.read()
    if not jobs and not state.footnote_database_url:
        raise SettingsError("--no-jobs needs PostgreSQL. Set FOOTNOTE_DATABASE_URL, or drop it.")
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        db = await enter(open_database(state))
        service = Service(db)
        if db.on_sqlite:
            await enter(locks.sole_engine(state))
        # The slow imports come before the platforms, which must answer from the first moment.
        if jobs:
            from bot.turns.engine import run_jobs

            runner = await enter(open_runner(db, lasting=True, on_stored=service.wake))
        if chat:
            from bot.platforms import NO_TOKENS, open_platforms

            service.platforms = await enter(open_platforms(db, service.inbox))
            if not service.platforms.names:
                raise SettingsError(NO_TOKENS)
        if jobs:
            await enter(run_jobs(db, state, runner, service.turns_changed))
        couriers = service.platforms.couriers if service.platforms else ()
        await enter(run_schedules(db, service.inbox, [courier.platform for courier in couriers]))
        # Last, so that a process which answers is also ready.
        service.metrics_port = await enter(open_monitoring(db, couriers))
        _spare_the_collector()
        yield service


def _spare_the_collector() -> None:
    """Without this, each full collection stalls every turn to look through all loaded modules."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)


@asynccontextmanager
async def open_runner(
    db: Database,
    *,
    vectors: bool = True,
    lasting: bool = False,
    on_stored: Callable[[], None] = lambda: None,
    patience_seconds: float = math.inf,
) -> AsyncIterator["Runner"]:
    """The agent, ready for turns. A command that only watches a turn never pays for this."""
    from agent.api import open_agent
    from agent.store.checkpoints import open_checkpointer
    from bot.operations.metrics import timed
    from bot.turns.runner import Runner

    async with (
        open_checkpointer(StateSettings.read()) as checkpointer,
        open_agent(db, checkpointer, vectors=vectors) as agent,
        Runner(db, checkpointer, timed(agent.run), on_stored, patience_seconds).running() as runner,
    ):
        if lasting:
            await agent.warm()
        async with repeating(agent.keep_house, HOUSEKEEPING_SECONDS) if lasting else nullcontext():
            yield runner
