import asyncio
import json
import re
from dataclasses import replace

import pytest

from agent.budgets import EFFORTS
from agent.report.markdown import render
from agent.store import turns
from agent.usage import Budget
from tests.fakes.brain import field, line, text_of
from tests.fakes.desk import open_desk
from tests.fakes.models import Fault
from tests.fakes.pages import COSTS, HEADINGS, NOISE, TOPIC
from tests.fakes.web import WebPage


def headings(report):
    return [section.heading for section in report.body]


async def test_a_report_has_its_parts_and_every_sentence_leads_to_its_passage(desk):
    outcome = await desk.research(TOPIC)
    report = outcome.report
    assert outcome.status == "done"
    assert [s.heading for s in report.sections] == [
        "In short",
        "Key facts",
        *HEADINGS,
        "Conclusion",
    ]
    for sentence in report.sentences:
        assert any(sentence.text in passage.text for passage in report.cited_by(sentence))
    assert len(report.sources) == 3
    assert "independent source" not in outcome.message
    assert outcome.usage.calls == len(desk.models.calls)
    assert outcome.usage.searches == len(desk.web.queries)
    assert f"{outcome.usage.tokens:,} tokens" in outcome.message
    assert [upload.file.name for upload in outcome.uploads] == ["heat-pumps-in-old-houses-v1.md"]


async def test_a_slow_subtopic_holds_up_no_other(desk):
    others_checked = asyncio.Event()

    async def respond(call):
        if call.name == "Picks" and field(call, "Need").startswith("Costs"):
            await others_checked.wait()
        if call.name == "Verdicts":
            others_checked.set()
        return desk.brain(call)

    desk.models.respond = respond
    assert headings((await asyncio.wait_for(desk.research(TOPIC), 60)).report) == HEADINGS


async def test_progress_shows_the_plan_and_where_the_evidence_comes_from(desk):
    await desk.research(TOPIC)
    last = desk.progress[-1]
    assert last.headline == "Researching from the web"
    assert [(step.label, step.state) for step in last.steps[:3]] == [(h, "done") for h in HEADINGS]


async def test_with_no_results_nothing_is_written(desk):
    desk.web.pages = []
    desk.brain.on["Text"] = lambda call: text_of(line("See https://a.example for the rules.", 1))
    outcome = await desk.research("pension rules of the Vellmark ferry guild")
    assert (outcome.status, outcome.report) == ("nothing_found", None)
    assert "found nothing" in outcome.message
    assert "http" not in outcome.message
    assert not desk.calls("Text")


async def test_a_failed_search_is_not_called_nothing_found_and_can_be_tried_again(desk):
    desk.web.fail_with = 500
    outcome = await desk.research(TOPIC)
    assert (outcome.status, outcome.report) == ("failed", None)
    assert "search failed" in outcome.message
    assert "found nothing" not in outcome.message
    desk.web.fail_with = None
    assert (await desk.say("try again")).report.brief.request == TOPIC


async def test_with_the_search_down_the_files_are_used_and_that_is_said(desk):
    desk.web.fail_with = 503
    outcome = await desk.research(
        f"{TOPIC}, also from the web", attach={"a.txt": COSTS.text.encode()}
    )
    assert [source.file for source in outcome.report.sources.values()] == ["a.txt"]
    assert "Tavily" in outcome.message


async def test_a_long_topic_reaches_planner_and_writer_whole_and_every_query_fits(desk):
    topic = (f"{TOPIC}, and insulating a stone cottage " * 13).strip()
    assert len(topic) > 700
    outcome = await desk.research(topic)
    assert outcome.status == "done"
    assert max(map(len, desk.web.queries)) <= 400
    assert {call.name for call in desk.models.calls if topic in call.user} >= {"WebPlan", "Text"}
    assert all(topic in call.user for call in desk.calls("Text"))


@pytest.mark.parametrize("plan", [{}, {"language": "en", "sections": []}])
async def test_an_empty_plan_leads_to_research_on_the_topic_itself(desk, plan):
    desk.brain.on["WebPlan"] = lambda call: plan
    outcome = await desk.research(TOPIC)
    assert 1 < len(desk.calls("WebPlan")) <= 3
    assert desk.web.queries[0] == TOPIC
    assert outcome.report.body[0].sentences


