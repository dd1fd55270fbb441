"""What a turn costs is bounded, and said."""

from dataclasses import replace

import pytest

from agent.budgets import EFFORTS
from tests.fakes.brain import citing, line, text_of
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


async def test_once_the_tokens_are_spent_a_false_sentence_is_removed_and_not_repaired(
    desk, monkeypatch
):
    budget = EFFORTS["quick"].budget.but(tokens=3000)
    monkeypatch.setitem(EFFORTS, "quick", replace(EFFORTS["quick"], budget=budget))
    true, false = "A service costs 180 euros.", "A repair costs 190 euros."

    def spend_it_all(call):
        lines = [line(text, citing(call, "180")) for text in (true, false)]
        return text_of(*lines, gaps=["x" * 4 * budget.tokens])

    desk.brain.headings = ["Costs"]
    desk.brain.on["Text"] = spend_it_all
    report = (await desk.research(TOPIC, depth="quick")).report
    assert not desk.calls("Patch")
    assert [sentence.text for sentence in report.body[0].sentences] == [true]
    assert [removal.text for removal in report.removed] == [false]
