import asyncio
import sqlite3
from contextlib import asynccontextmanager

import pytest
from sqlalchemy import text

from agent.messages import Outcome, Progress
from agent.settings import StateSettings
from agent.store import claims, turns, versions
from agent.store.checkpoints import open_checkpointer
from agent.store.connection import outage
from agent.usage import Usage
from bot.turns import runner as limits
from bot.turns.runner import GAVE_UP, Runner
from tests.fakes.waiting import until
from tests.turns.scripted import ScriptedAgent, report_on, steps
from tests.turns.support import outcome_of, progress_of, say


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(limits, "RETRY_SECONDS", 0)
    monkeypatch.setattr(limits, "WATCH_SECONDS", 0.02)


@asynccontextmanager
async def running(db, run_turn=None, **more):
    async with open_checkpointer(StateSettings.read()) as saver:
        runner = Runner(db, saver, run_turn or ScriptedAgent(db, saver).run, **more)
        async with runner.running():
            yield runner, saver


def locked():
    error = sqlite3.OperationalError("database is locked")
    error.sqlite_errorcode = sqlite3.SQLITE_BUSY
    return error


async def test_a_turn_stores_its_version_and_leaves_one_checkpoint(either_db):
    ids = [await say(either_db, text) for text in ("report", "edit")]
    async with running(either_db) as (runner, saver):
        for _ in range(3):
            await runner.run_next("t")
        assert len([kept async for kept in saver.alist(None)]) == 1
    messages = [(await outcome_of(either_db, turn)).message for turn in ids]
    assert messages == ["Version 1 is ready. report", "Version 2 is ready. edit"]
    assert (await versions.current(either_db, "t")).version == 2


async def test_frequent_progress_is_coalesced(db):
    go_on, wakes = asyncio.Event(), []

    async def chatter(request, show, already):
        for number in range(1000):
            show(Progress(headline=str(number)))
        await go_on.wait()
        return Outcome(message="")

    turn = await say(db, "report")
    async with running(db, chatter, on_stored=lambda: wakes.append(1)) as (runner, _):
        job = asyncio.create_task(runner.run_next("t"))
        assert (await progress_of(db, turn)).headline == "999"
        go_on.set()
        await job
    assert len(wakes) == 3  # Started, one progress, finished.


async def test_stop_cancels_the_agent_and_the_thread_goes_on(either_db):
    await say(either_db, "hold")
    async with running(either_db) as (runner, _):
        job = asyncio.create_task(runner.run_next("t"))
        await until(lambda: "second" in steps("hold"))
        answer = await outcome_of(either_db, await say(either_db, "stop"))
        await job
        later = await say(either_db, "report")
        await runner.run_next("t")
    assert answer.message == "Stopped."
    assert steps("hold") == ["first", "second", "cancelled"]
    assert (await outcome_of(either_db, later)).message == "Version 1 is ready. report"


async def test_a_turn_that_was_taken_over_is_left_to_its_new_worker(db):
    turn = await say(db, "hold")
    async with running(db) as (runner, saver):
        job = asyncio.create_task(runner.run_next("t"))
        await until(lambda: "second" in steps("hold"))
        await claims.take(db, "t", "another worker")
        await job
        assert len([kept async for kept in saver.alist(None)]) > 1
    assert steps("hold")[-1] == "cancelled"
    assert await claims.standing(db, ["another worker"])
    assert (await turns.get(db, turn)).outcome is None


async def test_an_orderly_exit_queues_the_turn_again_at_no_cost(db):
    turn = await say(db, "hold")
    async with running(db) as (runner, _):
        job = asyncio.create_task(runner.run_next("t"))
        await until(lambda: "second" in steps("hold"))
    await job
    stored = await turns.get(db, turn)
    assert (stored.state, stored.attempts, stored.progress.usage.calls) == ("queued", 0, 1)


@pytest.mark.parametrize("error", [ValueError("secret text"), asyncio.CancelledError()])
async def test_a_turn_that_keeps_raising_fails_and_frees_its_thread(db, error):
    seen = []

    async def faulty(request, show, already):
        if request.text == "fine":
            return Outcome(message="Here it is.")
        seen.append(already and already.calls)
        show(Progress(headline="", usage=Usage(calls=len(seen))))
        raise error

    bad, good = await say(db, "bad"), await say(db, "fine")
    async with running(db, faulty) as (runner, _):
        await runner.run_next("t")
        await runner.run_next("t")
    failure = await outcome_of(db, bad)
    assert (failure.status, failure.message, failure.usage.calls) == ("failed", GAVE_UP, 3)
    assert seen == [None, 1, 2]
    assert (await outcome_of(db, good)).message == "Here it is."


