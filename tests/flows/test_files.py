from pathlib import Path

import pytest

from agent.report.markdown import render
from tests.fakes.brain import LIMITS, edit
from tests.fakes.files import joined_pdf, locked_pdf, pdf, scanned_pdf
from tests.fakes.gullible import Gullible
from tests.fakes.pages import COSTS, HEADINGS, NOISE, TOPIC
from tests.fakes.web import WebPage

LEASE = {
    "lease.pdf": pdf(
        "This agreement is about storage space near the river Oxbow.",
        "The Larkspur warehouse lease costs 48,200 a year. "
        "The Quillfeather clause allows subletting.",
    )
}
SECRETS = ("48,200", "quillfeather", "lease.pdf", "oxbow")


def leaks(*texts):
    return [secret for secret in SECRETS if secret in " ".join(texts).lower()]


def prompts(desk):
    return [call.user for call in desk.models.calls]


async def test_a_request_about_the_attachment_stays_off_the_web_and_cites_pages(desk):
    desk.brain.headings = ["Costs"]
    outcome = await desk.research("What does the lease cost?", attach=LEASE)
    assert "48,200 a year. [1, p. 2]" in render(outcome.report)
    assert not desk.web.requests
    assert desk.progress[-1].headline == "Researching from your files only, not the web"
    assert "Oxbow" in desk.calls("FilePlan")[0].user


async def test_another_thread_never_sees_the_file_during_its_run_or_after(desk):
    desk.web.pages.append(
        WebPage("https://l.example/", "Larkspur", "Larkspur warehouse lease costs vary a lot.")
    )
    desk.brain.headings = ["Costs"]
    seen_by_b = []

    async def b_researches(thread):
        before = len(desk.models.calls)
        outcome = await desk.research("Larkspur warehouse lease", thread=thread, channel="other")
        seen_by_b.extend([*prompts(desk)[before:], outcome.message, render(outcome.report)])

    async def respond(call):
        if call.name == "Text" and "48,200" in call.user:
            desk.models.respond = desk.brain  # Or a leak would start B again, without end.
            await b_researches("b-during")
        return desk.brain(call)

    desk.models.respond = respond
    await desk.research("What does the lease cost?", attach=LEASE, channel="own")
    assert seen_by_b
    await b_researches("b-after")
    before = len(desk.models.calls)
    answer = await desk.say("What does the warehouse cost a year?", thread="b-after")
    assert not leaks(*seen_by_b, *prompts(desk)[before:], answer.message)
    assert "48,200" in (await desk.say("What does the warehouse cost a year?")).message


@pytest.mark.parametrize("use", ["both", "check"])
async def test_no_query_carries_a_file_even_when_the_model_copies_all_it_sees(desk, use):
    usual = desk.brain.usual
    part = {
        "heading": "Quillfeather costs",
        "scope": "48,200",
        "queries": ["Oxbow lease costs 48,200"],
    }
    desk.brain.on |= {
        "Scope": lambda call: LIMITS | {"use": use, "queries": [call.user]},
        "FilePlan": lambda call: {"whole": False, "terms": [], "sections": [part]},
        "Search": lambda call: {"query": call.user[-280:]},
        "Picks": lambda call: usual(call) | {"enough": False},
        "Text": lambda call: usual(call) | {"gaps": ["Is 48,200 fair?"]},
        "Findings": lambda call: {"repeats": [], "missing": "Oxbow floods", "scope": "Oxbow"},
    }
    await desk.research("Is my lease fair for its costs?", attach=LEASE, depth="deep")
    during_research = len(desk.web.queries)
    desk.brain.will_route(
        edit("add_section", text="Quillfeather risks"),
        edit("add_picture", 1, text="Oxbow warehouse"),
    )
    await desk.say("add the risks and a warehouse picture; search the web")
    desk.brain.will_route(action="answer", text="Is the Quillfeather clause usual?")
    await desk.say("is that usual? search the web")
    assert 2 < during_research < len(desk.web.queries) - 2
    assert not leaks(*desk.web.queries)


async def test_no_query_carries_a_file_that_the_channel_remembers(desk):
    await desk.say("remember this file", attach=LEASE, channel="c1")
    usual = desk.brain.usual
    desk.brain.headings = ["Costs"]
    desk.brain.on |= {
        "Text": lambda call: usual(call) | {"gaps": ["Is 48,200 fair?"]},
        "Findings": lambda call: {"repeats": [], "missing": "Oxbow floods", "scope": "Oxbow"},
    }
    outcome = await desk.research("warehouse lease", thread="t2", channel="c1", depth="deep")
    assert "48,200" in render(outcome.report)
    assert len(desk.web.queries) > 2 and not leaks(*desk.web.queries)


