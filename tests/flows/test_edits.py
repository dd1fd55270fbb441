import random

import pytest

from agent.messages import Person
from agent.report.markdown import render
from agent.report.support import stale_sentences
from agent.store import files
from tests.fakes.brain import edit, grounds, line, listed, text_of
from tests.fakes.models import Fault
from tests.fakes.pages import COSTS, HEADINGS, TOPIC
from tests.fakes.web import Picture, WebPage

COLLEAGUE = Person(id="test:colleague", name="colleague")


def headings(report):
    return [section.heading for section in report.body]


def texts(section):
    return [sentence.text for sentence in section.sentences]


def names(desk):
    return {call.name for call in desk.models.calls}


async def edited(desk, *edits, message="please change it like so", **options):
    desk.brain.will_route(*edits)
    return await desk.say(message, **options)


async def test_after_a_restart_an_edit_changes_one_section_with_no_plan_or_search(desk, first):
    await desk.restart()
    outcome = await desk.say("cut Noise down to two sentences")
    costs, noise, grants = outcome.report.body
    assert (costs, grants) == (first.body[0], first.body[2])
    assert len(noise.sentences) == 2
    assert outcome.report.sources == first.sources
    assert not desk.web.queries
    assert not names(desk) & {"WebPlan", "Picks"}
    assert "**2. Noise**" in outcome.message
    assert costs.sentences[-1].text not in outcome.message
    assert "version 2" in outcome.opening
    assert outcome.uploads[0].file.name.endswith("-v2.md")


async def test_a_summary_that_a_rewrite_leaves_true_is_checked_again_and_keeps_its_words(
    desk, first
):
    def reworded(call):
        lines = [line(f"In short: {text}", *cite) for _, _, cite, text in listed(call)]
        return {"blocks": [{"type": "paragraph", "lines": lines}]}

    desk.brain.on["Text"] = reworded
    desk.brain.will_route(edit("rewrite", 1, text="plainer"))
    report = (await desk.say("put the first part plainly")).report
    before, after = (each.part("summary").sentences for each in (first, report))
    assert [s.text for s in after] == [s.text for s in before]
    assert after[0].rests_on != before[0].rests_on and not stale_sentences(report)
    assert after[0].text in desk.calls("Verdicts")[-1].user
    assert not desk.calls("Patch")


async def test_only_summary_sentences_that_rested_on_changed_text_are_refreshed(desk, first):
    outcome = await desk.say("remove section 1")
    gone = {sentence.id for sentence in first.body[0].sentences}
    around = [s for part in first.sections if part.role != "body" for s in part.sentences]
    stale = [s for s in around if gone & set(s.rests_on)]
    assert 0 < len(stale) < len(around)
    assert [s for s in around if s in outcome.report.sentences] == [
        s for s in around if s not in stale
    ]
    assert "**In short**: " in outcome.message
    assert [*outcome.report.sources] == [2, 3]


async def test_a_shortening_that_the_writer_ignores_is_done_by_code(desk, first):
    desk.brain.on["Text"] = lambda call: text_of(*(line(t, *c) for _, _, c, t in listed(call)))
    report = (await desk.say("shorten the second section to 40 words")).report
    assert report.body[1].words == pytest.approx(40, abs=8)


@pytest.mark.parametrize(
    ("operation", "expected"),
    [
        (edit("move", 3, number=1), ["Grants", "Costs", "Noise"]),
        (edit("move", 1, number=2), ["Noise", "Costs", "Grants"]),
        (edit("merge", 1, 3, text="Money"), ["Money", "Noise"]),
        (edit("split", 2, text="Sources | Remedies"), ["Costs", "Sources", "Remedies", "Grants"]),
        (edit("retitle", 2, text="Sound"), ["Costs", "Sound", "Grants"]),
    ],
)
async def test_rearranging_needs_no_writer_and_keeps_every_sentence(
    desk, first, operation, expected
):
    report = (await edited(desk, operation)).report
    assert headings(report) == expected
    assert set(report.sentences) == set(first.sentences)
    assert names(desk) == {"Decision"}


async def test_one_message_can_ask_for_several_edits_by_the_numbers_the_user_saw(desk, first):
    edits = (
        edit("remove", 1),
        edit("shorten", 2),
        edit("shorten", 3),
        edit("retitle", "title", text="Pumps"),
    )
    report = (await edited(desk, *edits)).report
    assert (report.title, headings(report), report.version) == ("Pumps", ["Noise", "Grants"], 2)
    assert all(new.words < old.words for new, old in zip(report.body, first.body[1:], strict=True))


