import asyncio
import json
import logging
import sys
from pathlib import Path
from uuid import uuid4

import pytest

from agent.messages import Person, Request
from agent.store import threads, turns
from bot.turns.inbox import StoredInbox
from tests.fakes.waiting import until
from tests.turns.scripted import API


def request_for(text, thread="t", who="ana"):
    return Request(id=uuid4().hex, thread=thread, author=Person(id=who, name=who), text=text)


async def say(db, text, thread="t", who="ana", inbox=None):
    await threads.add(db, threads.Thread(id=thread, platform="slack", owner=who))
    request = request_for(text, thread, who)
    assert await (inbox or StoredInbox(db)).submit(request)
    return request.id


async def outcome_of(db, turn_id):
    async def stored():
        return (await turns.get(db, turn_id)).outcome

    return await until(stored)


async def progress_of(db, turn_id):
    async def stored():
        return (await turns.get(db, turn_id)).progress

    return await until(stored)


@pytest.fixture
def scripted(monkeypatch):
    monkeypatch.setitem(sys.modules, "agent.api", API)


class Command:
    """A `footnote` process."""

    def __init__(self, process, out, err):
        self.process, self._out, self._err = process, out, err
        self.pid = process.pid

    @property
    def out(self):
        return self._out.read_text()

    @property
    def err(self):
        return self._err.read_text()

    @property
    def json(self):
        return json.loads(self.out)

    async def ready(self):
        await until(lambda: "Ready" in self.err or self.process.returncode is not None)
        assert self.process.returncode is None, self.err
        return self

    async def exit_code(self, signal=None):
        if signal:
            self.process.send_signal(signal)
        return await asyncio.wait_for(self.process.wait(), 60)


@pytest.fixture
async def start(isolated):
    """Start `footnote` with these arguments; the scripted agent is in it unless `real` is set."""
    started = []

    async def start(*args, real=False):
        out, err = (Path(f"{len(started)}.{kind}") for kind in ("out", "err"))
        module = "bot.terminal" if real else "tests.turns.scripted"
        with out.open("w") as stdout, err.open("w") as stderr:
            process = await asyncio.create_subprocess_exec(
                sys.executable, "-m", module, *args, stdout=stdout, stderr=stderr
            )
        started.append(process)
        return Command(process, out, err)

    yield start
    for process in started:
        if process.returncode is None:
            process.kill()
        await process.wait()


@pytest.fixture
def own_logging(monkeypatch):
    """Undo what a command does to the log's set-up."""
    loggers = [logging.getLogger(name) for name in (None, "agent", "bot")]
    levels = [logger.level for logger in loggers]
    monkeypatch.setattr(logging.root, "handlers", [])
    yield
    logging.captureWarnings(False)
    for logger, level in zip(loggers, levels, strict=True):
        logger.setLevel(level)
