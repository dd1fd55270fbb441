"""Several worker processes on one real PostgreSQL."""

import asyncio
from signal import SIGCONT, SIGKILL, SIGSTOP, SIGTERM

import pytest

from agent.settings import StateSettings
from agent.store import turns, versions
from agent.store.database import open_database
from tests.fakes.waiting import until
from tests.turns.scripted import journal, release, steps
from tests.turns.support import outcome_of, say

pytestmark = pytest.mark.services


@pytest.fixture
async def db(on_postgres):
    async with open_database(StateSettings.read()) as database:
        yield database


@pytest.fixture
def workers(on_postgres, start, monkeypatch, tmp_path):
    async def launch(count, takeover_seconds=3):
        monkeypatch.setenv("FOOTNOTE_TAKEOVER_SECONDS", str(takeover_seconds))
        started = []
        for number in range(count):
            monkeypatch.setenv("FOOTNOTE_HOME", str(tmp_path / f"machine {number}"))
            started.append(await start("worker"))
        return {worker.pid: await worker.ready() for worker in started}

    return launch


async def worker_holding(workers):
    await until(lambda: "second" in steps("hold"))
    return workers[journal()[0][0]]


async def test_workers_that_start_together_on_an_empty_database_share_the_turns(
    workers, monkeypatch
):
    monkeypatch.setenv("FOOTNOTE_MAX_TURNS", "2")
    running = await workers(3, takeover_seconds=20)
    async with open_database(StateSettings.read()) as db:
        sent = [
            await say(db, f"hold {thread} {n}", f"t{thread}", f"person {thread}")
            for n in range(3)
            for thread in range(8)
        ]
        await until(lambda: sum(step == "second" for _, step, _ in journal()) == 6)
        assert {pid for pid, _, _ in journal()} == running.keys()
        release()
        messages = [(await outcome_of(db, turn)).message for turn in sent]
    assert messages == [
        f"Version {n + 1} is ready. hold {thread} {n}" for n in range(3) for thread in range(8)
    ]
    assert len(journal()) == 3 * 24


@pytest.mark.parametrize(("signal", "takeover_seconds"), [(SIGKILL, 3), (SIGTERM, 600)])
async def test_a_live_worker_takes_over(db, workers, signal, takeover_seconds):
    running = await workers(2, takeover_seconds)
    turn = await say(db, "hold")
    await (await worker_holding(running)).exit_code(signal)
    release()
    assert (await outcome_of(db, turn)).status == "done"
    assert [steps("hold").count(step) for step in ("first", "second", "done")] == [1, 2, 1]


async def test_a_frozen_worker_gives_way_when_it_thaws(db, workers):
    running = await workers(2)
    turn = await say(db, "hold")
    frozen = await worker_holding(running)
    frozen.process.send_signal(SIGSTOP)
    await until(lambda: steps("hold").count("second") == 2)
    frozen.process.send_signal(SIGCONT)
    await until(lambda: (frozen.pid, "cancelled", "hold") in journal())
    release()
    assert (await outcome_of(db, turn)).status == "done"
    assert steps("hold") == ["first", "second", "second", "cancelled", "done"]
    assert len(await versions.history(db, "t")) == 1


async def test_an_outage_longer_than_the_heartbeat_loses_nothing(db, workers, on_postgres):
    running = await workers(2)
    turn, edit = await say(db, "hold"), await say(db, "edit")
    await worker_holding(running)
    on_postgres.stop()
    try:
        release()
        await asyncio.sleep(5)  # The outage itself.
    finally:
        on_postgres.start()
    assert (await outcome_of(db, edit)).message == "Version 2 is ready. edit"
    assert (await turns.get(db, turn)).attempts == 1
    for worker in running.values():
        assert "Check it and FOOTNOTE_DATABASE_URL" in worker.err
        assert "Taking over" not in worker.err
        assert len(worker.err.splitlines()) < 200
