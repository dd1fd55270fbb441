"""Files dropped in a thread, and those that a channel keeps for all its threads."""

from agent.command import Command
from agent.documents import StoredFile
from agent.errors import FootnoteError
from agent.messages import Button, Outcome
from agent.readers import UnreadableFile
from agent.report.markdown import bullets, paragraphs
from agent.store import files
from agent.text import counted, escape
from agent.turn import Turn


async def acknowledge(turn: Turn) -> tuple[Outcome, list[StoredFile]]:
    """Say what was read and offer to use it. Also gives the files that could not be read."""
    turn.board.announce("Reading what you sent")
    lines, unreadable = await _read(turn, turn.request.files)
    if len(unreadable) == len(turn.request.files):
        return Outcome(status="failed", message=paragraphs(*lines)), unreadable
    if turn.report:
        offer = 'Say "work it in" to add it to the report, or ask me about it.'
        button = Button(label="Work it in", says="work it in")
    else:
        offer = 'What would you like to know? Ask a question, or say "summarise this".'
        button = Button(label="Summarise", says="summarise this")
    return Outcome(message=paragraphs(*lines, offer), buttons=(button,)), unreadable


async def nothing_to_work_into(turn: Turn) -> Outcome | None:
    """Without a report, "work it in" would be taken for a topic."""
    if turn.report:
        return None
    raise FootnoteError(
        'There is no report to work it into yet. Ask a question, or say "summarise this".'
    )


async def remember(turn: Turn) -> Outcome:
    channel = _channel(turn)
    meant = turn.request.files or turn.files[-1:]
    if not meant:
        raise FootnoteError('Attach the file and say "remember this file" in the same message.')
    lines, unreadable = await _read(turn, meant)
    kept = [file for file in meant if file not in unreadable]
    for file in kept:
        await files.hold(turn.db, channel, file)
    names = ", ".join(escape(file.name) for file in kept)
    said = f"Every report in this channel can now draw on {names}. `files` lists what I keep."
    return Outcome(
        status="done" if kept else "failed", message=paragraphs(*lines, said * bool(kept))
    )


async def list_(turn: Turn) -> Outcome:
    kept = await files.held_by(turn.db, turn.request.channel) if turn.request.channel else []
    return Outcome(
        message=paragraphs(
            "**In this thread**" * bool(turn.files),
            bullets(escape(file.name) for file in turn.files),
            "**Kept for this channel**" if kept else "I keep no files for this channel.",
            bullets(escape(file.name) for file in kept),
            "`forget` and a file's name removes one." * bool(kept),
        )
    )


async def forget(turn: Turn, name: str | None, other_name: str | None) -> Outcome:
    channel, name = _channel(turn), name or other_name or ""
    named = [
        f for f in await files.held_by(turn.db, channel) if f.name.casefold() == name.casefold()
    ]
    if not named:
        raise FootnoteError(f'I keep no file called {name} here. Say "files" to see them.')
    for file in named:
        await files.release(turn.db, channel, file)
    return Outcome(
        message=f"New reports in this channel no longer draw on {escape(named[0].name)}."
    )


async def _read(turn: Turn, attached: tuple[StoredFile, ...]) -> tuple[list[str], list[StoredFile]]:
    lines, unreadable = [escape(problem) for problem in turn.request.problems], []
    for file in attached:
        try:
            indexed = await turn.library.open(file)
        except UnreadableFile as error:
            lines.append(escape(str(error)))
            unreadable.append(file)
            continue
        paged = any(passage.page for passage in indexed.passages)
        size = (
            counted(indexed.pages, indexed.source.unit) if paged else counted(indexed.words, "word")
        )
        warnings = "".join(f" {escape(warning)}" for warning in indexed.warnings)
        lines.append(f"I read **{escape(file.name)}** ({size}).{warnings}")
    return lines, unreadable


async def refuse_password(turn: Turn) -> Outcome:
    """Taken for a topic, it would be sent to a search service."""
    raise FootnoteError("I can't unlock files. Attach a copy saved without a password.")


def _channel(turn: Turn) -> str:
    if not turn.request.channel:
        raise FootnoteError(
            "Files are kept for a channel, and there is none here. "
            "Put the file in the data folder to use it in every report."
        )
    return turn.request.channel


COMMANDS = (
    Command(
        r"(?:(?:the|its|my) )?(?:(?:pdf|file)(?:['’]s)? )?password(?: is:?|:) \S+",
        refuse_password,
        needs_report=False,
    ),
    Command(r"work (?:it|them|this) in", nothing_to_work_into, needs_report=False),
    Command(
        r"remember (?:this|these|the|that)(?: files?| documents?| pdfs?)?",
        remember,
        needs_report=False,
        typed_only=True,
    ),
    Command(r"(?:list |show )?(?:remembered )?(?:files|documents)", list_, needs_report=False),
    Command(r"forget (?:file (.+)|(.+\.\w{1,5}))", forget, needs_report=False, typed_only=True),
)