async def test_a_model_that_thinks_aloud_and_fences_its_json_gives_a_clean_report(desk):
    def thinking_aloud(call):
        reply = json.dumps(desk.brain(call))
        return f'<think>perhaps {{"a": 1}}</think>Sure, here it is:\n```json\n{reply}\n```'

    desk.models.respond = thinking_aloud
    outcome = await desk.research(TOPIC, depth="quick")
    assert (outcome.status, headings(outcome.report)) == ("done", ["Costs", "Noise"])
    assert {sentence.verdict for sentence in outcome.report.sentences} == {"quoted", "supported"}
    for text in (outcome.message, render(outcome.report), *desk.web.queries):
        assert not re.search("think|perhaps|Sure|```", text)


async def test_a_grader_and_a_critic_that_always_want_more_are_bounded(desk):
    usual = desk.brain.usual
    desk.brain.on["Picks"] = lambda call: usual(call) | {"enough": False}
    desk.brain.on["Findings"] = lambda call: {
        "repeats": [],
        "missing": f"Zoning {len(desk.calls('Findings'))}",
        "scope": "more",
    }
    outcome = await desk.research(TOPIC)
    assert headings(outcome.report)[:3] == HEADINGS
    assert "The evidence was thin on: Costs; Noise; Grants" in outcome.message
    assert len(desk.calls("Findings")) <= 2
    assert len(desk.web.queries) <= 8
    assert len(desk.calls("Search")) <= 5  # One new query a section, and a first for the added one.


async def test_too_little_evidence_leads_to_a_better_query(desk):
    desk.brain.headings = ["Xylophones"]
    desk.brain.on["Search"] = lambda call: {"query": "decibels"}
    desk.brain.on["Picks"] = lambda call: {"relevant": [1], "enough": True}
    outcome = await desk.research("quux")
    assert desk.web.queries == ["Xylophones quux", "decibels"]
    assert [source.url for source in outcome.report.sources.values()] == [NOISE.url]
    assert "only 1 independent source" in outcome.message


async def test_the_final_critic_adds_one_missing_subtopic(desk):
    desk.brain.headings = ["Costs", "Noise"]
    desk.brain.on["Findings"] = lambda call: {"repeats": [], "missing": "Grants", "scope": "grants"}
    assert headings((await desk.research(TOPIC, words=700)).report) == HEADINGS


async def test_a_paragraph_offered_for_two_sections_appears_once(desk):
    desk.web.pages = [COSTS]
    desk.brain.headings = ["Price", "Cost of ownership"]
    desk.brain.on["Text"] = lambda call: text_of(
        line("A heat pump for a family house costs 12,500 euros on average.", 1),
        line("Labour makes up about 40% of the bill.", 1),
    )
    report = (await desk.research("heat pump price")).report
    assert headings(report) == ["Price"]
    assert len(report.body[0].sentences) == 2
    assert render(report).count(COSTS.url) == 1


async def test_copies_of_one_text_count_as_one_source(desk):
    desk.web.pages = [WebPage(f"https://{n}.example/a", f"Copy {n}", COSTS.text) for n in "abc"]
    desk.brain.headings = ["Costs"]
    assert "only 1 independent source" in (await desk.research(TOPIC)).message


async def test_a_failed_section_costs_only_itself(desk):
    usual = desk.brain.usual
    desk.brain.on["Text"] = lambda call: "" if "Your part: Noise" in call.user else usual(call)
    outcome = await desk.research(TOPIC)
    assert (outcome.status, headings(outcome.report)) == ("partial", ["Costs", "Grants"])
    assert "Not written: Noise" in outcome.message


async def test_a_failing_model_offers_quotes_and_never_substitutes_them(desk):
    desk.models.respond = lambda call: Fault("bad_key")
    outcome = await desk.research(TOPIC)
    assert (outcome.status, outcome.report) == ("failed", None)
    assert "OPENAI_API_KEY" in outcome.message.replace("\\", "")
    desk.forget_calls()
    quoted = await desk.say(outcome.buttons[-1].says)
    assert {sentence.verdict for sentence in quoted.report.sentences} == {"quoted"}
    assert not desk.models.calls


async def test_a_spent_budget_delivers_what_there_is_as_partial(desk, monkeypatch):
    small = Budget(tokens=3000, searches=9, seconds=600)
    monkeypatch.setitem(EFFORTS, "quick", replace(EFFORTS["quick"], budget=small))
    spent = asyncio.Event()

    async def respond(call):
        if call.name == "Picks" and field(call, "Need").startswith("Noise"):
            await spent.wait()
        if call.name == "Verdicts":
            spent.set()
        return desk.brain(call) | ({"gaps": ["x" * 2000]} if call.name == "Text" else {})

    desk.models.respond = respond
    outcome = await desk.research(TOPIC, depth="quick")
    assert (outcome.status, headings(outcome.report)) == ("partial", ["Costs"])
    assert "budget ran out" in outcome.message
    assert {sentence.verdict for sentence in outcome.report.sentences} == {"quoted"}


