"""Limits and failures as the person who asked meets them."""

import asyncio
from dataclasses import replace

import pytest

from agent import intent, retries
from agent.budgets import EFFORTS
from agent.messages import Request
from agent.state import Memory
from tests.fakes.desk import ASKER, open_desk
from tests.fakes.models import Fault
from tests.fakes.pages import PAGES, TOPIC
from tests.fakes.waiting import until
from tests.flows.test_research import plenty


@pytest.fixture
async def desk(db, monkeypatch):
    async with open_desk(db, monkeypatch.setenv, PAGES) as desk:
        desk.brain.headings = ["Costs"]
        yield desk


def asking(text, **options):
    return Request(id="m", thread="t", author=ASKER, text=text, **options)


async def test_quick_depth_is_offered_during_a_limit_and_can_be_taken(desk):
    desk.models.respond = lambda call: Fault("rate_limit", 40)
    waiting = asyncio.create_task(desk.research(TOPIC))
    note = await until(lambda: desk.progress and desk.progress[-1].note)
    assert "waiting about" in note and note.endswith('say "stop" and then "try again quick".')
    waiting.cancel()
    await asyncio.wait([waiting])
    desk.models.respond = desk.brain
    await desk.restart()
    brief = (await desk.say("try again quick")).report.brief
    assert (brief.request, brief.depth) == (TOPIC, "quick")


@pytest.mark.parametrize("said", ["quick", "Quick depth.", "use quick depth", "retry, quick"])
def test_a_bare_quick_takes_the_offer_too(said):
    meant = retries.meant(asking(said), Memory(unfinished=asking(TOPIC)))
    assert (meant.text, meant.depth) == (TOPIC, "quick")
    assert not retries.is_retry("quicksand") and not retries.is_retry("")


@pytest.mark.parametrize("options", [{"depth": "quick"}, {"words": 2000}, {"command": "news"}])
def test_quick_depth_is_not_offered_where_it_would_save_nothing(options):
    assert intent.quick_offer(asking(TOPIC, **options), Memory()) == ""


@pytest.mark.parametrize("spent", ["tokens", "searches"])
async def test_a_budget_that_cost_no_section_still_marks_the_report(desk, monkeypatch, spent):
    budget = EFFORTS["quick"].budget.but(**{spent: {"tokens": 2000, "searches": 1}[spent]})
    monkeypatch.setitem(EFFORTS, "quick", replace(EFFORTS["quick"], budget=budget))
    desk.brain.on["Picks"] = lambda call: desk.brain.usual(call) | {"enough": spent == "tokens"}
    outcome = await desk.research(TOPIC, depth="quick")
    assert (outcome.status, len(outcome.report.body)) == ("partial", 1)
    assert f"budget of {spent}" in outcome.message


async def test_a_model_that_botches_everything_is_named_as_the_cause(desk):
    await desk.research(TOPIC, depth="quick")
    desk.models.respond = lambda call: ""
    outcome = await desk.say("explain the costs as a poet would have")
    assert "was empty" in outcome.message and "API" not in outcome.message
    assert outcome.buttons == (retries.TRY_AGAIN,)
    desk.forget_calls()
    await desk.say("Why zebras?")
    assert desk.web.queries == ["Why zebras?"]


async def test_in_a_small_context_a_long_section_leaves_room_for_its_evidence(db, monkeypatch):
    async with open_desk(db, monkeypatch.setenv, [plenty("Costs")], context=4096) as desk:
        desk.brain.headings = ["Costs"]
        outcome = await desk.research("kinds of things", words=1500, depth="quick")
        assert outcome.report.body[0].words > 500
