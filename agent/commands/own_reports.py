"""The reports that a person has asked for, in any thread."""

import asyncio
from datetime import UTC, datetime
from urllib.parse import quote

from agent.command import Command
from agent.errors import FootnoteError
from agent.evidence.words import terms
from agent.messages import Outcome, Upload
from agent.report.exports import export
from agent.report.markdown import bullets, link, paragraphs
from agent.report.model import Report
from agent.store import files, listings, threads, versions
from agent.store.listings import OwnReport
from agent.text import clip, escape
from agent.turn import Turn

MAX_LINES = 15
MAX_TITLE_CHARS = 100


async def list_(turn: Turn, words: str | None) -> Outcome:
    own = await listings.reports_of(turn.db, turn.request.author.id)
    lines = []
    for number, entry in reversed([*enumerate(own, 1)]):
        if not words or await _mentions(turn, entry, words):
            lines.append(await _line(turn, number, entry))
        if len(lines) > MAX_LINES:
            break
    about = f" that mention “{escape(words)}”" if words else ""
    if not lines:
        hint = "`my reports` lists them all." if own else "Give me a topic to get your first."
        return Outcome(message=f"You have no reports{about}. {hint}", private=True)
    heading = f"Your latest {MAX_LINES} reports" if len(lines) > MAX_LINES else "Your reports"
    hint = "Say `my report 1` for that one's PDF, or add a few words to `my reports` to search."
    message = paragraphs(f"**{heading}**{about}", bullets(lines[:MAX_LINES]), hint)
    return Outcome(message=message, private=True)


async def send(turn: Turn, number: str) -> Outcome:
    own = await listings.reports_of(turn.db, turn.request.author.id)
    report = await _load(turn, own[int(number) - 1]) if 0 < int(number) <= len(own) else None
    if not report:
        raise FootnoteError(f'You have no report {number}. Say "my reports" to see them.')
    said = f"Here is **{escape(report.title)}**, version {report.version}."
    return (await as_pdf(turn, report, said)).but(private=True)


async def as_pdf(turn: Turn, report: Report, said: str) -> Outcome:
    exported = await export(turn.db, report, "pdf")
    file = await files.save(turn.db, turn.request.thread, exported.name, exported.data)
    message = paragraphs(said, bullets(map(escape, exported.warnings)))
    return Outcome(message=message, uploads=(Upload(file=file),))


async def _load(turn: Turn, entry: OwnReport) -> Report | None:
    return await versions.get(turn.db, entry.thread, entry.draft, entry.number)


async def _mentions(turn: Turn, entry: OwnReport, words: str) -> bool:
    report = await _load(turn, entry)
    if not report:
        return False
    headings = (section.heading for section in report.sections)
    sentences = (sentence.text for sentence in report.sentences)
    text = "\n".join([report.title, report.brief.request, *headings, *sentences])
    if wanted := set(terms(words)):
        return wanted.issubset(await asyncio.to_thread(terms, text))
    return words.casefold() in text.casefold()  # Such as "The Who".


async def _line(turn: Turn, number: int, entry: OwnReport) -> str:
    thread = await threads.get(turn.db, entry.thread)
    address = _address(thread, entry, turn.request.thread) if thread else None
    title = link(escape(clip(entry.title, MAX_TITLE_CHARS)), address)
    day = datetime.fromtimestamp(entry.created_at, UTC).date()
    platform, _, name = entry.thread.partition(":")
    place = f" · thread {escape(name)}" * (platform == "terminal")
    return f"**{number}** {title} · {day}{place}"


def _address(thread: threads.Thread, entry: OwnReport, asked_in: str) -> str | None:
    match thread.platform, thread.address:
        case "slack", {"channel": channel, "thread_ts": start} if start:
            return f"https://slack.com/archives/{channel}/p{start.replace('.', '')}"
        case "discord", {"channel": channel, "kind": kind}:
            server = "@me" if kind == "direct" else (entry.workspace or "").rpartition(":")[2]
            return f"https://discord.com/channels/{server}/{channel}"
        case "web", _ if asked_in.startswith("web:"):
            return f"/threads/{quote(thread.id, safe='')}"
    return None


COMMANDS = (
    Command(r"my report #?(\d{1,6})", send, needs_report=False),
    Command(
        r"(?:(?:list|show|search)(?: me)? )?my reports:?"
        r"(?:(?: on| about| for)? (\S{1,60}(?: \S{1,60}){0,3}))?",
        list_,
        needs_report=False,
    ),
)
