"""The real command with the real agent, against a stand-in model."""

import asyncio
from collections import Counter
from pathlib import Path
from signal import SIGKILL

from tests.fakes.brain import Brain
from tests.fakes.models import fake_models
from tests.turns.support import until

SAMPLE = Path(__file__).parents[2] / "data" / "sample" / "owning-a-heat-pump.txt"


async def test_a_kill_repeats_only_the_call_in_flight(either_store, start):
    brain, killed = Brain(headings=["Heat pump costs"]), asyncio.Event()

    async def respond(call):
        if call.name == "Verdicts":
            await killed.wait()
        return brain(call)

    def checking():
        return any(call.name == "Verdicts" for call in models.calls)

    async with fake_models(respond) as models:
        settings = models.env() | {"FOOTNOTE_EMBEDDER": "off"}
        Path(".env").write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
        topic = ("owning a heat pump", "--file", str(SAMPLE), "--no-web", "--thread", "pumps")
        first = await start("research", *topic, real=True)
        await until(lambda: checking() or first.process.returncode is not None)
        assert checking(), first.err
        await first.exit_code(SIGKILL)
        killed.set()
        second = await start("resume", "pumps", "--json", real=True)
        assert await second.exit_code() == 0, second.err

    asked = Counter((call.name, call.user) for call in models.calls)
    assert [name for (name, _), times in asked.items() if times > 1] == ["Verdicts"]
    sources = second.json["report"]["sources"].values()
    assert [source["file"] for source in sources] == [SAMPLE.name]
    assert second.json["files"] == []


async def test_markdown_is_saved_only_when_asked_for(start):
    async def run(*words):
        command = await start(*words, real=True)
        assert await command.exit_code() == 0, command.err
        return command

    Path(".env").write_text("FOOTNOTE_EMBEDDER=off\n")
    await run("research", "Summarise this", "--file", str(SAMPLE), "--no-web", "--thread", "t")
    assert '"undo",' in (await run("reply", "t", "remove 2")).err
    await run("reply", "t", "undo")
    assert not list(Path().glob("*.md"))
    await run("reply", "t", "export md")
    assert len(list(Path().glob("*.md"))) == 1
