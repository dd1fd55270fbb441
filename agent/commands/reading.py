"""Reading the report: in the thread, or as a file."""

import re

from agent.command import VERSION, Command
from agent.commands.history import version_of
from agent.delivery import images_of
from agent.errors import FootnoteError
from agent.messages import Outcome, Upload
from agent.report.digest import read_out
from agent.report.exports import FORMATS, export
from agent.report.markdown import Markdown, bullets, paragraphs
from agent.store import files
from agent.text import counted, escape
from agent.turn import Turn

FORMAT_NAMES = {"word": "docx", "markdown": "md", "bibtex": "bib"}
_OTHER_FORMATS = "xlsx?|excel|csv|pptx?|powerpoint|slides|odt|epub|rtf|txt|text|json|xml|(?:la)?tex"
_EXPORT = r"(?:export|download)(?: it| this| that| th(?:e|is) report)?"
HELP = """\
Give me a topic or a question, with files or links if you like, and I write a report in which \
every fact leads to its passage. Then talk to me in its thread:

- **Change it** in your own words: *shorten the part on costs*, *add a table of prices*, \
*translate it into German*, *drop source 3*. Only that part changes.
- **Ask** about it: *why is it cheaper?* or *where does that figure come from?*
- **Read**: `show 2`, `show all`, `sources`, `source 3`, `removed`
- **Versions**: `undo`, `redo`, `history`, `diff`, `restore 2`, `reports`
- **Files**: `export pdf` (or `docx`, `html`, `md`, `bib`), `remember this file`, `files`
- **Code**: *write the code for this*, then *add logging to main.py* or `zip`
- **News**: `/news`, with topics if you like; `news settings`; \
*news every weekday at 8:00 Berlin time*; `subscriptions`
- **Figures**: *add a chart of the prices*, *add a picture of a heat pump*, *remove the diagram*
- **Pass it on**: `share`, `share for 7 days`, `unshare`; `my reports` finds your own
- `stop` ends what is running, and `try again` repeats what failed.
- `usage` shows today's budget, and `forget this thread` deletes all that I hold of it."""


async def help_(turn: Turn) -> Outcome:
    return Outcome(message=HELP)


async def show(turn: Turn, numbers: str | None = None) -> Outcome:
    report = turn.report
    assert report
    sections = list(report.sections)
    if numbers:
        wanted = [int(number) for number in re.findall(r"\d+", numbers)]
        if not all(1 <= number <= len(report.numbered) for number in wanted):
            count = counted(len(report.numbered), "section")
            raise FootnoteError(f'The report has {count}. Say "show 1", or "show all".')
        sections = [report.numbered[number - 1] for number in wanted]
    text = read_out(Markdown(report, linked=True, typeset=False), sections)
    images = await images_of(turn, report, (block for s in sections for block in s.blocks))
    title = "" if numbers else f"## {escape(report.title)}"
    return Outcome(message=paragraphs(title, text), uploads=tuple(images))


async def send_file(turn: Turn, version: str | None, kind: str, evidence: str | None) -> Outcome:
    report = await version_of(turn, int(version)) if version else turn.report
    assert report
    kind = FORMAT_NAMES.get(kind.lower(), kind.lower())
    exported = await export(turn.db, report, kind, evidence=bool(evidence))
    file = await files.save(turn.db, turn.request.thread, exported.name, exported.data)
    message = paragraphs(
        f"Here is version {report.version}.", bullets(map(escape, exported.warnings))
    )
    return Outcome(message=message, uploads=(Upload(file=file),))


async def ask_for_format(turn: Turn) -> Outcome:
    choices = ", ".join(f"`export {kind}`" for kind in FORMATS)
    return Outcome(message=f"Which format? Say one of: {choices}.")


COMMANDS = (
    Command(r"help|\?|hi|hello|hey|what can you do", help_, needs_report=False),
    Command(r"show(?: me)?(?: sections?)? (\d{1,3}(?:(?:, ?| and | )\d{1,3})*)", show),
    Command(r"show(?: me)?(?: all| everything| it| the(?: whole| full)? report)?", show),
    Command(
        r"(?:(?:export|download|send|save|share|give|get|make|turn|convert|(?:can|could) i "
        rf"(?:get|have))(?: me| us| it| this| that| th(?:e|is) report| {VERSION})* )?"
        r"(?:as |(?:in)?to |in )?(?:an? |the )?(pdf|docx|word|html|md|markdown|bib|bibtex)"
        r"(?: file| doc(?:ument)?| version)?(?: of (?:it|this|th(?:e|is) report))?"
        r"(,? with(?: the| an)?(?: quoted| cited)? (?:evidence(?: appendix)?|passages|appendix))?",
        send_file,
    ),
    Command(_EXPORT, ask_for_format),
    # To be told which formats there are. Without "as", a word may be a topic's: "export controls".
    Command(rf"{_EXPORT} ()as (?:an? )?(?!zip)(\w{{2,20}})(?: file)?()", send_file),
    Command(rf"{_EXPORT} ()(?:(?:in)?to |in )?({_OTHER_FORMATS})()", send_file),
)