async def test_deep_research_follows_up_its_gaps(desk):
    gap = "Is a permit needed?"
    permits = "A permit is needed only on listed buildings. The permit takes six weeks to arrive."
    desk.web.pages.append(WebPage("https://permits.example/", "Permits", permits))
    usual = desk.brain.usual
    desk.brain.on["Search"] = lambda call: {"query": field(call, "Need")}
    desk.brain.on["Text"] = lambda call: (
        usual(call) | {"gaps": [gap] * ("Your part: Noise" in call.user and gap not in call.user)}
    )
    report = (await desk.research(TOPIC, depth="deep")).report
    assert gap in desk.web.queries
    assert "A permit is needed only on listed buildings." in [
        s.text for s in report.body[1].sentences
    ]
    assert report.part("open_questions") is None


async def test_what_could_not_be_found_is_listed_as_an_open_question(desk):
    usual = desk.brain.usual
    desk.brain.on["Text"] = lambda call: usual(call) | {"gaps": ["Is a permit needed?"]}
    questions = (await desk.research(TOPIC)).report.part("open_questions")
    assert [sentence.text for sentence in questions.sentences] == ["Is a permit needed?"]


def plenty(heading):
    words = [f"{heading.lower()}{a}{b}" for a in "bcdfghjklm" for b in "bcdfghjklmnpqrstvwz" * 8]
    sentences = [
        f"{heading} of kind {n} go with {' '.join(words[n * 7 : n * 7 + 7])}x{n}."
        for n in range(150)
    ]
    return WebPage(f"https://{heading.lower()}.example/", heading, " ".join(sentences))


@pytest.mark.parametrize(("words", "zeal"), [(150, 1), (900, 1.6), (900, 0.6), (2000, 1)])
async def test_the_length_asked_for_is_met_even_by_a_writer_who_misses_it(desk, words, zeal):
    desk.web.pages = [*map(plenty, HEADINGS)]

    def write(call):
        if "Give only the new blocks" in call.user:
            return desk.brain.usual(call)
        user = re.sub(
            r"about (\d+) words", lambda m: f"about {int(int(m[1]) * zeal)} words", call.user
        )
        return desk.brain.usual(replace(call, user=user))

    desk.brain.on["Text"] = write
    outcome = await desk.research(f"kinds of things, in {words} words")
    assert outcome.report.words == pytest.approx(words, rel=0.15)
    assert "did not pad" not in outcome.message


async def test_thin_evidence_gives_a_shorter_report_and_says_so(desk):
    outcome = await desk.research(TOPIC, words=5000)
    assert outcome.report.words < 1000
    assert "You asked for 5,000 words" in outcome.message


async def test_a_narrow_question_gets_a_short_answer_posted_whole(desk):
    desk.brain.headings = ["Noise"]
    outcome = await desk.research("How loud is a heat pump?")
    assert [section.role for section in outcome.report.sections] == ["summary", "body"]
    assert all(sentence.text in outcome.message for sentence in outcome.report.sentences)


@pytest.mark.parametrize("author", ["desk", "keyless"])
async def test_a_japanese_request_is_answered_and_edited_in_japanese(db, monkeypatch, author):
    kanji = [chr(0x4E00 + n) for n in range(9000)]
    text = "".join(
        f"屋上緑化の維持費は{''.join(kanji[n * 13 : n * 13 + 13])}によって変わる。"
        for n in range(690)
    )
    assert len(text) > 20_000
    pages = [WebPage("https://jp.example/", "屋上緑化", text), COSTS, NOISE]
    async with open_desk(db, monkeypatch.setenv, pages, model=author == "desk") as desk:
        desk.brain.headings = ["維持費"]
        report = (await desk.research("屋上緑化の維持費", words=400)).report
        assert max(len(passage.text) for passage in report.passages.values()) < 600
        assert "## 要約" in render(report)
        assert "## 出典" in render(report)
        shorter = (await desk.say("もっと短く")).report
        assert shorter.words < report.words
        for each in (report, shorter):
            assert [source.url for source in each.sources.values()] == ["https://jp.example/"]
            assert not each.title.isascii()
            assert not any(sentence.text.isascii() for sentence in each.sentences)
            assert not any(section.heading.isascii() for section in each.sections)
        asked = {"in Japanese" in call.user for call in desk.calls("Text") + desk.calls("Finish")}
        assert asked == ({True} if author == "desk" else set())


