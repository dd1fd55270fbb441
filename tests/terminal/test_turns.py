"""The commands that run a turn."""

import io
import sys
from pathlib import Path

import pytest

from agent.messages import Outcome
from agent.report import digest
from agent.text import escape
from agent.usage import Usage
from tests.turns.scripted import ScriptedAgent, report_on


@pytest.fixture
def requests(monkeypatch):
    """What reached the agent."""
    seen, run = [], ScriptedAgent.run

    async def recording(self, request, *rest):
        seen.append(request)
        return await run(self, request, *rest)

    monkeypatch.setattr(ScriptedAgent, "run", recording)
    return seen


def test_a_report_then_an_edit(either_store, footnote):
    report = footnote("research", "What are heat pumps?")
    assert report.code == 0
    assert report.out.startswith("# Heat pumps\n")
    assert "is ready" not in report.out
    assert "1 model call" in report.err
    assert 'footnote reply heat-pumps "..."  (such as "undo")' in report.err

    edit = footnote("reply", "heat-pumps", "shorten", "it")
    assert (edit.code, edit.out) == (0, "Version 2 is ready. shorten it\n")
    assert not list(Path().glob("*.md"))


def test_json_has_the_current_report_whatever_the_status(footnote):
    first = footnote("research", "pumps", "--thread", "costs", "--json").json
    assert (first["thread"], first["status"], first["usage"]["calls"]) == ("costs", "done", 1)
    assert first["message"] == "Version 1 is ready. pumps"
    for status in ("failed", "nothing_found"):
        ran = footnote("reply", "costs", status, "--json")
        assert (ran.code, ran.json["status"], ran.json["report"]) == (1, status, first["report"])


def test_options_reach_the_agent(footnote, requests):
    footnote("research", "--words", "300", "pumps", "--depth=deep", "--no-web", "--review-plan")
    footnote("news", "--feed", "http://127.0.0.1/a", "--feed", "http://127.0.0.1/b")
    research, news = requests
    assert (research.command, research.words, research.depth) == ("research", 300, "deep")
    assert (research.web, research.review_plan) == (False, True)
    assert (news.command, news.text, news.thread) == ("news", "", "terminal:news")
    assert news.feeds == ("http://127.0.0.1/a", "http://127.0.0.1/b")


def test_a_generated_name_never_lands_in_an_old_thread(footnote):
    topics = ["屋上緑化の維持費", "屋上緑化の維持費", "???", "x" * 700]
    names = [footnote("research", topic, "--json").json["thread"] for topic in topics]
    assert names == ["屋上緑化の維持費", "屋上緑化の維持費-2", "report", "x" * 32]


def test_bad_files_are_named_and_the_rest_goes_on(footnote, requests):
    Path("good.txt").write_text("Pumps.")
    Path("folder").mkdir()
    with Path("huge.pdf").open("wb") as huge:
        huge.truncate(300 * 2**20)
    names = ["gone.pdf", "folder", "huge.pdf", "good.txt"]
    ran = footnote("research", "pumps", *(f"--file={name}" for name in names))
    assert ran.code == 0
    for said in ("gone.pdf was not found", "folder is a folder", "huge.pdf is 300 MB"):
        assert said in ran.err
    assert [file.name for file in requests[0].files] == ["good.txt"]
    assert len(requests[0].problems) == 3


@pytest.mark.parametrize(
    ("name", "saved"), [("tool.py", "tool-2.py"), ("../up.py", "up.py"), (".env", "env")]
)
def test_uploads_are_saved_here_and_overwrite_nothing(footnote, name, saved):
    Path("tool.py").write_text("mine")
    assert f"Saved {saved}\n" in footnote("research", f"upload {name}").err
    assert Path(saved).read_text() == "print('hello')\n"
    assert Path("tool.py").read_text() == "mine"


@pytest.mark.parametrize(
    ("argv", "code", "said"),
    [
        (["research", " \x00"], 2, "The topic is empty"),
        (["research", "x", "--words", "0"], 2, "not a whole number above 0"),
        (["research", "x", "--depth", "huge"], 2, "footnote research --help"),
        (["research", "x", "--thread", " "], 2, "a thread's name"),
        (["reply", "costs"], 2, "The reply is empty"),
        (["reserch"], 2, "invalid choice"),
        (["reply", "nope", "hello"], 1, 'no thread called "nope"'),
        (["resume", "nope"], 1, "footnote research TOPIC"),
        (["read", "gone.pdf"], 1, "gone.pdf was not found"),
    ],
)
def test_a_failure_has_an_exit_code_words_and_json(footnote, argv, code, said):
    plain, scripted = footnote(*argv), footnote(*argv, "--json")
    assert (plain.code, plain.out, scripted.code) == (code, "", code)
    assert said in plain.err
    assert (scripted.json["status"], scripted.json["report"]) == ("failed", None)
    assert said in scripted.json["message"]


def test_resume_and_stop_with_nothing_open(footnote):
    footnote("research", "pumps")
    assert footnote("resume", "pumps")[:2] == (0, "Nothing was cut off in this thread.\n")
    assert footnote("reply", "pumps", "stop")[:2] == (0, "Nothing is running.\n")
    assert "The latest are: pumps." in footnote("resume", "pump").err


def test_chat_runs_until_quit(footnote, requests, monkeypatch):
    Path("my notes.txt").write_text("Pumps.")
    typed = "heat pumps\n\nfailed\n/file 'my notes.txt'\nwork it in\nshorter\nQuit\nnever sent\n"
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    ran = footnote("chat")
    assert ran.code == 0
    assert ran.out.endswith("Version 2 is ready. work it in\nVersion 3 is ready. shorter\n")
    assert [len(request.files) for request in requests] == [0, 0, 1, 0]
    assert "footnote chat --thread heat-pumps" in ran.err


def test_export_of_any_version(footnote):
    footnote("research", "pumps")
    footnote("reply", "pumps", "noise")
    assert footnote("export", "pumps").out == "heat-pumps-v2.md\n"
    assert "All about noise" in Path("heat-pumps-v2.md").read_text()
    Path("heat-pumps-v2.md").write_text("my edits")
    assert footnote("export", "pumps").out == "heat-pumps-v2-2.md\n"
    assert footnote("export", "pumps", "--version", "1", "--output", "old.html").out == "old.html\n"
    assert "<html" in Path("old.html").read_text()
    assert "All about pumps" in Path("old.html").read_text()
    assert "The latest is version 2." in footnote("export", "pumps", "--version", "9").err
    assert "holds Markdown" in footnote("export", "pumps", "--output", "sheet.xlsx").err
    assert "could not be saved" in footnote("export", "pumps", "--output", "no/such.md").err
    assert footnote("export", "pumps", "--format", "exe").code == 2


def answer_with(monkeypatch, outcome):
    async def run(*_):
        return outcome

    monkeypatch.setattr(ScriptedAgent, "run", run)


def test_the_cost_is_told_once(footnote, monkeypatch):
    usage, old = Usage(calls=1, input_tokens=70), report_on("pumps")
    for message in (digest.announce_change(old, report_on("fans", old), usage, []), "Which one?"):
        answer_with(monkeypatch, Outcome(message=message, usage=usage))
        ran = footnote("research", "pumps")
        assert (ran.out + ran.err).count("70 tokens") == 1


def test_a_failure_is_laid_out_on_a_terminal_like_any_answer(footnote, monkeypatch):
    said = "lease [signed].pdf is locked."
    answer_with(monkeypatch, Outcome(status="failed", message=escape(said)))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    ran = footnote("research", "pumps")
    assert said in ran.err
    assert not ran.out
