import pytest

from agent.report.markdown import render
from agent.report.view import as_json
from tests.fakes.brain import citing, grounds, line, no_repair, reject, text_of
from tests.fakes.models import Fault, in_turn
from tests.fakes.pages import COSTS, GRANTS, NOISE, TOPIC
from tests.fakes.web import WebPage

TRUE = "On average, a heat pump for a family house costs 12,500 euros."


@pytest.fixture
def written(desk):
    """Research in which the writer gives these lines, beside one true sentence."""

    async def research(*lines, blocks=(), **more):
        desk.web.pages = [COSTS]
        desk.brain.headings = ["Costs"]
        reply = text_of(line(TRUE, 1), *lines, **more)
        desk.brain.on["Text"] = lambda call: reply | {"blocks": [*reply["blocks"], *blocks]}
        desk.brain.on.setdefault("Patch", no_repair)
        return (await desk.research(TOPIC)).report

    return research


def verdicts(report):
    return {sentence.text: sentence.verdict for sentence in report.body[0].sentences}


async def test_each_kind_of_sentence_gets_its_verdict_and_is_shown_for_what_it_is(written):
    report = await written(
        line("Money comes first.", kind="framing"),
        line("A yearly service costs 180 euros and takes an hour.", 1),
        line("Labour thus comes to 5,000 euros.", 1),
        line("The purchase matters more than the upkeep.", kind="view"),
        line("A pump bought for 100 and sold for 60 loses 100 - 60 = 40.", kind="example"),
        sums=["12500*40/100"],
    )
    assert [*verdicts(report).values()] == [
        *("supported", "framing", "quoted", "calculated", "inferred", "example")
    ]
    view = report.body[0].sentences[4]
    assert report.body[0].sentences[0].id in view.rests_on
    text = render(report)
    assert "more than the upkeep. †" in text
    assert "*Example:* A pump bought" in text
    assert "= 5,000" in text.partition("## Calculations")[2]


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (line("A service costs 190 euros.", 1), "190"),
        (line("Prices fell between 2022 and 2025.", 1), "2022"),
        (line('Owners said it "paid back after nine years".', 1), "paid back"),
        (line("Pumps last for decades.", 9), "cites no passage"),
        (line("Pumps last for decades.", 0), "cites no passage"),
        (line("Pumps last for decades."), "cites no passage"),
        (line("Details are at https://new.example/a.", 1), "link"),
        (line("Read on at https://new.example/a.", kind="framing"), "link"),
        (line("Sales reached 7 million.", kind="framing"), "figure"),
        (line("The market is led by Vantorix.", kind="framing"), "Vantorix"),
        (line("So a pump saves 900 euros.", kind="view"), "900"),
        (line("So the best maker is Vantorix.", kind="view"), "Vantorix"),
        (line("In Norway, 60% of homes have one.", kind="example"), "Norway"),
        (line("Say you pay 2 × 3 = 7 euros.", kind="example"), "2 × 3"),
    ],
)
async def test_code_removes_what_a_critic_that_approves_everything_lets_through(
    written, bad, reason
):
    report = await written(bad)
    assert verdicts(report) == {TRUE: "supported"}
    (removal,) = report.removed
    assert reason in removal.reason
    assert "1 removed" in render(report)


async def test_a_view_cannot_repeat_the_figure_of_a_sentence_that_failed(written):
    report = await written(line("It costs 99,000.", 1), line("So 99,000 is a lot.", kind="view"))
    assert verdicts(report) == {TRUE: "supported"}


async def test_a_formula_is_checked_for_its_digits(written):
    lines = [line(r"c = 180 \cdot y^2", 1), line("c = 7y", 1)]
    report = await written(blocks=[{"type": "formula", "lines": lines}])
    assert [removal.text for removal in report.removed] == ["c = 7y"]


async def test_a_rejected_sentence_is_repaired_once_and_only_its_section_is_touched(desk):
    usual = desk.brain.usual
    desk.brain.on["Text"] = lambda call: (
        text_of(line(TRUE, 1), line("Servicing is free.", 1))
        if "part: Costs" in call.user
        else usual(call)
    )
    desk.brain.on["Verdicts"] = reject("free")
    desk.brain.on["Patch"] = lambda call: {
        "changes": [{"n": 2} | line("Servicing is 180 euros a year.", 1)],
        "sums": [],
    }
    report = (await desk.research(TOPIC)).report
    assert verdicts(report) == {TRUE: "supported", "Servicing is 180 euros a year.": "supported"}
    assert (len(desk.calls("Text")), len(desk.calls("Patch")), report.removed) == (3, 1, ())


async def test_a_failed_repair_is_removed_and_a_spoilt_neighbour_is_put_back(desk, written):
    desk.brain.on["Verdicts"] = reject("free")
    desk.brain.on["Patch"] = lambda call: {
        "changes": [
            {"n": 1} | line("It costs 99 euros.", 1),
            {"n": 2} | line("It is still free.", 1),
        ],
        "sums": [],
    }
    report = await written(line("Servicing is free.", 1))
    assert verdicts(report) == {TRUE: "supported"}
    assert len(desk.calls("Patch")) == 1
    assert "~~Servicing is free.~~ Why: not stated" in (await desk.say("removed")).message


