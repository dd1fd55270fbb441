"""The job engine, and the only module that knows DBOS.

The turns table decides what runs next. DBOS gives each thread to one process at a time, caps each
process, and hands the jobs of a dead process to a live one.
"""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, closing
from uuid import uuid4

from dbos import DBOS, SetEnqueueOptions, SetWorkflowID

from agent.settings import StateSettings
from agent.store import claims
from agent.store.connection import outage, postgres_url, state_folder
from agent.store.database import Database
from bot.turns.background import repeating
from bot.turns.heart import Heart
from bot.turns.runner import Runner
from bot.turns.settings import EngineSettings

log = logging.getLogger(__name__)

# Stored jobs are found by these three, so they never change.
QUEUE = "turns"
WORKFLOW = "turn"
VERSION = "1"

POLL_SECONDS = 0.2
SWEEP_SECONDS = 2
TIDY_SECONDS = 60


@asynccontextmanager
async def run_jobs(
    db: Database, state: StateSettings, runner: Runner, woken: asyncio.Event
) -> AsyncIterator[None]:
    """Run turns as they fall due. Setting `woken` saves the wait for the next look at the table."""
    settings = EngineSettings.read()
    heart = Heart(db, settings.footnote_takeover_seconds)
    engine = _Engine(db, runner, heart, settings)
    async with AsyncExitStack() as stack:
        if not db.on_sqlite:
            await stack.enter_async_context(heart.beating())
        stack.push_async_callback(engine.shut_down)
        await engine.launch(_jobs_url(state))
        await engine.tidy()  # Frees the job ids of the turns that the last exit cut off.
        await stack.enter_async_context(repeating(engine.dispatch, POLL_SECONDS, woken))
        await stack.enter_async_context(repeating(engine.sweep, SWEEP_SECONDS))
        await stack.enter_async_context(repeating(engine.tidy, TIDY_SECONDS))
        yield


class _Engine:
    def __init__(
        self, db: Database, runner: Runner, heart: Heart, settings: EngineSettings
    ) -> None:
        self._db = db
        self._runner = runner
        self._heart = heart
        self._settings = settings
        self._dispatched: set[int] = set()

    async def launch(self, url: str) -> None:
        @DBOS.step(name="run_next")
        async def run_next(thread: str) -> None:
            try:
                await self._runner.run_next(thread)
            except Exception as error:  # The sweep gives the thread another job.
                log.error(
                    outage(error) or "A job failed", exc_info=True, extra={"thread_id": thread}
                )

        @DBOS.workflow(name=WORKFLOW)
        async def job(thread: str) -> None:
            await run_next(thread)

        self._job = job
        # With a handler in place DBOS adds none of its own, and its lines join our log.
        logging.getLogger("dbos").handlers = [logging.NullHandler()]
        DBOS(
            config={
                "name": "footnote",
                "system_database_url": url,
                "application_version": VERSION,
                # SQLite has one engine at a time, which recovers its forerunner's jobs at launch.
                "executor_id": "local" if self._db.on_sqlite else self._heart.worker,
                "sys_db_pool_size": 8,
                "sys_db_idle_transaction_timeout_sec": 10,
                "enable_otlp": False,
                "log_level": "WARNING",
            }
        )
        DBOS.launch()  # It blocks, but only on the loop's own thread does it adopt the loop.
        await DBOS.register_queue_async(
            QUEUE,
            partition_concurrency=1,
            worker_concurrency=self._settings.footnote_max_turns,
            polling_interval_sec=POLL_SECONDS,
            on_conflict="always_update",
        )

    async def shut_down(self) -> None:
        await self._runner.close()
        # A job that cannot record its end any more is recovered later, so that is no error.
        logging.getLogger("dbos").setLevel(logging.CRITICAL)
        loop = asyncio.get_running_loop()
        # DBOS made its own pool the loop's default, and is about to close it.
        loop.set_default_executor(pool := ThreadPoolExecutor())
        await loop.run_in_executor(pool, lambda: DBOS.destroy(destroy_registry=True))
        loop.set_default_executor(pool)  # A job that ended meanwhile may have taken it back.

    async def dispatch(self) -> None:
        """Give each turn that is due a job. Every worker may: a job's id is its turn's."""
        due = await self._due()
        self._dispatched &= due.keys()
        for seq, thread in due.items():
            if seq not in self._dispatched:
                await self._enqueue(f"turn-{seq}", thread)
                self._dispatched.add(seq)

    async def sweep(self) -> None:
        """See to turns whose job ended before they did, or whose worker has died."""
        due = await self._due()
        if not due:
            return
        jobs = await DBOS.list_queued_workflows_async(
            queue_name=QUEUE, load_input=False, load_output=False
        )
        with_jobs = {job.queue_partition_key for job in jobs}
        # Asked again, since a turn may have ended with its job in the meantime.
        for seq in due.keys() & self._dispatched & (await self._due()).keys():
            if due[seq] not in with_jobs:
                await self._enqueue(uuid4().hex, due[seq])
        if not self._db.on_sqlite:
            busy = {job.executor_id for job in jobs if job.executor_id and job.status == "PENDING"}
            if dead := await self._heart.dead_among(busy):
                log.warning("Taking over from workers that are gone", extra={"workers": len(dead)})
                await DBOS.recover_workflows_async(sorted(dead))

    async def tidy(self) -> None:
        done = await DBOS.list_workflows_async(
            name=WORKFLOW,
            status=["SUCCESS", "ERROR"],
            limit=5000,
            load_input=False,
            load_output=False,
        )
        if done:
            await DBOS.delete_workflows_async([job.workflow_id for job in done])

    async def _due(self) -> dict[int, str]:
        return await claims.due(self._db, self._settings.footnote_max_turns_per_person)

    async def _enqueue(self, job_id: str, thread: str) -> None:
        with SetWorkflowID(job_id), SetEnqueueOptions(queue_partition_key=thread):
            await DBOS.enqueue_workflow_async(QUEUE, self._job, thread)
        DBOS.wake_queue(QUEUE)


def _jobs_url(state: StateSettings) -> str:
    if url := postgres_url(state):
        return url.render_as_string(hide_password=False)
    path = state_folder(state).resolve() / "jobs.sqlite"
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA journal_mode=WAL")
    return f"sqlite:///{path}"