async def test_changing_one_sentence_leaves_its_neighbours_identical(desk, first):
    new = "At night, a quieter mode takes off 6 decibels."
    at = next(n for n, text in enumerate(texts(first.body[1])) if "night" in text)
    usual = desk.brain.usual
    desk.brain.on["Patch"] = lambda call: (
        usual(call)
        if "have changed" in call.user
        else {"changes": [{"n": at + 1} | line(new, 1)], "sums": []}
    )
    after = (
        (await edited(desk, edit("sentence", 2, text="reword the night mode")))
        .report.body[1]
        .sentences
    )
    before = first.body[1].sentences
    assert (after[at].text, after[at].verdict) == (new, "supported")
    assert after[:at] + after[at + 1 :] == before[:at] + before[at + 1 :]


async def test_a_changed_sentence_that_fails_its_check_does_not_cost_the_old_one(desk, first):
    desk.brain.on["Patch"] = lambda call: {
        "changes": [{"n": 1} | line("It is 99 decibels.", 1)],
        "sums": [],
    }
    outcome = await edited(desk, edit("sentence", 2, text="say it is 99 decibels"))
    assert await desk.report() == first
    assert "99 is not in the cited passages" in outcome.message


async def test_a_new_section_uses_held_evidence_before_it_searches(desk):
    desk.brain.headings = ["Costs", "Noise"]
    await desk.research(TOPIC, words=700)
    desk.forget_calls()
    assert headings((await edited(desk, edit("add_section", text="Grants"))).report) == HEADINGS
    assert not desk.web.queries

    desk.web.pages.append(
        WebPage("https://p.example/", "Permits", "Permits take six weeks to arrive.")
    )
    desk.brain.on["Picks"] = lambda call: {
        "relevant": (found := [n for n, text in grounds(call).items() if "Permits" in text]),
        "enough": bool(found),
    }
    report = (
        await edited(desk, edit("add_section", text="Permits", number=1), message="add permits")
    ).report
    assert texts(report.body[0]) == ["Permits take six weeks to arrive."]
    assert len(desk.web.queries) == 1


async def test_a_chart_is_added_drawn_and_removed_again(desk, first):
    rows = [
        line("What it costs"),
        line("Item | Euros"),
        line("Pump | 12,500", 1),
        line("Service | 180", 1),
    ]
    desk.brain.on["Text"] = lambda call: text_of(*rows, type="bar_chart")
    outcome = await edited(desk, edit("add_chart", 1, text="prices"))
    assert outcome.report.body[0].blocks[:-1] == first.body[0].blocks
    image = outcome.uploads[-1]
    assert "Pump: 12,500" in image.alt
    assert (await files.load(desk.db, image.file)).startswith(b"\x89PNG")
    assert (
        await edited(desk, edit("remove_figure", text="chart"))
    ).report.sections == first.sections


async def test_a_picture_comes_with_its_author_and_licence_and_survives_a_rewrite(desk, first):
    desk.web.pictures = [Picture("Unit.png", "An outdoor fan", b"\x89PNG and so on")]
    outcome = await edited(desk, edit("add_picture", 2, text="outdoor fan"))
    picture = outcome.report.body[1].blocks[-1]
    assert "CC BY" in picture.credit
    assert outcome.uploads[-1].alt
    assert (await desk.say("shorten section 2")).report.body[1].blocks[-1] == picture


async def test_a_generated_illustration_is_labelled(desk, first):
    report = (await edited(desk, edit("illustrate", 2, text="a quiet garden"))).report
    assert "Illustration generated by" in render(report)


async def test_a_tone_keeps_holding_until_it_is_undone(desk, first):
    def reword(call):
        return text_of(*(line(f"Look: {text}", *cite) for _, _, cite, text in listed(call)))

    desk.brain.on["Text"] = reword
    await edited(desk, edit("style", "all", text="for children"))
    await desk.say("shorten section 1")
    assert "Standing wish: for children" in desk.calls("Text")[-1].user
    await desk.say("restore 1")
    await desk.say("shorten section 1")
    assert "for children" not in desk.calls("Text")[-1].user