@pytest.mark.parametrize("answer", [Fault("invalid"), {"faults": [], "sound": []}])
async def test_without_a_verdict_sentences_are_unchecked_until_checked_again(desk, written, answer):
    desk.brain.on["Verdicts"] = lambda call: answer
    report = await written(line("A service costs 190 euros.", 1))
    assert {sentence.verdict for sentence in report.sentences} == {"unchecked"}
    assert "190" not in render(report)
    assert f"{TRUE} (unchecked)" in render(report)
    assert "The critic gave no verdict" in render(report)
    del desk.brain.on["Verdicts"]
    report = (await desk.say("check again")).report
    assert {sentence.verdict for sentence in report.sentences} == {"supported"}


async def test_a_sentence_that_the_critic_both_passes_and_faults_has_failed(desk, written):
    desk.brain.on["Verdicts"] = lambda call: (
        desk.brain.usual(call) | {"faults": reject("free")(call)["faults"]}
    )
    assert verdicts(await written(line("Servicing is free.", 1))) == {TRUE: "supported"}


async def test_a_repair_that_gets_no_verdict_is_removed(desk, written):
    desk.brain.on["Verdicts"] = in_turn(
        {"faults": [{"n": 2, "why": "not stated"}], "sound": [1]}, Fault("invalid")
    )
    desk.brain.on["Patch"] = lambda call: {"changes": [{"n": 2} | line("It is still free.", 1)]}
    report = await written(line("Servicing is free.", 1))
    assert verdicts(report) == {TRUE: "supported"}
    assert [removal.text for removal in report.removed] == ["Servicing is free."]


async def test_a_summary_of_unchecked_sentences_is_unchecked_and_does_not_head_the_thread(desk):
    desk.brain.headings = ["Costs"]
    desk.brain.on["Verdicts"] = lambda call: (
        desk.brain.usual(call) if desk.calls("Finish") else Fault("invalid")
    )
    outcome = await desk.research(TOPIC)
    summary = outcome.report.part("summary").sentences
    assert {sentence.verdict for sentence in summary} == {"unchecked"}
    assert f"{summary[0].text} (unchecked)" in outcome.message
    assert summary[0].text not in outcome.opening


async def test_table_rows_are_checked_with_their_headings(desk, written):
    rows = [
        line("Prices"),
        line("Item | Euros"),
        line("Service | 180", 1),
        line("Radiators | 4,000", 1),
    ]
    report = await written(blocks=[{"type": "table", "lines": rows}])
    assert "| Item | Euros |\n| --- | --- |\n| Service | 180 [1] |\n\n" in render(report)
    assert "Prices. Item: Service; Euros: 180" in desk.calls("Verdicts")[0].user
    cells = as_json(report)["sections"][0]["sentences"][1:]
    assert [(cell["text"], cell["verdict"]) for cell in cells] == [
        ("Service", "supported"),
        ("180", "supported"),
    ]


async def test_the_summary_and_the_title_are_checked_too(desk, written):
    desk.brain.on["Finish"] = lambda call: {
        "title": "Pumps from 500 euros",
        "summary": [line("Expect about 12,500 euros.", 1), line("Some pay 7,000 euros.", 1)],
        "key_facts": [],
        "conclusion": [],
    }
    report = await written()
    (summary,) = report.part("summary").sentences
    (basis,) = report.body[0].sentences
    assert (summary.text, summary.rests_on) == ("Expect about 12,500 euros.", (basis.id,))
    assert summary.passages == basis.passages
    assert report.title == "Heat pumps in old houses"


async def test_an_answer_is_checked_too(desk, first):
    desk.brain.on["Text"] = lambda call: text_of(line("It is 75 decibels.", *grounds(call)))
    desk.brain.on["Patch"] = no_repair
    outcome = await desk.say("How much noise is there?")
    assert outcome.status == "nothing_found"
    assert "75" not in outcome.message


async def test_the_source_list_is_built_by_code_whatever_the_model_cites(desk):
    def write(call):
        return text_of(
            line("Grants cover up to 30% of the price [1].", citing(call, "30%")),
            line(f"{TRUE} [3]", citing(call, "12,500")),
            line("Pumps are popular.", 9),
            line("References: Pump News, https://new.example/list", kind="framing"),
        )

    desk.brain.headings = ["Overview"]
    desk.brain.on |= {"Text": write, "Patch": no_repair}
    report = (await desk.research(TOPIC)).report
    text = render(report)
    assert {n: source.url for n, source in report.sources.items()} == {1: GRANTS.url, 2: COSTS.url}
    assert f"30% of the price. [1] {TRUE} [2]" in text
    assert not [word for word in ("popular", "new.example", NOISE.url) if word in text]


async def test_the_critic_sees_only_the_cited_passages(desk):
    desk.brain.headings = ["Overview"]
    desk.brain.on["Text"] = lambda call: text_of(line(TRUE, citing(call, "12,500")))
    await desk.research(TOPIC)
    assert len(grounds(desk.calls("Text")[0])) == 3
    assert len(grounds(desk.calls("Verdicts")[0])) == 1


async def test_a_transition_may_count_the_items_that_follow_it(written):
    items = [line("Labour is about 40% of the bill.", 1), line("A service costs 180 euros.", 1)]
    report = await written(
        line("There are two sums to know.", kind="framing"),
        blocks=[{"type": "list", "lines": items}],
    )
    assert not report.removed


async def test_a_sources_own_reference_marks_are_not_shown_as_passage_numbers(desk):
    desk.web.pages = [WebPage(COSTS.url, COSTS.title, f"[2] Costs vary.[3][4] {COSTS.text}")]
    await desk.research(TOPIC)
    assert "Costs vary. A heat pump" in desk.calls("Text")[0].user
    assert "[2]" not in desk.calls("Text")[0].user
