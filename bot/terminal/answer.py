"""A turn's outcome as the terminal gives it: text or JSON, and files in the current folder."""

import asyncio
from pathlib import Path
from typing import Any

from agent.errors import FootnoteError
from agent.messages import Outcome
from agent.report.digest import tells_cost
from agent.report.markdown import render
from agent.report.model import Report
from agent.report.view import as_json
from agent.store import files, turns, versions
from agent.store.database import Database
from bot.terminal import disk, output, threads
from bot.terminal.progress import spent


async def show_answer(
    db: Database, name: str, turn_id: str | None, outcome: Outcome, in_json: bool
) -> None:
    current = await versions.current(db, threads.thread_id(name))
    made = await turns.version_made(db, turn_id) if turn_id else None
    switched_to = current if outcome.opening else None
    saved = await _save_uploads(db, outcome, made or switched_to)
    answer = answer_as_json(name, outcome, current)
    message = answer["message"]
    if in_json:
        output.as_json({**answer, "files": [str(path) for path in saved]})
        return
    if made and made.origin.parent is None:
        message = render(made)
        output.markdown(message)
        if outcome.question:
            output.note(outcome.question)
    elif outcome.status in ("failed", "cancelled"):
        output.markdown(message, as_note=True)
    elif message:
        output.markdown(message)
    for path in saved:
        output.note(f"Saved {path}")
    if (made or outcome.usage.calls or outcome.usage.searches) and not tells_cost(message):
        output.note(spent(outcome.usage))


def answer_as_json(name: str, outcome: Outcome, current: Report | None) -> dict[str, Any]:
    return {
        "thread": name,
        "status": outcome.status,
        "message": outcome.message or ("Stopped." if outcome.status == "cancelled" else ""),
        "report": as_json(current) if current else None,
        "usage": outcome.usage.plain(),
    }


async def _save_uploads(db: Database, outcome: Outcome, report: Report | None) -> list[Path]:
    """All but the Markdown that comes with each change of report, which would fill the folder."""
    markdown = render(report).strip().encode() if report else None
    saved = []
    for upload in outcome.uploads:
        try:
            data = await files.load(db, upload.file)
            if data.strip() != markdown:
                saved.append(await asyncio.to_thread(disk.save_new, Path(), upload.file.name, data))
        except FootnoteError as error:
            output.note(str(error))
    return saved
