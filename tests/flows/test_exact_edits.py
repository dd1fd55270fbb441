"""Edits as people really ask for them: several at once, on the summary, and pointing back."""

import pytest

from agent.report.markdown import render
from agent.report.support import stale_sentences
from tests.fakes.brain import edit, grounds, line, listed, text_of
from tests.fakes.pages import TOPIC
from tests.flows.test_edits import edited, headings, texts


def prefixed(prefix):
    """A writer that gives each sentence again with a word before it."""

    def write(call):
        return text_of(*(line(f"{prefix} {text}", *cite) for _, _, cite, text in listed(call)))

    def patch(call):
        def ground_of(text):
            return next(n for n, ground in grounds(call).items() if text in ground)

        return {
            "changes": [
                {"n": n} | line(f"{prefix} {text}", ground_of(text)) for n, *_, text in listed(call)
            ]
        }

    return {"Text": write, "Patch": patch}


def around(report):
    return [s.text for part in report.sections if part.role != "body" for s in part.sentences]


async def test_a_size_holds_only_for_the_edit_that_it_was_given_with(desk, first):
    report = (await desk.say("cut Noise down to two sentences and shorten Costs")).report
    costs, noise, _ = report.body
    assert len(noise.sentences) == 2
    assert costs.words == pytest.approx(first.body[0].words * 0.6, rel=0.2)


async def test_an_edit_follows_its_section_through_a_merge_or_a_split(desk, first):
    outcome = await edited(desk, edit("shorten", 2), edit("merge", 1, 2, text="Both"))
    assert outcome.report.body[0].words < 0.7 * (first.body[0].words + first.body[1].words)
    assert "Removed" not in outcome.message
    await desk.say("undo")
    report = (await edited(desk, edit("shorten", 2), edit("split", 2, text="A | B"))).report
    assert headings(report) == ["Costs", "A", "B", "Grants"]
    assert report.body[1].words + report.body[2].words < 0.8 * first.body[1].words


async def test_the_reply_tells_a_merge_from_a_removal_and_shows_a_deleted_sentence(desk, first):
    merged = (await desk.say("merge 1 and 3")).message
    assert "Merged **Grants** into **1. Costs / Grants**" in merged
    assert first.body[2].sentences[-1].text not in merged
    desk.brain.on["Patch"] = lambda call: {"changes": [{"n": 10, "text": ""}]}
    deleted = (await edited(desk, edit("sentence", 2, text="drop the last remark"))).message
    assert f"~~{first.body[1].sentences[9].text}~~" in deleted


async def test_that_one_is_remembered_by_the_number_that_it_has_now(desk, first):
    await desk.say("move Grants to the top")
    await edited(desk, edit("shorten", 1), message="no, that one shorter")
    assert "-> move 3 (now 1)\n" in desk.calls("Decision")[0].user


async def test_a_change_can_be_taken_back_and_another_made_in_one_message(desk, first):
    await desk.say("shorten section 1")
    report = (await edited(desk, edit("undo"), edit("shorten", 2))).report
    assert report.body[0] == first.body[0]
    assert report.body[1].words < first.body[1].words


async def test_resizing_the_whole_keeps_the_rest_of_the_wish_and_an_edit_of_the_summary(
    desk, first
):
    desk.brain.on["Patch"] = lambda call: {
        "changes": [{"n": 1} | line("Expect 12,500 euros.", 1)] * ("blunt" in call.user)
    }
    wishes = edit("shorten", "all", text="keep prices"), edit("sentence", "summary", text="blunt")
    report = (await edited(desk, *wishes)).report
    assert desk.calls("Text")
    assert all("keep prices" in call.user for call in desk.calls("Text"))
    assert texts(report.part("summary"))[0] == "Expect 12,500 euros."
    assert not stale_sentences(report)


@pytest.mark.parametrize("change", [edit("translate", text="de"), edit("style", text="warmer")])
async def test_a_new_language_or_tone_rewords_the_summary_and_does_not_replace_it(
    desk, first, change
):
    desk.brain.on |= prefixed("Nun:")
    report = (await edited(desk, change)).report
    assert around(report) == [f"Nun: {text}" for text in around(first)]
    assert not stale_sentences(report)
    assert ("Geprüfte Aussagen: " in render(report)) == (change["op"] == "translate")


