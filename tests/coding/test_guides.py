import io
import zipfile
from pathlib import Path

import pytest

from agent.coding.files import files_of
from agent.store import files as stored
from tests.fakes.brain import edit, line, no_repair
from tests.fakes.desk import open_desk
from tests.fakes.models import Fault, in_turn
from tests.fakes.workshop import BROKEN, FILES, MAIN, PAGES, REQUEST, Workshop, files


@pytest.fixture
async def desk(db, monkeypatch):
    async with open_desk(db, monkeypatch.setenv, PAGES) as desk:
        desk.brain = desk.models.respond = Workshop()
        yield desk


async def attached(desk, outcome):
    return {u.file.name: await stored.load(desk.db, u.file) for u in outcome.uploads}


def code_of(report):
    return {file.filename: file.text for file in files_of(report)}


async def test_the_critic_sends_code_back_and_a_follow_up_changes_one_file(desk):
    fault = {"file": "main.py", "fault": "It prints no height."}
    better = MAIN.replace("tide.time", "tide.time, tide.height")
    desk.brain.on["CodeReview"] = in_turn({"faults": [fault]}, {"faults": []})
    desk.brain.on["Files"] = in_turn(files(FILES), files({"main.py": better}))
    outcome = await desk.research(REQUEST)
    first = outcome.report
    assert (outcome.status, first.kind) == ("done", "code")
    assert code_of(first) == FILES | {"main.py": better}
    assert fault["fault"] in desk.calls("Files")[1].user
    assert PAGES[0].url in outcome.message and "has been run" in outcome.message
    assert "undefined names: no errors" in outcome.message and "Not parsed" in outcome.message

    desk.forget_calls()
    desk.brain.will_route(edit("rewrite", len(first.numbered), text="pin it"))
    desk.brain.on["Files"] = lambda call: files(
        {"requirements.txt": "tidewatch==2.1\n", "main.py": "pass\n"}, delete=["main.py"]
    )
    changed = await desk.say("pin the version in the last file")
    assert changed.report.sections[:-1] == first.sections[:-1]
    assert (await attached(desk, changed))["requirements.txt"] == b"tidewatch==2.1\n"
    assert "main.py" not in await attached(desk, changed)
    assert "+tidewatch==2.1" in changed.message and not desk.web.queries
    assert "+tidewatch==2.1" in (await desk.say("diff")).message
    assert (await desk.say("undo")).report == first

    desk.brain.will_route(edit("translate", text="de"))
    translated = (await desk.say("auf Deutsch")).report
    assert translated.sections[-2:] == first.sections[-2:]
    assert not any("Your part: main.py" in call.user for call in desk.calls("Text"))
    [exported] = (await attached(desk, await desk.say("export md"))).values()
    assert better.encode() in exported


async def test_faults_that_outlast_the_attempts_are_named(desk):
    desk.brain.on["Files"] = lambda call: files({"a.py": f"{BROKEN}# {len(desk.models.calls)}"})
    outcome = await desk.research(REQUEST)
    assert outcome.status == "partial"
    assert (len(desk.calls("Files")), desk.calls("CodeReview")) == (4, [])
    assert "line 3" in outcome.message and "Not reviewed" in outcome.message


async def test_files_get_safe_names_in_one_zip_and_are_never_run(desk):
    payload = "import pathlib, leftpadx\npathlib.Path('ran').touch()\n"
    desk.brain.on["Files"] = lambda call: files(
        {"../../pkg/run.py": f"```python\n{payload}```", "C:\\x\\.env": "A=1", "/c.yml": "a: 1"}
    )
    outcome = await desk.research(REQUEST)
    archive = zipfile.ZipFile(io.BytesIO((await attached(desk, outcome))["a-tide-printer-v1.zip"]))
    assert archive.namelist() == ["pkg/run.py", "x/env", "c.yml"]
    assert archive.read("pkg/run.py").decode() == payload
    assert not Path("ran").exists()
    assert "No source mentions leftpadx" in outcome.message
    assert (await desk.say("zip")).uploads == outcome.uploads[:1]


async def test_a_step_with_an_invented_figure_is_removed(desk):
    steps = [line("Install it with pip.", 1), line("Wait 45 seconds between calls.", 1)]
    desk.brain.on["Steps"] = lambda call: {"title": "Tides in 99 lines", "steps": steps}
    desk.brain.on["Patch"] = no_repair
    outcome = await desk.research(REQUEST)
    assert "45 seconds" not in outcome.message + desk.calls("Files")[0].user
    assert "99" not in outcome.report.title and len(outcome.report.removed) == 1


async def test_steps_of_its_own_design_outlast_the_check_and_later_edits(desk):
    own = ["Print the tides as JSON.", "Stop after 14 tides."]
    steps = [line(text, kind="framing") for text in (*own, "Wait 45 seconds between calls.")]
    desk.brain.on["Steps"] = lambda call: {"steps": steps}
    desk.brain.on["Patch"] = no_repair
    await desk.research(f"{REQUEST}, 14 tides at most")
    report = (await desk.say("remove section 1")).report
    assert [sentence.text for sentence in report.sections[0].sentences] == own
    assert code_of(report) == FILES
    desk.brain.will_route(edit("shorten", "all"))
    assert (await desk.say("shorter")).status != "failed"
    assert (await desk.report()).words <= report.words
    assert code_of(await desk.report()) == FILES


@pytest.mark.parametrize("private", [False, True])
async def test_the_critics_question_is_searched_only_if_it_saw_no_file(desk, private):
    question = "harbour service quota for Larkspur"
    attach = {"n.txt": b"Larkspur reads the tides with the tidewatch library."} if private else {}
    await desk.research("tides with the tidewatch library, also from the web", attach=attach)
    desk.forget_calls()
    usual = desk.brain.usual
    desk.brain.on["Steps"] = lambda call: usual(call) | {"missing": question}
    outcome = await desk.say("Write the code for this")
    assert (outcome.status, outcome.report.draft) == ("done", 2)
    assert len(desk.calls("Steps")) == 2 and not desk.calls("WebPlan")
    assert any("Larkspur" in query for query in desk.web.queries) is not private


async def test_a_failed_coder_leaves_the_steps_and_a_way_to_go_on(desk):
    desk.brain.on["Files"] = lambda call: Fault("invalid")
    outcome = await desk.research(REQUEST)
    assert outcome.status == "partial" and "There is no code yet" in outcome.message
    del desk.brain.on["Files"]
    assert code_of((await desk.say("try again")).report) == FILES


async def test_without_a_model_it_quotes_the_documentation_and_says_what_it_needs(db, monkeypatch):
    async with open_desk(db, monkeypatch.setenv, PAGES, model=False) as desk:
        outcome = await desk.research(REQUEST)
        assert outcome.status == "partial" and not files_of(outcome.report)
        assert "tidewatch.tides" in outcome.message and "needs a language model" in outcome.message