async def test_translation_reaches_headings_and_later_edits(desk, first):
    report = (await edited(desk, edit("translate", "all", text="de"))).report
    assert [section.heading for section in report.sections] == [
        *("Kurz gesagt", "Die wichtigsten Fakten"),
        *(f"{heading} (translated)" for heading in HEADINGS),
        "Fazit",
    ]
    assert report.sources == first.sources
    await desk.say("shorten section 1")
    assert desk.calls("Text")
    assert all("in German" in call.user for call in desk.calls("Text") + desk.calls("Finish"))


async def test_the_length_of_the_whole_can_be_set(desk, first):
    report = (await desk.say("make it 250 words")).report
    assert report.words == pytest.approx(250, rel=0.15)
    assert headings(report) == HEADINGS
    assert not report.part("conclusion")
    assert (await desk.say("make it 700 words")).report.part("conclusion")


async def test_a_dropped_source_takes_what_rests_on_it_and_does_not_come_back(desk, first):
    report = (await desk.say("drop source 1")).report
    assert report.body == first.body[1:]
    assert COSTS.url not in render(report)
    assert COSTS.url not in (await desk.say("What are the costs?")).message


async def test_dictated_wording_is_kept_credited_and_compared_with_the_sources(desk, first):
    own = "Our own pump costs 9,000 euros."
    desk.brain.on["Conflict"] = lambda call: {"contradicted_by": [1]}
    dictation = edit("dictate", 1, text=own, replaces="12,500")
    outcome = await edited(desk, dictation, message=f'instead of the 12,500 write "{own}"')
    (sentence,) = [s for s in outcome.report.body[0].sentences if s.text == own]
    assert (sentence.verdict, sentence.passages) == ("user", ())
    assert not any("12,500" in text for text in texts(outcome.report.body[0]))
    assert "says otherwise: “A heat pump for a family house costs 12,500" in outcome.message
    assert f"{own} ‡" in render(outcome.report)
    desk.brain.on["Text"] = lambda call: text_of(line("Labour is about 40% of the bill.", 1))
    assert sentence in (await desk.say("shorten section 1")).report.body[0].sentences


async def test_a_model_cannot_pass_off_its_own_words_as_the_users(desk, first):
    outcome = await edited(
        desk, edit("dictate", 1, text="Pumps are free."), message="add something"
    )
    assert outcome.report is None
    assert outcome.message.startswith("What exact wording")


async def test_a_question_gets_a_cited_answer_and_leaves_the_draft_alone(desk, first):
    outcome = await desk.say("How many decibels is the noise?")
    assert "45 decibels at one metre. [[2]](https://noise.example/heat-pumps)" in outcome.message
    assert (outcome.report, desk.web.queries) == (None, [])
    traced = await desk.say("where does that figure come from?")
    assert "> The noise of an outdoor heat pump unit is about 45 decibels" in traced.message


@pytest.mark.parametrize(
    ("edits", "question"),
    [
        ([edit("shorten", 9)], "no section 9"),
        ([edit("remove")], "Which section"),
        ([edit("remove", "all")], "leave nothing"),
        ([edit("remove", 1), edit("translate", text="Elvish")], "which language"),
        ([], "What should I change"),
    ],
)
async def test_an_unclear_request_gets_one_question_and_changes_nothing(
    desk, first, edits, question
):
    assert question in (await edited(desk, *edits)).message
    assert await desk.report() == first


async def test_the_supervisor_sees_the_recent_talk_and_no_more_than_that(desk, first):
    desk.brain.will_route(action="clarify", text="Which one?")
    for number in range(15):
        await desk.say(f"message {number} " + "blah " * 200)
    prompts = [call.user for call in desk.calls("Decision")]
    assert "Earlier: message 13 " in prompts[-1]
    assert "-> asked back: Which one?" in prompts[-1]
    assert len(prompts[-1]) < len(prompts[7]) + 20


async def test_a_model_failure_leaves_the_draft_whole_and_the_edit_can_be_tried_again(desk, first):
    desk.brain.on["Text"] = lambda call: Fault("invalid")
    outcome = await desk.say("shorten section 2")
    assert (outcome.status, await desk.report()) == ("failed", first)
    del desk.brain.on["Text"]
    assert (await desk.say("try again")).report.body[1].words < first.body[1].words