async def test_prompts_shrink_to_fit_a_small_context(db, monkeypatch):
    async with open_desk(db, monkeypatch.setenv, map(plenty, HEADINGS), context=4096) as desk:
        desk.brain.headings = HEADINGS
        outcome = await desk.research("kinds of things", words=1300)
        assert (outcome.status, headings(outcome.report)) == ("done", HEADINGS)
        assert "unchecked" not in {sentence.verdict for sentence in outcome.report.sentences}
        assert desk.models.refused


async def test_sites_are_restricted_only_as_the_request_says(desk):
    usual = desk.brain.usual
    desk.brain.on["WebPlan"] = lambda call: (
        usual(call)
        | {
            "sites": ["invented.example"],
            "not_sites": ["noise.example"],
        }
    )
    report = (await desk.research(f"{TOPIC}, aber nichts von noise.example")).report
    assert (report.brief.sites, report.brief.excluded_sites) == ((), ("noise.example",))
    assert NOISE.url not in [source.url for source in report.sources.values()]


async def test_a_plan_can_be_changed_and_approved_across_restarts(desk):
    proposed = await desk.research(TOPIC, review_plan=True)
    assert "2. **Noise**" in proposed.message
    assert [call.name for call in desk.models.calls] == ["WebPlan"]
    await desk.restart()
    desk.brain.headings = ["Costs", "Grants"]
    assert "Noise" not in (await desk.say("leave out the racket")).message
    assert "Wish: leave out the racket" in desk.calls("WebPlan")[-1].user
    assert "Change it" in (await desk.say("help")).message
    assert not desk.web.queries
    await desk.restart()
    assert headings((await desk.say("go ahead")).report) == ["Costs", "Grants"]
    assert len(desk.calls("WebPlan")) == 2


async def test_a_turn_that_was_cut_off_repeats_only_the_call_in_flight(desk):
    cut = asyncio.Event()

    async def hang_on_the_summary_check(call):
        if call.name == "Verdicts" and desk.calls("Finish"):
            cut.set()
            await asyncio.Event().wait()
        return desk.brain(call)

    desk.models.respond = hang_on_the_summary_check
    request = await desk.request(TOPIC, command="research", depth="quick")
    running = asyncio.create_task(desk.run(request))
    await asyncio.wait_for(cut.wait(), 60)
    running.cancel()
    await asyncio.gather(running, return_exceptions=True)
    desk.models.respond = desk.brain
    desk.forget_calls()
    await desk.restart()
    assert (await desk.run(request)).report.part("summary")
    assert ([call.name for call in desk.models.calls], desk.web.queries) == (["Verdicts"], [])


async def test_an_empty_topic_gets_a_question(desk):
    outcome = await desk.research("  ")
    assert (outcome.status, desk.models.calls) == ("failed", [])
    assert "What should I research?" in outcome.message


async def test_with_no_key_the_report_is_quoted_and_says_so(keyless):
    outcome = await keyless.research("What does a heat pump cost, and how much noise does it make?")
    report = outcome.report
    assert headings(report) == ["What does a heat pump cost?", "How much noise does it make?"]
    assert "12,500 euros" in report.body[0].sentences[0].text
    assert "45 decibels" in report.body[1].sentences[0].text
    for sentence in report.sentences:
        assert sentence.verdict == "quoted"
        assert sentence.text in report.cited_by(sentence)[0].text
    assert "quoted word for word from the sources" in outcome.message


async def test_with_no_key_pages_on_another_subject_are_not_quoted(keyless):
    outcome = await keyless.research("pension costs of the Vellmark ferry guild")
    assert keyless.web.queries
    assert outcome.status == "nothing_found"


async def test_an_edit_in_a_thread_without_a_report_is_not_researched_as_a_topic(desk):
    outcome = await desk.say("shorten section 1")
    assert "no report in this thread" in outcome.message
    assert not desk.models.calls and not desk.web.queries


@pytest.mark.parametrize("all_but_stored", [False, True])
async def test_a_request_stopped_before_its_start_or_at_its_very_end_can_be_tried_again(
    desk, all_but_stored
):
    request = await desk.request(TOPIC, command="research")
    if all_but_stored:
        await desk.agent.run(request, desk.progress.append)
    await turns.stop(desk.db, request.but(id="stop", text="stop"), lambda *_: "Stopped.")
    assert (await desk.say("try again")).report.brief.request == TOPIC
