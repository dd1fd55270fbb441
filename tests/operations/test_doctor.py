import socket
import sys
from pathlib import Path

import pytest

from bot.terminal.commands import doctor
from tests.fakes.hub import write_model
from tests.fakes.models import Fault, fake_models
from tests.fakes.pages import PAGES
from tests.fakes.slack import fake_slack
from tests.fakes.web import fake_web
from tests.operations.support import arguments


@pytest.fixture
async def world(either_store, portal, monkeypatch):
    async with (
        fake_models(lambda call: {"ok": True}) as models,
        fake_web(PAGES) as web,
        fake_slack() as slack,
    ):
        for name, value in (models.env() | web.env | slack.env).items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("FOOTNOTE_EMBEDDER", "off")
        yield models, web, slack


@pytest.fixture
def examine(capsys):
    async def examine(*flags):
        """What was printed, by verdict and subject."""
        code = await doctor.run(arguments("doctor", *flags))
        found = {"ok": {}, "note": {}, "FAIL": {}}
        for line in capsys.readouterr().out.splitlines()[:-2]:
            subject, _, detail = line[6:].partition(": ")
            found[line[:6].strip()][subject] = detail
        assert code == bool(found["FAIL"])
        return found

    return examine


@pytest.mark.parametrize("either_store", ["sqlite"], indirect=True)
async def test_a_sound_set_up_passes_with_every_part_tried(world, examine, monkeypatch, tmp_path):
    models, web, _ = world
    monkeypatch.setenv("FOOTNOTE_EMBEDDER", write_model(tmp_path / "model"))
    found = await examine()
    assert found["FAIL"] == {}
    assert found["ok"].keys() >= {
        *("Settings", "State folder", "Database", "Embedding model", "Chroma"),
        *("Slack bot token", "Slack app token", "Slack scope files:read"),
        *("Discord token", "Discord message content intent", "Discord server 100"),
        *(f"Model openai:{call.model}" for call in models.calls),
    }
    sources = {"tavily", "wikipedia", "arxiv", "openalex", "commons"}
    assert models.calls and {request.service for request in web.requests} == sources
    assert found["ok"].keys() >= {f"Source {name}" for name in sources}


async def test_each_fault_is_named_with_its_remedy(world, portal, examine, monkeypatch):
    models, _, slack = world
    models.respond = lambda call: Fault("bad_key")
    slack.api.scopes.remove("files:read")
    portal.has_intent = False
    Path("data").mkdir()
    Path("data/gone.pdf").symlink_to("nowhere")
    wrong = {"TAVILY_API_KEY": "tvly-mistyped", "SLACK_APP_TOKEN": "xapp-mistyped"}
    for name, value in (
        wrong | {"FOOTNOTE_MAX_TURNS": "0", "FOOTNOTE_MODEL": "openai:gpt-9"}
    ).items():
        monkeypatch.setenv(name, value)
    found = await examine()
    remedies = {
        "Settings": "FOOTNOTE_MAX_TURNS",
        "Data folder": "gone.pdf",
        "Model openai:gpt-9": "OPENAI_API_KEY",
        "Source tavily": "TAVILY_API_KEY",
        "Slack app token": "connections:write",
        "Slack scope files:read": "reinstall",
        "Discord message content intent": "developer portal",
    }
    assert found["FAIL"].keys() == remedies.keys()
    assert all(remedy in found["FAIL"][subject] for subject, remedy in remedies.items())
    assert "mistyped" not in str(found) and models.env()["OPENAI_API_KEY"] not in str(found)


async def test_offline_contacts_nobody_and_does_not_call_that_ok(world, examine, monkeypatch):
    models, web, slack = world
    monkeypatch.setenv("DISCORD_TOKEN", "wrong")
    monkeypatch.setenv("FOOTNOTE_MODLE", "openai")
    found = await examine("--offline")
    assert not (found["FAIL"] or models.calls or web.requests or slack.api.calls)
    assert all("--offline" in found["note"][name] for name in ("Models", "Sources", "Chat"))
    assert found["note"]["Settings"] == "FOOTNOTE_MODLE is no setting. Is it FOOTNOTE_MODEL?"


async def test_a_store_that_fails_is_told_once_and_the_rest_is_tried(examine, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_SOURCES", "tavly")
    Path("home").mkdir()
    Path("home/app.sqlite").write_text("This is no database. " * 50)
    failed = (await examine("--offline"))["FAIL"]
    assert list(failed) == ["Database", "Sources"] and "damaged" in failed["Database"]

    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"postgresql://footnote:hunter2@127.0.0.1:{unheard.getsockname()[1]}/footnote"
        monkeypatch.setenv("FOOTNOTE_DATABASE_URL", url)
        found = await examine("--offline")
    assert "FOOTNOTE_DATABASE_URL" in found["FAIL"]["Database"] and "hunter2" not in str(found)


async def test_a_missing_extra_is_named_and_is_no_fault(examine, monkeypatch):
    monkeypatch.setitem(sys.modules, "chromadb", None)
    found = await examine("--offline")
    assert any('pip install ".[vectors]"' in note for note in found["note"].values())
    assert found["FAIL"] == {}
