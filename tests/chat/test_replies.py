"""What the real agent says to everyday requests, and to slips in them."""

import pytest

from tests.fakes.desk import open_desk
from tests.fakes.pages import PAGES, TOPIC


@pytest.fixture
async def desk(db, monkeypatch):
    async with open_desk(db, monkeypatch.setenv, PAGES) as desk:
        yield desk


async def test_a_missing_or_unknown_format_gets_the_choice_of_formats(desk):
    await desk.research(TOPIC)
    desk.forget_calls()
    for text in ("export", "download it", "export as keynote", "export this to Excel"):
        outcome = await desk.say(text)
        assert "docx" in outcome.message and not outcome.uploads, text
    assert "has no code" in (await desk.say("export as a zip")).message
    assert not desk.models.calls


@pytest.mark.parametrize("topic", ["export controls", "export to China"])
async def test_a_topic_may_begin_with_export(desk, topic):
    await desk.say(topic)
    assert desk.web.queries


async def test_history_starts_with_the_topic_and_not_the_approval_of_its_plan(desk):
    await desk.research(TOPIC, review_plan=True)
    await desk.say("go ahead")
    assert (await desk.say("history")).message.endswith(f"asker, “{TOPIC}”")


async def test_a_change_explains_the_marks_that_it_shows(desk):
    await desk.research(TOPIC)
    dictated = await desk.say('add "We chose the smaller unit." to section 1')
    assert dictated.message.count("‡") == 2
    assert "‡" not in (await desk.say("move 2 to the top")).message
