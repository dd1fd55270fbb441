"""The main job as compose.yaml runs it: PostgreSQL, a Chroma server, and no shared disk."""

from contextlib import asynccontextmanager
from pathlib import Path
from signal import SIGTERM

import pytest

from agent.evidence import chroma
from agent.settings import StateSettings
from agent.store.database import open_database
from bot.turns.inbox import StoredInbox
from tests.fakes.brain import edit
from tests.fakes.hub import write_model
from tests.fakes.pages import PAGES, TOPIC
from tests.fakes.platforms import PLATFORMS, open_chat
from tests.fakes.waiting import until
from tests.scenarios.test_platforms import QUOTE, latest_report, section


@pytest.mark.services
@pytest.mark.parametrize("platform", PLATFORMS)
async def test_a_report_is_edited_and_forgotten_by_other_machines_than_wrote_it(
    platform, on_postgres, chroma_server, world, start, monkeypatch, tmp_path
):
    brain, _, web = world
    monkeypatch.setenv("FOOTNOTE_EMBEDDER", write_model(tmp_path / "model"))
    chroma.import_client()
    vectors = chroma._remote(chroma_server)

    def stored_vectors():
        return sum(collection.count() for collection in vectors.list_collections())

    async def launch(home, *argv, **settings):
        with monkeypatch.context() as own:
            for name, value in (settings | {"FOOTNOTE_HOME": home}).items():
                own.setenv(name, value)
            return await start(*argv, real=True)

    @asynccontextmanager
    async def machines(name):
        processes = [await launch(f"{name} worker", "worker")]
        if platform == "slack":
            processes.append(await launch(f"{name} front", "serve", "--no-jobs", **chat.slack.env))
        else:  # Discord's stand-in lives in this process, so its front end does too.
            await chat.restart()
        for process in processes:
            await process.ready()
        yield
        await chat.stop()
        assert [await process.exit_code(SIGTERM) for process in processes] == [0] * len(processes)
        assert "Turn finished" in processes[0].err

    async def say(text):
        await chat.reply(thread, text)
        await chat.idle(seconds=90)

    async with (
        open_database(StateSettings.read()) as db,
        open_chat(platform, db, StoredInbox(db)) as chat,
    ):
        await chat.stop()
        async with machines("first"):
            topic = f"{TOPIC}, also from the web"
            thread = await chat.command(topic, [("offer.pdf", QUOTE)], words=700)
            await chat.idle(seconds=90)
            await until(stored_vectors)
        first = latest_report(chat, thread)
        assert "14,750 euros" in section(first, "Costs")
        assert "offer.pdf" in first and "p. 2" in first and PAGES[1].url in first

        web.queries.clear()
        brain.will_route(edit("shorten", 2))
        async with machines("second"):
            await say("shorten the second section")
            second = latest_report(chat, thread)
            assert len(section(second, "Noise")) < len(section(first, "Noise"))
            assert all(section(second, h) == section(first, h) for h in ("Costs", "Grants"))
            assert not web.queries

            await say("undo")
            assert latest_report(chat, thread) == first

            await say("forget this thread")
            await say("yes")
            assert chat.texts(thread)[-1].startswith("Forgotten.")
            assert stored_vectors() == 0

    assert not [*Path().glob("*/*.sqlite"), *Path().glob("*/chroma")]
