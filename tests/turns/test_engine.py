"""The whole service on DBOS: in this process, then in real ones that get real signals."""

import asyncio
import json
from signal import SIGKILL, SIGTERM

from agent.store import turns
from bot.service import open_service
from tests.fakes.waiting import until
from tests.turns.scripted import journal, release, steps
from tests.turns.support import outcome_of, progress_of, say


def begun():
    return {text for _, step, text in journal() if step == "second"}


async def test_fifty_run_at_once_in_order_and_shared_fairly(either_store, scripted):
    async with open_service(chat=False, jobs=True) as service:
        db = service.db

        async def send(text, thread, who):
            return await say(db, text, thread, who, service.inbox)

        sent = [await send(f"hold greedy {n}", f"g{n}", "greedy") for n in range(20)]
        sent += [await send(f"hold {n}", f"t{n}", f"person {n}") for n in range(45)]
        edits = [await send(f"edit {n}", "t0", "person 0") for n in range(4)]
        await until(lambda: len(begun()) == 50)
        assert {text for text in begun() if "greedy" in text} == {
            f"hold greedy {n}" for n in range(5)
        }
        release()
        assert {(await outcome_of(db, turn)).status for turn in sent} == {"done"}
        messages = [(await outcome_of(db, turn)).message for turn in edits]
    assert messages == [f"Version {n + 2} is ready. edit {n}" for n in range(4)]
    assert len(journal()) == 3 * 69
    assert await asyncio.to_thread(lambda: "the loop's pool outlives the engine")


async def test_a_turn_survives_a_kill_and_a_clean_stop(either_db, start, scripted, monkeypatch):
    db = either_db
    monkeypatch.setenv("FOOTNOTE_TAKEOVER_SECONDS", "2")
    monkeypatch.setenv("FOOTNOTE_LOG_FORMAT", "json")
    turn, edit = await say(db, "hold"), await say(db, "edit")

    worker = await start("worker")
    await progress_of(db, turn)
    await until(lambda: steps("hold") == ["first", "second"])
    await worker.exit_code(SIGKILL)

    worker = await start("worker")
    await until(lambda: steps("hold") == ["first", "second", "second"])
    assert await worker.exit_code(SIGTERM) == 0
    assert (await turns.get(db, turn)).state == "queued"
    log = [json.loads(line) for line in worker.err.splitlines()]
    assert "error" not in {line["level"] for line in log}
    assert [line["turn"] for line in log if line["message"] == "Turn started"] == [turn]

    release()
    async with open_service(chat=False, jobs=True):
        assert (await outcome_of(db, turn)).usage.calls == 3
        assert (await outcome_of(db, edit)).message == "Version 2 is ready. edit"
    assert steps("hold") == ["first", "second", "second", "cancelled", "second", "done"]
