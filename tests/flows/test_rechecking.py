"""What was checked once must be checked again when the ground under it moves."""

from agent.report.markdown import render
from tests.fakes.brain import citing, edit, line, no_repair, reject, text_of
from tests.fakes.models import Fault
from tests.fakes.pages import TOPIC
from tests.flows.test_checking import TRUE
from tests.flows.test_edits import edited
from tests.flows.test_exact_edits import prefixed


async def overview(desk, write):
    desk.brain.headings = ["Overview"]
    desk.brain.on |= {"Text": write, "Patch": no_repair}
    return (await desk.research(TOPIC)).report


async def test_rows_are_checked_again_under_a_new_caption(desk):
    def table(caption):
        return lambda call: text_of(
            line(caption),
            line("Item | Euros"),
            line("Service | 180", citing(call, "180")),
            type="table",
        )

    await overview(desk, table("Prices"))
    desk.brain.on["Text"] = table("Prices in 1987")
    await edited(desk, edit("rewrite", 1))
    assert "1987" not in render(await desk.report())


async def test_check_again_keeps_every_word_and_knows_what_each_sentence_was_meant_as(desk):
    desk.brain.on["Verdicts"] = lambda call: Fault("invalid")
    before = await overview(
        desk,
        lambda call: text_of(
            line(TRUE, citing(call, "12,500")),
            line("Labour thus comes to 5,000 euros.", citing(call, "12,500")),
            line("The purchase matters most.", kind="view"),
            line("A pump bought for 100 and sold for 60 loses 40.", kind="example"),
            sums=["12500*40/100"],
        ),
    )
    del desk.brain.on["Verdicts"]
    desk.forget_calls()
    after = (await desk.say("check again")).report
    assert [s.text for s in after.sentences] == [s.text for s in before.sentences]
    verdicts = [s.verdict for s in after.body[0].sentences]
    assert verdicts == ["supported", "calculated", "inferred", "example"]
    assert {call.name for call in desk.models.calls} == {"Verdicts"}
    assert "unchecked" not in render(after)


async def test_judgements_go_with_the_source_that_they_were_drawn_from(desk):
    desk.brain.on["Finish"] = lambda call: {
        "title": "Pumps",
        "summary": [line(TRUE, citing(call, "On average")), line("It is dear.", kind="view")],
        "key_facts": [],
        "conclusion": [],
    }
    before = await overview(
        desk,
        lambda call: text_of(
            line(TRUE, citing(call, "12,500")),
            line("Grants cover up to 30% of the price.", citing(call, "30%")),
            line("So 12,500 euros is not the last word.", kind="view"),
        ),
    )
    assert "It is dear. †" in render(before)
    after = (await desk.say("drop source 1")).report
    assert [s.text for s in after.sentences] == ["Grants cover up to 30% of the price."]


async def test_a_summary_sentence_tied_to_new_words_passes_only_if_the_critic_says_so(desk, first):
    claim = first.part("summary").sentences[0].text
    desk.brain.on |= prefixed("Some doubt it:") | {"Patch": no_repair}
    desk.brain.on["Verdicts"] = lambda call: (
        reject(claim)(call) if len(desk.calls("Verdicts")) > 1 else desk.brain.usual(call)
    )
    report = (await edited(desk, edit("rewrite", 1))).report
    assert claim not in [sentence.text for sentence in report.sentences]
    assert claim in [removal.text for removal in report.removed]


async def test_an_old_sentence_is_checked_again_when_its_it_may_mean_something_new(desk):
    def about(opening):
        return lambda call: text_of(
            *(line(text, citing(call, "180")) for text in (opening, "It costs 180 euros."))
        )

    await overview(desk, about("A service takes an hour."))
    desk.brain.on |= {"Text": about("A buffer tank is optional."), "Verdicts": reject("It costs")}
    report = (await edited(desk, edit("rewrite", 1))).report
    assert [s.text for s in report.body[0].sentences] == ["A buffer tank is optional."]
