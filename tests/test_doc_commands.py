"""The commands and programs in the docs, run as written against the stand-ins."""

import asyncio
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from signal import SIGTERM

import pytest

from bot.terminal.main import parser_for, run
from tests.fakes.brain import Brain
from tests.fakes.chroma import chroma_server  # noqa: F401
from tests.fakes.files import pdf
from tests.fakes.models import fake_models
from tests.fakes.pages import COSTS, PAGES
from tests.fakes.slack import fake_slack
from tests.fakes.stores import on_postgres, postgres_server  # noqa: F401
from tests.fakes.web import fake_web
from tests.settings_pages import ROOT, groups
from tests.test_docs import DOCS
from tests.turns.support import own_logging, start  # noqa: F401

LASTING = ("serve", "worker", "web")
# The backup's and the monitor's own tests do what the last three do. Nothing runs Docker.
NOT_RUN = (".", "docker", "pg_dump", "pg_restore", "curl")
SETTINGS = {name for _, variables in groups() for name, *_ in variables}


def blocks(page, language):
    return re.findall(rf"^ *```{language}\n(.*?)^ *```", page.read_text("utf-8"), re.M | re.S)


def commands(page):
    """Each command line as (the settings that it makes, its words)."""
    typed = [re.findall(r"^\$ (.*)", block, re.M) for block in blocks(page, "console")]
    scripts = [block.replace("\\\n", "").splitlines() for block in blocks(page, "(?:sh|ini)")]
    for line in (line for block in [*typed, *scripts] for line in block):
        names, words = [], shlex.split(line.removeprefix("export "), comments=True)
        while words and (setting := re.match(r"([A-Z_]+)=", words[0])):
            names.append(setting[1])
            del words[0]
        yield names, words


def footnote_calls(page, *, lasting):
    calls = [words[1:] for _, words in commands(page) if words[:1] == ["footnote"]]
    return [call for call in calls if (call[0] in LASTING) == lasting]


def pages_with(found):
    return [pytest.param(page, id=page.stem) for page in DOCS if found(page)]


def recipe(*arguments):
    argv = ["make", "--no-print-directory", "--dry-run", "-C", ROOT, *arguments]
    printed = subprocess.run(argv, capture_output=True, text=True, check=True).stdout
    return shlex.split(printed.replace("\\\n", "").splitlines()[-1])


@pytest.fixture
async def world(isolated, own_logging, monkeypatch):  # noqa: F811
    """A checkout's sample, every file that the docs name, a model, the web and Slack."""
    shutil.copytree(ROOT / "data", "data")
    for name in {n for page in DOCS for n in re.findall(r"[\w-]+\.pdf", page.read_text("utf-8"))}:
        Path(name).write_bytes(pdf(COSTS.text, "The notice period is three months."))
    brain = Brain(headings=["Heat pump costs", "Heat pump noise"])
    brain.on["Probe"] = lambda call: {"ok": True}
    async with fake_models(brain) as models, fake_web(PAGES) as web, fake_slack() as slack:
        quiet = {"FOOTNOTE_EMBEDDER": "off", "FOOTNOTE_SOURCES": "tavily", "FOOTNOTE_WEB_PORT": "0"}
        for name, value in (web.env | models.env() | slack.env | quiet).items():
            monkeypatch.setenv(name, value)
        yield


@pytest.mark.parametrize("page", pages_with(lambda page: any(commands(page))))
def test_every_line_is_a_setting_or_a_command_that_exists(page):
    for names, words in commands(page):
        assert set(names) <= SETTINGS
        match words:
            case ["footnote", command, *arguments]:
                parser_for(command).parse_intermixed_args(arguments)
            case ["make", target, *arguments] if target.startswith("bench-"):
                _, _, module, *passed = recipe(target, *arguments)
                place = ROOT / module.replace(".", "/")
                source = (
                    place / "__main__.py" if place.is_dir() else place.with_suffix(".py")
                ).read_text()
                assert [f for f in passed if f.startswith("--") and f'"{f}"' not in source] == []
            case ["make", *arguments]:
                assert recipe(*arguments)
            case [program, *_]:
                assert program in NOT_RUN


@pytest.mark.parametrize("page", pages_with(lambda page: footnote_calls(page, lasting=False)))
async def test_the_commands_succeed_in_the_order_given(page, world, capsys):
    calls = footnote_calls(page, lasting=False)
    if calls[0][0] != "research":  # The page takes an earlier report for granted.
        thread = calls[0][1] if calls[0][0] in ("reply", "export") else "earlier"
        calls.insert(0, ["research", "heat pump costs", "--thread", thread])
    for call in calls:
        assert await asyncio.to_thread(run, call) == 0, (call, capsys.readouterr())


@pytest.mark.services
@pytest.mark.parametrize("page", pages_with(lambda page: footnote_calls(page, lasting=True)))
async def test_the_servers_start_and_stop(page, world, chroma_server, start, request):  # noqa: F811
    if any("FOOTNOTE_DATABASE_URL" in names for names, _ in commands(page)):
        request.getfixturevalue("on_postgres")
    for call in footnote_calls(page, lasting=True):
        server = await (await start(*call, real=True)).ready()
        assert await server.exit_code(SIGTERM) == 0, server.err


async def test_the_python_program_saves_its_report(world, capsys):
    (program,) = blocks(ROOT / "docs/python.md", "python")
    Path("costs.pdf").unlink()
    await asyncio.to_thread(exec, program, {})
    assert Path("costs.pdf").read_bytes().startswith(b"%PDF")
    assert re.search(r"^(supported|quoted) \['\w+'", capsys.readouterr().out, re.M)


def test_the_demo_begins_as_the_readme_shows(own_logging, monkeypatch, capsys):  # noqa: F811
    monkeypatch.setenv("FOOTNOTE_EMBEDDER", "off")
    shutil.copytree(ROOT / "data", "data")
    shutil.copy(ROOT / ".env.example", ".env")
    assert run(recipe("demo")[1:]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    shown = " ".join(re.findall(r"^> ?(.*)", DOCS[0].read_text("utf-8"), re.M))
    _, title, opening = (" ".join(part.split()) for part in shown.split("**"))
    assert printed.startswith(f"# {title}")
    assert opening in printed
