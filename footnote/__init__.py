"""The public Python interface: what `footnote research`, `reply` and `export` do, as functions.

Everything in `agent` and `bot` may change between releases.
"""

import os
from argparse import ArgumentTypeError
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any, get_args

from agent import wording
from agent.errors import FootnoteError
from agent.report import exports
from agent.report.model import Depth
from agent.settings import StateSettings
from agent.store import turns, versions
from agent.store.database import Database, open_database
from bot.terminal import options, threads
from bot.terminal.answer import answer_as_json
from bot.terminal.conversation import submit
from bot.terminal.follow import follow

__all__ = ["FootnoteError", "export", "reply", "research"]

Paths = Sequence[str | os.PathLike[str]]


async def research(
    topic: str,
    *,
    files: Paths = (),
    thread: str | None = None,
    words: int | None = None,
    depth: Depth | None = None,
    web: bool = True,
) -> dict[str, Any]:
    """Write a report. The answer is what `footnote research --json` prints, less `files`."""
    if not topic.strip():
        raise FootnoteError("The topic is empty. Give a subject or a question.")
    if depth not in (None, *get_args(Depth)):
        raise FootnoteError(f"There is no depth {depth!r}. Choose quick, standard or deep.")
    if words is not None and not (isinstance(words, int) and words > 0):
        raise FootnoteError(f"words is {words!r}. Give a whole number above 0.")
    name = None if thread is None else _name(thread)
    async with open_database(StateSettings.read()) as db:
        name = await threads.start(db, name, topic)
        wishes = {"command": "research", "words": words, "depth": depth, "web": web}
        return await _turn(db, name, topic, files, **wishes)


async def reply(thread: str, text: str, *, files: Paths = ()) -> dict[str, Any]:
    """Ask about a thread's report, or change it."""
    if not (text.strip() or files):
        raise FootnoteError('The reply is empty. Give a question or a change, or "help".')
    name = _name(thread)
    command, text = wording.split_command(text)
    async with _database_with(name) as db:
        return await _turn(db, name, text, files, command=command)


async def export(thread: str, format: str = "md") -> bytes:
    """A thread's current report as a file's content: md, pdf, docx, html or bib."""
    name = _name(thread)
    async with _database_with(name) as db:
        if not (report := await versions.current(db, threads.thread_id(name))):
            raise FootnoteError(f'The thread "{name}" has no report yet.')
        return (await exports.export(db, report, format)).data


def _name(thread: str) -> str:
    try:
        return options.thread_name(thread)
    except ArgumentTypeError as error:
        raise FootnoteError(f"{str(error).capitalize()}.") from None


@asynccontextmanager
async def _database_with(thread: str) -> AsyncIterator[Database]:
    async with open_database(StateSettings.read()) as db:
        await threads.require(db, thread)
        yield db


async def _turn(db: Database, name: str, text: str, files: Paths, **wishes: Any) -> dict[str, Any]:
    paths = [files] if isinstance(files, str | os.PathLike) else files or ()
    text = options.joined([text])
    request = await submit(db, name, text, [os.fspath(path) for path in paths], **wishes)
    turn = await follow(db, request.id, lambda _: None)
    assert turn.outcome
    await turns.mark_seen(db, turn)
    return answer_as_json(name, turn.outcome, await versions.current(db, request.thread))