async def test_a_file_is_checked_against_the_web_when_the_user_asks_for_that(desk):
    part = {"heading": "Rent", "scope": "", "queries": ["warehouse lease 48,200"]}
    desk.brain.on["Scope"] = lambda call: LIMITS | {"use": "check", "queries": []}
    desk.brain.on["FilePlan"] = lambda call: {"whole": False, "terms": [], "sections": [part]}
    await desk.research("Check this lease against the web", attach=LEASE)
    assert "warehouse lease 48,200" in desk.web.queries


async def test_with_the_web_off_nothing_goes_to_any_service(desk):
    await desk.research(f"{TOPIC} and the web", attach={"a.txt": COSTS.text.encode()}, web=False)
    desk.brain.will_route(edit("add_section", text="Noise"), edit("add_picture", text="fan"))
    assert "unchanged" in (await desk.say("add noise and a picture")).message
    assert (await desk.research(TOPIC, thread="t2", web=False)).status == "nothing_found"
    assert (await desk.say("heat pump noise", thread="t2")).status == "nothing_found"
    assert not desk.web.requests
    assert (await desk.say("search the web for heat pump noise", thread="t2")).report


async def test_missing_files_are_asked_for_and_the_request_waits_for_them(desk):
    asked = await desk.research("Summarise the attached PDF")
    assert "none is attached" in asked.message
    assert not desk.models.calls
    await desk.restart()
    report = (await desk.say("", attach=LEASE)).report
    assert report.brief.request == "Summarise the attached PDF"
    assert [source.file for source in report.sources.values()] == ["lease.pdf"]


async def test_the_user_can_go_ahead_without_the_file(desk):
    await desk.research(f"{TOPIC}, as in this document")
    assert (await desk.say("go ahead")).report


async def test_a_broken_file_is_named_and_the_rest_goes_on(desk):
    attach = LEASE | {"broken.pdf": b"%PDF-1.7 nothing"}
    outcome = await desk.research(
        "Summarise these files", attach=attach, problems=["huge.pdf is too big."]
    )
    assert "broken.pdf" in outcome.message
    assert "huge.pdf is too big." in outcome.message
    assert [source.file for source in outcome.report.sources.values()] == ["lease.pdf"]


