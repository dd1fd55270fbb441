"""Moving between versions. None is ever changed or deleted; only the current one is chosen."""

from agent.command import VERSION, Command
from agent.delivery import upload_of
from agent.errors import FootnoteError
from agent.messages import Button, Outcome
from agent.report import changes, digest
from agent.report.markdown import bullets, paragraphs
from agent.report.model import Origin, Report
from agent.store import versions as stored
from agent.store.versions import Entry
from agent.text import clip, escape
from agent.turn import Turn

MAX_LINES = 30
MAX_ASKED_CHARS = 90


async def undo(turn: Turn, version: str | None) -> Outcome:
    report = _current(turn)
    if version and int(version) != report.version:
        raise FootnoteError(
            f"Version {version} is not the current one, so I undid nothing. "
            f'Say "undo" to revert version {report.version}, or "history" to see them all.'
        )
    if report.origin.parent is None:
        return Outcome(message="This is the first version, so there is nothing to undo.")
    earlier = await version_of(turn, report.origin.parent)
    said = f"Undid {_change(turn, report.origin)}. Back at **version {earlier.version}**."
    return (await _switch(turn, earlier, said)).but(buttons=[Button(label="Redo", says="redo")])


async def redo(turn: Turn) -> Outcome:
    later = [
        entry for entry in await _entries(turn) if entry.origin.parent == _current(turn).version
    ]
    if not later:
        return Outcome(message="There is nothing to redo.")
    report = await version_of(turn, later[-1].number)
    said = f"Redid {_change(turn, report.origin)}. Now at **version {report.version}**."
    return await _switch(turn, report, said)


async def restore(turn: Turn, version: str) -> Outcome:
    report = await version_of(turn, int(version))
    return await _switch(turn, report, f"Back at **version {report.version}**.")


async def versions(turn: Turn) -> Outcome:
    def line(entry: Entry) -> str:
        parent = entry.origin.parent
        marks = [f"from {parent}"] if parent and parent != entry.number - 1 else []
        marks += ["current"] if entry.number == _current(turn).version else []
        name = f"**Version {entry.number}**" + (f" ({', '.join(marks)})" if marks else "")
        # The message that set off the first version may be only "go ahead" or "try again".
        is_topic = not parent and _current(turn).kind == "research"
        asked = _current(turn).brief.request if is_topic else entry.origin.asked
        return f"{name}: {escape(entry.origin.author)}, {_quoted(asked)}"

    entries = await _entries(turn)
    older = (
        f"The latest {MAX_LINES} of {len(entries)} versions:" if len(entries) > MAX_LINES else ""
    )
    hint = "`diff 1 2` compares two, and `restore 1` goes back to one." if len(entries) > 1 else ""
    return Outcome(message=paragraphs(older, bullets(map(line, entries[-MAX_LINES:])), hint))


async def diff(turn: Turn, first: str | None, second: str | None) -> Outcome:
    new = await version_of(turn, int(second)) if second else _current(turn)
    start = int(first) if first and (second or int(first) != new.version) else new.origin.parent
    if start is None:
        return Outcome(message="This is the first version, so there is nothing to compare it with.")
    text = changes.diff(await version_of(turn, start), new) or "They read the same."
    return Outcome(message=paragraphs(f"**From version {start} to {new.version}**", text))


async def reports(turn: Turn) -> Outcome:
    titles = {
        entry.draft: entry.title for entry in await stored.history(turn.db, turn.request.thread)
    }
    lines = [
        f"**{draft}** {escape(title)}{' (current)' * (draft == _current(turn).draft)}"
        for draft, title in titles.items()
    ]
    return Outcome(message=paragraphs(bullets(lines[-MAX_LINES:]), "`open 1` goes to one of them."))


async def open_report(turn: Turn, draft: str) -> Outcome:
    history = await stored.history(turn.db, turn.request.thread)
    latest = max((entry.number for entry in history if entry.draft == int(draft)), default=0)
    report = await stored.get(turn.db, turn.request.thread, int(draft), latest)
    if report is None:
        raise FootnoteError(f'There is no report {draft} here. Say "reports" to see them.')
    return await _switch(turn, report, f"Back at **{escape(report.title)}**, version {latest}.")


async def version_of(turn: Turn, number: int) -> Report:
    report = await stored.get(turn.db, turn.request.thread, _current(turn).draft, number)
    if report is None:
        raise FootnoteError(f'There is no version {number}. Say "history" to see them.')
    return report


def _current(turn: Turn) -> Report:
    assert turn.report
    return turn.report


async def _entries(turn: Turn) -> list[Entry]:
    history = await stored.history(turn.db, turn.request.thread)
    return [entry for entry in history if entry.draft == _current(turn).draft]


async def _switch(turn: Turn, report: Report, said: str) -> Outcome:
    uploads = (await upload_of(turn, report),)
    return Outcome(message=said, uploads=uploads, opening=digest.opening(report), report=report)


def _change(turn: Turn, origin: Origin) -> str:
    if origin.author == turn.request.author.name:
        return _quoted(origin.asked)
    return f"{escape(origin.author)}'s change {_quoted(origin.asked)}"


def _quoted(asked: str) -> str:
    return f"“{escape(clip(asked, MAX_ASKED_CHARS))}”"


COMMANDS = (
    Command(
        rf"undo(?: that| it| (?:the|my) last (?:change|edit)| {VERSION})?|go back|revert(?: that)?",
        undo,
    ),
    Command(r"redo", redo),
    Command(rf"(?:restore|revert to|go back to) {VERSION}", restore),
    Command(r"history|versions", versions),
    Command(rf"diff(?: {VERSION})?(?:(?: and| to)? {VERSION})?|what changed", diff),
    Command(r"reports", reports),
    Command(r"open(?: report)? (\d{1,6})", open_report),
)
