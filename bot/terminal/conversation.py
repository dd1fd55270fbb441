"""One thread in the terminal: sending a request, waiting for it, and printing what came of it."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from agent.documents import StoredFile
from agent.errors import FootnoteError
from agent.messages import Request
from agent.settings import StateSettings
from agent.store import files, turns
from agent.store.connection import outage
from agent.store.database import Database
from bot.terminal import disk, output, threads
from bot.terminal.answer import show_answer
from bot.terminal.errors import Interrupted
from bot.terminal.follow import follow
from bot.terminal.progress import showing_progress
from bot.turns import locks
from bot.turns.inbox import StoredInbox


@dataclass(frozen=True)
class Conversation:
    db: Database
    name: str
    as_json: bool = False
    prompting: bool = False  # In `chat`, where the way to reply needs no explaining.

    async def ask(self, text: str, paths: Sequence[str] = (), **wishes: Any) -> int:
        """Run a turn, and give the exit code."""
        request = await submit(self.db, self.name, text, paths, **wishes)
        return await self.show(await self.wait_for(request))

    async def wait_for(self, request: Request) -> turns.StoredTurn:
        resume = f"`{threads.command('resume', self.name)}`"
        try:
            with showing_progress() as show:
                return await follow(self.db, request.id, show)
        except asyncio.CancelledError:
            served = await locks.engine_is_running(self.db, StateSettings.read())
            fate = "goes on in the running bot" if served else "is saved"
            raise Interrupted(
                f"Interrupted. The turn {fate}: {resume} {'shows' if served else 'finishes'} it, "
                f"and `{threads.command('reply', self.name)} stop` drops it."
            ) from None
        except Exception as error:
            if cause := outage(error):
                raise FootnoteError(f"{cause} Then {resume} finishes the turn.") from None
            raise

    async def show(self, turn: turns.StoredTurn) -> int:
        assert turn.outcome
        await show_answer(self.db, self.name, turn.request.id, turn.outcome, self.as_json)
        await turns.mark_seen(self.db, turn)
        if not self.as_json:
            # A button names the version to undo, but "undo 10" reads as ten steps.
            self._suggest([re.sub(r"^undo \d+", "undo", b.says) for b in turn.outcome.buttons])
        return 0 if turn.outcome.status in ("done", "partial") else 1

    def _suggest(self, replies: list[str]) -> None:
        choices = ", ".join(f'"{reply}"' for reply in replies)
        if not self.prompting:
            example = f"  (such as {choices})" if choices else ""
            output.note(f'To go on: {threads.command("reply", self.name)} "..."{example}')
        elif choices:
            output.note(f"You could say: {choices}")


async def submit(
    db: Database, name: str, text: str, paths: Sequence[str], **wishes: Any
) -> Request:
    """Put a message in the inbox. `wishes` are fields of the `Request`."""
    thread = threads.thread_id(name)
    attached, problems = await attach(db, thread, paths)
    request = Request(
        id=f"{threads.PLATFORM}:{uuid4().hex}",
        thread=thread,
        author=threads.user(),
        text=text,
        files=attached,
        problems=problems,
        **wishes,
    )
    await StoredInbox(db).submit(request)
    return request


async def attach(
    db: Database, holder: str, paths: Sequence[str]
) -> tuple[tuple[StoredFile, ...], tuple[str, ...]]:
    """Store the files that can be read, and name the others at once."""
    attached, problems = [], []
    for path in dict.fromkeys(paths):
        try:
            name, data = await asyncio.to_thread(disk.read, path)
        except FootnoteError as error:
            output.note(str(error))
            problems.append(str(error))
        else:
            attached.append(await files.save(db, holder, name, data))
    return tuple(attached), tuple(problems)