async def test_versions_can_be_listed_compared_undone_and_redone_with_no_model(desk, first):
    second = await desk.say("move Grants to the top", author=COLLEAGUE)
    third = (await desk.say("shorten section 2")).report
    desk.forget_calls()
    assert (
        "**Version 2**: colleague, “move Grants to the top”" in (await desk.say("history")).message
    )
    assert f"~~{first.body[0].sentences[-1].text}~~" in (await desk.say("diff")).message
    assert "undid nothing" in (await desk.say(second.buttons[0].says)).message
    await desk.say("undo")
    assert "Undid colleague's change" in (await desk.say("Undo.")).message
    assert await desk.report() == first
    assert "nothing to undo" in (await desk.say("undo")).message
    await desk.say("redo")
    assert (await desk.say("redo")).report == third
    assert "### 2. Costs" in (await desk.say("show 2")).message
    assert COSTS.url in (await desk.say("sources")).message
    assert "> A heat pump for a family house" in (await desk.say("show me source 1")).message
    assert (
        (await desk.say("send version 1 as a Word file")).uploads[0].file.name.endswith("v1.docx")
    )
    assert (await desk.say("thanks!")).message == ""
    assert not desk.models.calls


async def test_a_new_topic_starts_a_new_report_and_the_old_one_stays_reachable(desk, first):
    desk.brain.will_route(action="research")
    new = (await desk.say("now subsidies for a heat pump")).report
    assert (new.draft, new.version) == (2, 1)
    assert first.title in (await desk.say("reports")).message
    assert (await desk.say("open 1")).report == first


async def test_with_no_model_the_plain_edits_work_and_others_say_what_they_need(keyless):
    first = (await keyless.research("What do heat pumps cost? What noise? Which grants?")).report
    shorter = (await keyless.say("make the noise section shorter")).report
    assert shorter.body[1].words < first.body[1].words
    assert (await keyless.say("expand section 2")).report.body[1].words > shorter.body[1].words
    report = (await keyless.say("move the last section to the top and remove section 1")).report
    assert headings(report) == ["Which grants?", "What noise?"]
    assert "180 euros" in (await keyless.say("What does a yearly service cost?")).message
    refused = await keyless.say("make it sound friendlier")
    assert (refused.status, await keyless.report()) == ("failed", report)
    assert "needs a language model" in refused.message


def random_edit(chance, report, step):
    a, b = (chance.randint(1, len(report.body)) for _ in range(2))
    return chance.choice(
        [
            *(edit(op, a) for op in ("shorten", "expand", "rewrite", "sentence", "remove")),
            edit("move", a, number=b),
            edit("merge", a, b),
            edit("split", a, text=f"One {step} | Two {step}"),
            edit("retitle", a, text=f"Heading {step}"),
            edit("dictate", a, text=f"Own words {step}."),
            edit("add_section", number=a, text=chance.choice(HEADINGS)),
            edit("drop_source", number=chance.randint(1, 3)),
        ]
    )


@pytest.mark.parametrize("seed", range(4))
async def test_random_edits_touch_only_what_they_name_and_can_all_be_undone(desk, first, seed):
    chance, report = random.Random(seed), first
    for step in range(10):
        edits = [random_edit(chance, report, step) for _ in range(chance.randint(1, 2))]
        await edited(desk, *edits, message=f"do this: Own words {step}.")
        before, report = report, await desk.report()
        named = {name for each in edits for name in each["sections"]}
        dropped = [before.sources.get(e["number"]) for e in edits if e["op"] == "drop_source"]
        for number, section in enumerate(before.body, 1):
            cited = [p.source for s in section.sentences for p in before.cited_by(s)]
            if str(number) not in named and not any(source in dropped for source in cited):
                assert section in report.body
        standing = {sentence.id for section in report.body for sentence in section.sentences}
        for sentence in before.sentences:
            if sentence.verdict != "inferred" and sentence.rests_on:
                assert (sentence in report.sentences) == (standing >= {*sentence.rests_on})
        ids = [sentence.id for sentence in report.sentences]
        assert len(ids) == len(set(ids))
        assert not stale_sentences(report)
        assert all(section.blocks for section in report.sections)
        assert {key for s in report.sentences for key in s.passages} == set(report.passages)
        assert report.source_numbers.items() >= before.source_numbers.items()
    assert report.version > 4
    while (await desk.say("undo")).report:
        pass
    assert await desk.report() == first


async def test_a_question_beside_an_edit_is_answered_too(desk, first):
    desk.brain.will_route(edit("move", 3, number=1), text="How many decibels is the noise?")
    outcome = await desk.say("grants first please, and how loud is it again")
    assert headings(outcome.report)[0] == "Grants"
    assert "45 decibels" in outcome.message.partition("**Your question**")[2]
