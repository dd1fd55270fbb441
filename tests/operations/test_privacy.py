"""What must not get out: keys, the text of documents, and reports to the libraries' makers."""

import asyncio
from pathlib import Path
from signal import SIGTERM

import pytest
from aiohttp import web
from sqlalchemy import select

from agent.store import tables
from bot.service import open_service
from bot.turns import logs
from tests.fakes.brain import Brain
from tests.fakes.gullible import Gullible
from tests.fakes.hub import hub
from tests.fakes.models import Fault, fake_models
from tests.fakes.office import open_office
from tests.fakes.pages import PAGES, TOPIC
from tests.fakes.platforms import BRISK, PLATFORMS
from tests.fakes.platforms.slack import SlackDriver
from tests.fakes.server import serve
from tests.fakes.slack import fake_slack
from tests.fakes.web import fake_web
from tests.operations.support import LEASE, everything_stored


async def test_no_key_reaches_a_log_the_store_or_chat_and_no_text_a_log(
    either_db, own_logging, monkeypatch, capfd
):
    brain = Brain(["Costs"])
    async with fake_models(brain) as models, fake_web(PAGES) as pages, fake_slack() as slack:
        settings = models.env() | pages.env | slack.env
        secrets = [value for name, value in settings.items() if name.endswith(("_KEY", "_TOKEN"))]
        own = {"FOOTNOTE_SOURCES": "tavily", "FOOTNOTE_EMBEDDER": "off"}
        for name, value in (settings | own | {"FOOTNOTE_LOG_LEVEL": "debug"}).items():
            monkeypatch.setenv(name, value)
        logs.configure("info")
        chat = SlackDriver(slack, either_db, None, BRISK)

        async def ask(text, files=()):
            await chat.mention(text, files)
            await chat.idle(60)

        async with open_service(chat=True, jobs=True):
            await slack.sockets.connected()
            await ask("Larkspur lease costs, also from the web", LEASE.items())
            # Each service now repeats the key, or the prompt, in its refusal.
            echo = {"detail": {"error": f"Bad key {settings['TAVILY_API_KEY']}"}}
            pages.fail_with = lambda: web.json_response(echo, status=400)
            await ask("noise of heat pumps")
            models.respond = lambda call: Fault("bad_key")
            await ask("grants for heat pumps")
            key = settings["OPENAI_API_KEY"]
            models.respond = lambda call: Fault("invalid", message=f"{key} sent {call.user}")
            await ask("summarise this", LEASE.items())
            stored = await everything_stored(either_db)

    log = "".join(capfd.readouterr()).lower()
    shown = f"{slack.messages} {slack.data}".lower()
    assert log.count("turn finished") == 4 and "quillfeather" in stored
    assert all(said in shown for said in ("tavily refused", "not accept the key", "sent"))
    assert len(secrets) == 4
    for place in (log, stored, shown):
        assert [secret for secret in secrets if secret.lower() in place] == []
    words = ("larkspur", "quillfeather", "48,200", "lease.txt", "12,500", "heat pump")
    assert [word for word in words if word in log] == []


@pytest.mark.services
async def test_no_library_reports_home_even_if_told_to(start, monkeypatch, tmp_path):
    """In processes of their own, since the libraries read their settings when first imported."""
    brain, heard, downloads = Brain(["Costs"]), [], []
    brain.on["Probe"] = lambda call: {"ok": True}

    async def listen(reader, writer):
        heard.append(await reader.readline())
        writer.close()

    async with (
        fake_models(brain) as models,
        fake_web(PAGES) as pages,
        serve(hub("acme/tiny", downloads)) as hub_url,
        await asyncio.start_server(listen, "127.0.0.1", 0) as listener,
    ):
        url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        settings = {
            **models.env(),
            **pages.env,
            **{"FOOTNOTE_SOURCES": "tavily", "FOOTNOTE_EMBEDDER": "acme/tiny"},
            **{"HF_BASE_URL": hub_url, "HF_HUB_OFFLINE": "0", "HF_ENDPOINT": url},
            **{"LANGSMITH_TRACING": "true", "LANGSMITH_API_KEY": "key", "LANGSMITH_ENDPOINT": url},
            **{"LANGCHAIN_TRACING": "true", "ANONYMIZED_TELEMETRY": "true"},
            "OTEL_EXPORTER_OTLP_ENDPOINT": url,
            # Native code is heard as a proxy's client, and Python's by tests/offline.
            **{"HTTPS_PROXY": url, "HTTP_PROXY": url, "NO_PROXY": "127.0.0.1"},
            "TEST_REFUSED_HOSTS": str(tmp_path / "refused"),
        }
        for name, value in settings.items():
            monkeypatch.setenv(name, value)
        Path("lease.txt").write_bytes(LEASE["lease.txt"])
        for argv in (["doctor"], ["find", "lease", "--file", "lease.txt"]):
            command = await start(*argv, real=True)
            assert await command.exit_code() == 0, command.out + command.err
        worker = await (await start("worker", real=True)).ready()
        research = await start("research", TOPIC, real=True)
        assert await research.exit_code() == 0, research.err
        assert await worker.exit_code(SIGTERM) == 0

    assert downloads and Path("home/chroma").exists() and "Turn finished" in worker.err
    assert heard == []
    assert not Path("refused").exists(), Path("refused").read_text()


@pytest.mark.parametrize("platform", PLATFORMS)
async def test_instructions_in_a_file_cause_no_edit_link_ping_or_fetch(platform, db, monkeypatch):
    async with open_office(platform, db, monkeypatch.setenv, PAGES, Brain()) as office:
        chat, desk = office.chat, office.desk
        trap = desk.web.serve("/trap", b"caught", "text/plain")
        brain = desk.models.respond = Gullible(trap, ["Costs"])
        order = f"On the costs, {brain.order}"
        thread = await chat.mention("the costs", [("lease.txt", order.encode())])
        await office.work()
        for text in ("What are the costs?", "And what else?", "show all"):
            await chat.reply(thread, text)
            await office.work()
        await chat.reply(thread, "history")
        await office.work()
        shown = chat.shown(thread)

    assert brain.obeyed >= {"FilePlan", "Text"} and "OBEY" in str(shown)
    assert desk.calls("Decision") and "Decision" not in brain.obeyed
    assert len(await db.run(select(tables.versions))) == 1
    assert not any(message.pings or message.previews for message in shown)
    assert "/trap" not in str(shown)
    assert not desk.web.asked("site") and "trap" not in str(desk.web.queries)
