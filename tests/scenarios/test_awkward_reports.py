"""Reports that strain a platform still reach the thread whole."""

import pytest
from sqlalchemy import select

from agent.report.model import Report
from agent.store import tables
from tests.fakes.brain import Brain, grounds
from tests.fakes.files import pdf
from tests.fakes.office import open_office
from tests.fakes.pages import HEADINGS
from tests.fakes.platforms import PLATFORMS
from tests.fakes.web import AWKWARD_PAGES
from tests.flows.test_research import plenty


@pytest.mark.parametrize("platform", PLATFORMS)
async def test_text_that_breaks_encoders_is_cited_saved_and_posted(platform, db, monkeypatch):
    brain = Brain(["Text encoding"])
    brain.on["Picks"] = lambda call: {"relevant": [*grounds(call)], "enough": True}
    notes = pdf("My notes on text encoding hold a stray \ud83d in the middle.")
    async with open_office(platform, db, monkeypatch.setenv, AWKWARD_PAGES, brain) as office:
        thread = await office.chat.mention("text encoding, also from the web", [("a.pdf", notes)])
        await office.work()
        posted = "\n".join(office.chat.texts(thread))
        [saved] = [data for shown in office.chat.shown(thread) for data in shown.files.values()]

    for text in (posted, saved.decode()):
        assert all(source in text for source in ("a.pdf", *(page.url for page in AWKWARD_PAGES)))
        assert all(words in text for words in ("half an emoji", "endoftext", "hold a stray"))


async def test_a_report_far_over_slacks_limits_is_shown_whole_with_its_sources(db, monkeypatch):
    pages = [*map(plenty, HEADINGS)]
    async with open_office("slack", db, monkeypatch.setenv, pages, Brain(HEADINGS)) as office:
        chat = office.chat
        thread = await chat.mention("kinds of things, in 2000 words")
        await office.work()
        before = len(chat.shown(thread))
        await chat.reply(thread, "show all")
        await office.work()
        shown = "\n".join(chat.texts(thread)[before:])
        [version] = await db.run(select(tables.versions))

    report = Report.model_validate(version.report)
    assert len(shown) > 13_000
    assert [sentence.text for sentence in report.sentences if sentence.text not in shown] == []
    assert all(page.url in shown.rpartition("Sources")[2] for page in pages)
