"""An edit leaves alone what it was not asked about, and any edit can be taken back."""

from tests.fakes.brain import citing, edit, line, text_of
from tests.fakes.pages import TOPIC
from tests.flows.test_edits import edited, headings


async def test_an_edit_after_an_undo_is_a_new_version_and_undoes_to_where_it_began(desk, first):
    second = (await edited(desk, edit("retitle", 1, text="Money"))).report
    await desk.say("undo")
    await edited(desk, edit("retitle", 2, text="Sound"))
    third = await desk.report()
    assert (third.version, headings(third)) == (3, ["Costs", "Sound", "Grants"])
    await desk.say("undo")
    assert await desk.report() == first
    await desk.say("restore 2")
    assert await desk.report() == second


async def test_the_repair_of_an_added_sentence_cannot_reword_the_old_ones(desk, first):
    old = first.body[0].sentences
    repaired = "Servicing comes to 180 euros a year."
    desk.brain.on["Text"] = lambda call: text_of(line("Servicing is 190.", citing(call, "180")))
    desk.brain.on["Patch"] = lambda call: {
        "changes": [
            {"n": len(old)} | line("Prices are hard to foresee.", citing(call, "180")),
            {"n": len(old) + 1} | line(repaired, citing(call, "180")),
        ]
    }
    *kept, added = (await edited(desk, edit("expand", 1))).report.body[0].sentences
    assert (kept, added.text) == ([*old], repaired)


async def test_an_edit_and_its_undo_leave_the_report_of_another_thread_alone(desk, first):
    await desk.research(TOPIC, thread="other")
    other = (await desk.say("remove section 3", thread="other")).report
    assert (other.version, await desk.report()) == (2, first)
    await desk.say("remove section 1")
    await desk.say("undo")
    assert await desk.report("other") == other