async def test_a_change_of_wording_everywhere_reaches_the_summary(desk, first):
    desk.brain.on["Patch"] = lambda call: {
        "changes": [
            {"n": n} | line(text.replace("family house", "home"), *cite)
            for n, _, cite, text in listed(call)
            if "family house" in text
        ]
    }
    assert "family house" in " ".join(around(first))
    outcome = await edited(desk, edit("sentence", "all", text="say home, not family house"))
    assert "family house" not in render(outcome.report)
    assert "nothing to change" not in outcome.message


async def test_a_missing_conclusion_is_added_from_the_findings(desk, first):
    await desk.say("remove the conclusion")
    desk.brain.on["Text"] = lambda call: text_of(line(grounds(call)[1], 1))
    report = (await edited(desk, edit("add_section", text="Conclusion"))).report
    assert report.body == first.body
    assert report.part("conclusion").sentences[0].rests_on
    assert not desk.calls("Picks")


async def test_a_title_is_asked_for_rather_than_made_up(desk, first):
    for change in edit("sentence", "title"), edit("retitle", "title", text="Save 70% with a pump"):
        assert "What should the new title be?" in (await edited(desk, change)).message
    assert await desk.report() == first


async def test_dictation_can_open_a_section_or_replace_it_and_keeps_its_quotes(desk, first):
    own = 'We call it "the box"'
    message = f"like so: {own}"
    report = (await edited(desk, edit("dictate", 2, number=1, text=own), message=message)).report
    assert texts(report.body[1]) == [own, *texts(first.body[1])]
    whole = edit("dictate", "summary", text=own, replaces="all")
    assert texts((await edited(desk, whole, message=message)).report.part("summary")) == [own]


async def test_a_dictated_word_does_not_take_the_place_of_a_whole_sentence(desk, first):
    desk.brain.on["Patch"] = lambda call: {
        "changes": [
            {"n": n} | line(text.replace("180", "200"), *cite) for n, _, cite, text in listed(call)
        ]
    }
    swap = edit("dictate", 1, text="200 euros", replaces="180 euros")
    outcome = await edited(desk, swap, message='change "180 euros" to "200 euros"')
    assert await desk.report() == first
    assert "whole sentence in quotation marks" in outcome.message


async def test_an_answer_can_be_put_into_the_report_with_its_passages(desk, first):
    await desk.say("How many decibels is the noise?")
    await edited(desk, edit("sentence", 1, text="add that answer"))
    assert any("45 decibels" in text for text in grounds(desk.calls("Patch")[0]).values())


async def test_a_plan_is_approved_in_ordinary_words(desk):
    await desk.research(TOPIC, review_plan=True)
    assert (await desk.say("Perfect, go for it. Thanks!")).report


async def test_the_summary_can_take_a_fact_from_a_source_and_loses_it_with_the_source(desk, first):
    fact = "Tenants need the owner's consent."
    await desk.say("remove section 3")
    desk.brain.on["Picks"] = lambda call: {"relevant": [*grounds(call)], "enough": True}
    desk.brain.on["Patch"] = lambda call: {
        "changes": [
            {"n": 1} | line(fact, n) for n, text in grounds(call).items() if "Tenants" in text
        ]
    }
    report = (
        await edited(desk, edit("sentence", "summary", text="tenants", new_facts=True))
    ).report
    added = report.part("summary").sentences[0]
    assert (added.text, added.verdict, desk.web.queries) == (fact, "supported", [])
    assert fact not in render((await desk.say("drop source 3")).report)


async def test_a_threads_memory_stops_growing(desk, first):
    async def size_after(turns):
        for _ in range(turns):
            await desk.say("show 1")
        query = "SELECT sum(length(checkpoint)) FROM checkpoints"
        async with desk.saver.conn.execute(query) as rows:
            return (await rows.fetchone())[0]

    assert await size_after(7) == pytest.approx(await size_after(8), abs=100)


async def test_an_export_asked_for_with_an_edit_is_of_the_new_version(desk, first):
    desk.brain.will_route(edit("remove", 2), text="export html")
    outcome = await desk.say("could you drop the bit on noise and send me a web page?")
    assert outcome.uploads[0].file.name.endswith("-v2.html")
    assert "Your question" not in outcome.message