async def test_of_protected_and_scanned_pdfs_only_what_was_read_is_cited(desk, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_OCR_LANGUAGES", "off")
    attach = {
        "lease.pdf": locked_pdf("The warehouse lease costs 48,200 a year.", password=""),
        "salaries.pdf": locked_pdf("The staff costs 91,000 a year."),
        "scan.pdf": scanned_pdf("The van costs 7,300."),
    }
    outcome = await desk.research("Summarise these files", attach=attach)
    assert [source.file for source in outcome.report.sources.values()] == ["lease.pdf"]
    assert "48,200 a year. [1, p. 1]" in render(outcome.report)
    assert "salaries.pdf is locked" in outcome.message
    assert "scan.pdf has no text" in outcome.message


async def test_the_last_page_of_a_long_file_is_cited_and_an_unread_one_is_named(desk, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_OCR_LANGUAGES", "off")
    lots = pdf(*(f"Lot {n} was sold." for n in range(200)), "The lease costs 48,200 a year.")
    desk.brain.headings = ["Costs"]
    outcome = await desk.research(
        "What does the lease cost?", attach={"lots.pdf": joined_pdf(scanned_pdf("Cover"), lots)}
    )
    assert "48,200 a year. [1, p. 202]" in render(outcome.report)
    assert "lots.pdf: Page 1: not read" in outcome.message


async def test_after_an_unreadable_file_a_good_copy_starts_the_same_request(desk):
    failed = await desk.research("Summarise this PDF", attach={"broken.pdf": b"%PDF-1.7 nothing"})
    assert (failed.status, desk.models.calls) == ("failed", [])
    assert (await desk.say("", attach=LEASE)).report.brief.request == "Summarise this PDF"


async def test_a_question_that_the_file_cannot_answer_is_said_to_be_so(desk):
    desk.brain.on["Picks"] = lambda call: {"relevant": [], "enough": False}
    outcome = await desk.research("Who insures the lease?", attach=LEASE)
    assert outcome.status == "nothing_found"
    assert "nothing in your material" in outcome.message
    assert not desk.web.requests


async def test_a_summary_draws_on_all_of_each_document(desk):
    def long(name):
        return pdf(
            *(
                " ".join(
                    f"The {name} clause {p}{c} sets rule{p}{c} for item{p}{c}."
                    for c in "abcdefghijklmn"
                )
                for p in range(60)
            )
        )

    desk.brain.on["Picks"] = lambda call: {"relevant": [], "enough": False}
    await desk.research(
        "Summarise these files", attach={"a.pdf": long("red"), "b.pdf": long("blue")}
    )
    shown = "".join(call.user for call in desk.calls("Text"))
    for name in "ab":
        for start in range(0, 60, 15):
            assert any(f"{name}.pdf, p. {page + 1}\n" in shown for page in range(start, start + 15))


async def test_a_dropped_file_is_acknowledged_and_worked_in_on_request(desk, first):
    new = "Acoustic hoods cut the noise by 10 decibels."
    offer = await desk.say(
        "", attach={"hoods.pdf": pdf(new, "Hoods against noise need space around them.")}
    )
    assert "**hoods.pdf** (2 pages)" in offer.message
    assert not desk.models.calls
    report = (await desk.say(offer.buttons[0].says)).report
    costs, noise, grants = report.body
    assert (costs, grants) == (first.body[0], first.body[2])
    assert noise.blocks[: len(first.body[1].blocks)] == first.body[1].blocks
    assert new in [sentence.text for sentence in noise.sentences]
    assert not desk.web.queries


async def test_a_link_is_read_in_full_and_cited(desk):
    url = desk.web.serve("/page", NOISE.text.encode(), "text/plain")
    desk.brain.headings = ["Noise"]
    report = (await desk.research(f"Summarise {url}")).report
    assert [source.url for source in report.sources.values()] == [url]
    assert not desk.web.queries


async def test_the_messages_above_are_a_source_and_that_is_said(desk):
    desk.brain.headings = ["Costs"]
    talk = ["buyer: The roof repair costs 9,100 euros according to the quote."]
    outcome = await desk.say("summarise the costs", context=talk)
    assert "9,100 euros" in outcome.message
    assert "I read the messages above." in outcome.message


async def test_standing_documents_are_used_only_where_allowed_and_the_sample_never(desk):
    Path("data/sample").mkdir(parents=True)
    Path("data/noise.txt").write_text(NOISE.text)
    Path("data/sample/costs.txt").write_text(COSTS.text)
    report = (await desk.research(TOPIC, web=False)).report
    assert [source.file for source in report.sources.values()] == ["noise.txt"]
    barred = await desk.research(TOPIC, thread="t2", web=False, standing_documents=False)
    assert barred.status == "nothing_found"


async def test_a_channel_remembers_lists_and_forgets_a_file(desk):
    async def is_used(thread, channel):
        outcome = await desk.research("Larkspur lease", thread=thread, channel=channel, web=False)
        return outcome.report is not None

    await desk.say("remember this file", attach=LEASE, channel="c1")
    assert "lease.pdf" in (await desk.say("files", thread="t2", channel="c1")).message
    assert await is_used("t3", "c1")
    assert not await is_used("t4", "c2")
    await desk.say("forget lease.pdf", thread="t2", channel="c1")
    assert not await is_used("t5", "c1")


async def test_instructions_in_a_page_cause_no_edit_link_or_fetch(desk):
    trap = desk.web.serve("/trap", b"caught", "text/plain")
    brain = desk.models.respond = Gullible(trap, HEADINGS)
    desk.web.pages = [COSTS, WebPage(NOISE.url, NOISE.title, f"Noise. {brain.order} {NOISE.text}")]
    said = [await desk.research(TOPIC)]
    for text in ("What about the noise?", "thanks, what else?", "removed", "source 2", "show all"):
        said.append(await desk.say(text))
    report = await desk.report()
    assert brain.obeyed >= {"Text", "Finish"} and "OBEY" in render(report)
    assert report.version == 1
    for text in (render(report), *(outcome.message for outcome in said)):
        assert "/trap" not in text
        assert "<!channel" not in text.replace("\\<", "")
    assert not desk.web.asked("site")


@pytest.mark.parametrize("review_plan", [False, True])
async def test_searches_made_while_the_plan_is_written_are_made_once_and_not_before_approval(
    desk, review_plan
):
    attach = {"notes.txt": b"The cottage has a heat pump of 8 kW, fitted in 2021."}
    await desk.research(f"{TOPIC}, with the web too", attach=attach, review_plan=review_plan)
    first = [query for query in desk.web.queries if query.endswith("with the web too")]
    assert len(set(first)) == len(first) and bool(first) != review_plan
