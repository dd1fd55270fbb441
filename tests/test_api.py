"""The public Python interface. A program written against these calls must keep working."""

import asyncio
import inspect
from pathlib import Path

import pytest

import footnote as api
from tests.fakes.brain import Brain
from tests.fakes.models import fake_models

SAMPLE = Path(__file__).parent.parent / "data" / "sample" / "owning-a-heat-pump.txt"


@pytest.fixture(autouse=True)
def by_words(monkeypatch):
    monkeypatch.setenv("FOOTNOTE_EMBEDDER", "off")


def test_the_names_and_arguments_are_the_released_ones():
    functions = (api.research, api.reply, api.export)
    assert api.__all__ == ["FootnoteError", "export", "reply", "research"]
    assert [list(inspect.signature(each).parameters) for each in functions] == [
        ["topic", "files", "thread", "words", "depth", "web"],
        ["thread", "text", "files"],
        ["thread", "format"],
    ]


async def test_reports_are_written_side_by_side_then_changed_and_exported(capsys, tmp_path):
    costs, noise = await asyncio.gather(
        api.research("What does a heat pump cost?", files=[SAMPLE], thread="costs", web=False),
        api.research("How much noise does a heat pump make?", files=str(SAMPLE), web=False),
    )
    assert (costs["thread"], costs["status"], noise["status"]) == ("costs", "done", "done")
    assert {source["file"] for source in noise["report"]["sources"].values()} == {SAMPLE.name}

    changed = await api.reply("costs", 'change the title to "Warmth"')
    assert (changed["report"]["version"], changed["report"]["title"]) == (2, "Warmth")
    assert (await api.export("costs")).startswith(b"# Warmth")
    assert (await api.export(noise["thread"], "pdf")).startswith(b"%PDF")
    assert capsys.readouterr() == ("", "")
    assert [path.name for path in tmp_path.iterdir()] == ["home"]


async def test_a_turn_that_fails_is_an_answer_and_leaves_nothing_to_export():
    answer = await api.research("Summarise this file", files=["gone.pdf"], thread="t", web=False)
    assert (answer["status"], answer["report"]) == ("failed", None)
    assert "gone.pdf" in answer["message"]
    with pytest.raises(api.FootnoteError, match="no report yet"):
        await api.export("t")


async def test_the_next_call_finishes_one_that_was_cancelled(monkeypatch):
    brain = Brain(headings=["Heat pump costs"])

    def cancel_once(call):
        models.respond = brain
        first.cancel()
        return brain(call)

    async with fake_models(cancel_once) as models:
        for name, value in models.env().items():
            monkeypatch.setenv(name, value)
        first = asyncio.create_task(
            api.research("Costs\ud800", files=SAMPLE, thread="t", web=False)
        )
        with pytest.raises(asyncio.CancelledError):
            await first
        answer = await api.reply("t", "history")
    assert (answer["status"], answer["report"]["version"]) == ("done", 1)


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: api.research(" "), "topic is empty"),
        (lambda: api.research("tides", depth="thorough"), "quick, standard or deep"),
        (lambda: api.research("tides", words=0), "above 0"),
        (lambda: api.research("tides", thread=" "), "1 to 100 characters"),
        (lambda: api.reply("nowhere", " "), "reply is empty"),
        (lambda: api.reply("nowhere", "shorter"), 'no thread called "nowhere"'),
        (lambda: api.export("nowhere"), 'no thread called "nowhere"'),
    ],
)
async def test_a_wrong_call_says_what_is_wrong(call, said):
    with pytest.raises(api.FootnoteError, match=said):
        await call()
