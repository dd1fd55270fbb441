"""Links to a report."""

import re
from datetime import UTC, datetime, timedelta

from agent.command import VERSION, Command
from agent.commands import own_reports
from agent.commands.history import version_of
from agent.commands.settings import ShareSettings
from agent.errors import FootnoteError
from agent.messages import Button, Outcome
from agent.report.markdown import paragraphs
from agent.report.model import Report
from agent.store import files, shares, threads
from agent.store.shares import Scope
from agent.text import counted, escape
from agent.turn import Turn

HOURS = {"minute": 1 / 60, "hour": 1, "day": 24, "week": 168, "month": 720, "year": 8760}
MAX_YEARS = 10
COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_PERIOD = rf" for (\d{{1,9}}|an?|{'|'.join(COUNTS)}) ?({'|'.join(HOURS)})s?"
_FILES = r" with (?:the )?(whole )?(?:files?|pages)"
_REPORT = r" (?:it|this|(?:this|the) report)"
# "Give me the link" may be about a source, and must publish nothing.
_A_LINK = r"(?:share a|(?:make|create|get|give me|send me) a (?:public|share|shareable)) link"


async def share(turn: Turn, version: str | None, wishes: str, *_: str | None) -> Outcome:
    await _check_allowed(turn, "share its report")
    if not turn.report:
        raise FootnoteError("There is no report in this thread to share yet.")
    report = await version_of(turn, int(version)) if version else turn.report
    until, scope = _expiry(wishes), _scope(wishes)
    settings = ShareSettings.read()
    if not settings.footnote_public_url:
        why = (
            "I can't make a link, because Footnote has no public address here. "
            f"Here is version {report.version} as a PDF to forward. "
            "For links, whoever runs Footnote can set `FOOTNOTE_PUBLIC_URL`."
        )
        return await own_reports.as_pdf(turn, report, why)
    expires_at = until.timestamp() if until else None
    token = await shares.create(turn.db, turn.request, report, scope, expires_at)
    lasting = f"until {until:%Y-%m-%d %H:%M} UTC, or " if until else ""
    return Outcome(
        message=paragraphs(
            f"{settings.links_start}/{token}",
            f"Anyone with this link can read **{escape(report.title)}**, version {report.version}, "
            f"{lasting}until you say `unshare`. Later edits do not change what it shows.",
            await _what_is_shown(turn, report, scope),
        ),
        buttons=(Button(label="Unshare", says="unshare"),),
    )


async def unshare(turn: Turn) -> Outcome:
    await _check_allowed(turn, "revoke its links")
    count = await shares.revoke(turn.db, turn.request.thread)
    if not count:
        return Outcome(message="No link to a report of this thread is open.")
    return Outcome(message=f"Revoked {counted(count, 'link')}. Nothing here is shared any longer.")


async def _check_allowed(turn: Turn, action: str) -> None:
    author, thread = turn.request.author, await threads.get(turn.db, turn.request.thread)
    if not (author.admin or (thread and thread.owner == author.id)):
        raise FootnoteError(
            f"Only the person who started this thread, or an administrator, can {action}. "
            "Ask one of them."
        )


def _expiry(wishes: str) -> datetime | None:
    period = re.search(_PERIOD, wishes.lower())
    if not period:
        return None
    count, unit = period.groups()
    hours = HOURS[unit] * (
        int(count) if count.isdecimal() else COUNTS.index(count) + 1 if count in COUNTS else 1
    )
    if not 0 < hours <= MAX_YEARS * HOURS["year"]:
        raise FootnoteError(
            f'A link can last from a minute to {MAX_YEARS} years. Try "share for 7 days", '
            'or "share" for a link that lasts until it is revoked.'
        )
    return datetime.now(UTC) + timedelta(hours=hours)


def _scope(wishes: str) -> Scope:
    found = re.search(_FILES, wishes, re.I)
    return "passages" if not found else "files" if found[1] else "pages"


async def _what_is_shown(turn: Turn, report: Report, scope: Scope) -> str:
    sources = report.sources.values()
    has_pdfs = any(map(shares.has_pdf_page, report.passages.values()))
    if scope == "passages":
        offer = " `share with files` also shows the PDF pages that they are on." * has_pdfs
        return f"It shows the cited passages, and nothing else of the sources.{offer}"
    pages = " and the whole of each PDF page that they are on" * has_pdfs
    held = {file.digest for file in await files.held_by(turn.db, turn.request.thread)}
    names = ", ".join(escape(source.file or "") for source in sources if source.digest in held)
    if scope == "files" and names:
        return f"It shows the cited passages{pages}, and lets readers download {names}."
    offer = " `share with whole files` allows that." * bool(names)
    return f"It shows the cited passages{pages}. No file can be downloaded.{offer}"


COMMANDS = (
    Command(
        rf"(?:share|{_A_LINK}(?: to)?)(?:{_REPORT}| {VERSION})?"
        rf"((?:,?(?: and)?(?:{_PERIOD}|{_FILES})){{0,2}})",
        share,
        needs_report=False,  # Or "share for 7 days" in an empty thread would be researched.
        typed_only=True,
    ),
    Command(
        rf"(?:unshare|stop sharing)(?:{_REPORT})?"
        r"|revoke(?: the| this| that| all(?: the)?)?(?: shared?| public)? links?",
        unshare,
        needs_report=False,
        typed_only=True,
    ),
    *own_reports.COMMANDS,
)
