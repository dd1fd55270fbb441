"""What a turn costs is bounded, and said."""

from dataclasses import replace

import pytest

from agent.budgets import EFFORTS
from tests.fakes.pages import TOPIC


@pytest.mark.parametrize("message", ["shorten section 2", "How much noise is there?"])
async def test_an_edit_and_an_answer_each_show_their_own_cost(desk, first, message):
    outcome = await desk.say(message)
    billed = sum(call.input_tokens + call.output_tokens for call in desk.models.calls)
    assert f"· {billed:,} tokens" in outcome.message


async def test_a_grader_that_wants_more_gets_no_search_past_the_budget(desk, monkeypatch):
    budget = EFFORTS["quick"].budget.but(searches=1)
    monkeypatch.setitem(EFFORTS, "quick", replace(EFFORTS["quick"], budget=budget))
    desk.brain.headings = ["Costs"]
    desk.brain.on["Picks"] = lambda call: desk.brain.usual(call) | {"enough": False}
    outcome = await desk.research(TOPIC, depth="quick")
    assert (outcome.status, len(desk.web.queries)) == ("partial", 1)
    assert "1 search ·" in outcome.message