async def test_a_turn_that_keeps_killing_its_process_is_not_run_again(db):
    turn = await say(db, "report")
    for death in range(limits.MAX_DEATHS):
        await claims.take(db, "t", f"dead {death}")
    async with running(db) as (runner, _):
        await runner.run_next("t")
    assert (await outcome_of(db, turn)).message == GAVE_UP
    assert steps("report") == []


async def after_deaths(db, count, text, thread="t"):
    turn = await say(db, text, thread)
    for death in range(count):
        await claims.take(db, thread, f"dead {thread} {death}")
    return turn


async def test_deaths_are_forgiven_only_once_a_turn_makes_headway(db):
    shows = []

    async def slow(request, show, already):
        shows.append(show)
        await asyncio.Future()

    async def attempts_after(calls):
        for headline in ("first", "second"):  # The second shows that the first was seen to.
            shows[0](progress := Progress(headline=f"{headline} {calls}", usage=Usage(calls=calls)))
            while (stored := await turns.get(db, turn)).progress != progress:
                await asyncio.sleep(0.01)
        return stored.attempts

    turn = await after_deaths(db, 2, "report")
    await claims.store_progress(db, {"dead t 1": Progress(headline="", usage=Usage(calls=4))})
    async with running(db, slow) as (runner, _):
        job = asyncio.create_task(runner.run_next("t"))
        await until(lambda: shows)
        assert [await attempts_after(4), await attempts_after(5)] == [3, 1]
    await job


async def test_turns_that_keep_dying_together_are_tried_one_at_a_time(db):
    """Or the one that kills the process would use up the attempts of all the others."""
    begun, go_on = [], asyncio.Event()

    async def held(request, show, already):
        begun.append(request.text)
        if request.text != "new":
            await go_on.wait()
        return Outcome(message="Here it is.")

    async def stored():
        found = [await turns.get(db, turn) for turn in suspects]
        return sorted((turn.state, turn.attempts) for turn in found)

    deaths = limits.SHARED_DEATHS
    suspects = [await after_deaths(db, deaths, name, name) for name in "ab"]
    await say(db, "new", "c")
    async with running(db, held) as (runner, _), asyncio.timeout(20):
        jobs = asyncio.gather(*map(runner.run_next, "ab"))
        while await stored() != [("queued", deaths), ("running", deaths + 1)] or not begun:
            await asyncio.sleep(0.01)
        await runner.run_next("c")
        assert begun[1:] == ["new"]
        go_on.set()
        await jobs
    assert [(await outcome_of(db, turn)).status for turn in suspects] == ["done", "done"]


async def test_checkpoints_are_pruned_after_a_death_just_past_the_outcome(db):
    stored = await turns.get(db, await say(db, "report"))
    async with running(db) as (runner, saver):
        outcome = await ScriptedAgent(db, saver).run(stored.request, lambda _: None, None)
        await turns.finish(db, stored.request, None, outcome)
        assert len([kept async for kept in saver.alist(None)]) > 1
        await runner.run_next("t")
        assert len([kept async for kept in saver.alist(None)]) == 1


@pytest.mark.parametrize(("outages", "status"), [(6, "done"), (99, "failed")])
async def test_outages_are_not_counted_as_faults_yet_are_bounded(db, outages, status):
    errors = [ExceptionGroup("branches", [locked()]) for _ in range(outages)]

    async def unlucky(request, show, already):
        if errors:
            raise errors.pop()
        return Outcome(message="Here it is.")

    turn = await say(db, "report")
    async with running(db, unlucky) as (runner, _):
        await runner.run_next("t")
    assert (await outcome_of(db, turn)).status == status


async def test_a_full_disk_leaves_no_half_version_and_the_turn_can_finish_later(db):
    async def long_report(request, show, already):
        return Outcome(message="Here it is.", report=report_on("pumps " * 50_000))

    turn = await say(db, "report")
    await db.run(text("PRAGMA max_page_count = 1"))  # As far as the file has grown, and no more.
    async with running(db, long_report, patience_seconds=0) as (runner, _):
        with pytest.raises(Exception, match="disk is full") as raised:
            await runner.run_next("t")
        assert "is full. Free some space." in outage(raised.value)
        assert (await turns.get(db, turn)).outcome is None
        assert await versions.history(db, "t") == []
        await db.run(text("PRAGMA max_page_count = 100000"))
        await runner.run_next("t")
    assert (await versions.current(db, "t")).version == 1
