"""Showing the evidence itself."""

import re
from collections.abc import Sequence

from agent.command import Command
from agent.documents import Passage
from agent.errors import FootnoteError
from agent.evidence.checks import has_figures
from agent.links import without_links
from agent.messages import Outcome
from agent.report.markdown import Markdown, bullets, paragraphs, source_line
from agent.report.model import Report, Sentence
from agent.report.naming import likeliest_sentence
from agent.text import counted, escape
from agent.turn import Turn

MAX_PASSAGES = 4
_POINTS_AT_A_CLAIM = re.compile(
    r"\d|[\"“]|\b(?:figure|number|claim|quote|statistic|that|this)\b", re.I
)
_POINTING_WORDS = re.compile(r"\b(?:figures?|numbers?|claims?|quote|statistic|come)\b", re.I)
_WHY_UNCITED = {
    "user": "Those are the author's own words, so they have no source.",
    "example": "That is an example made up to teach, so it has no source.",
}


async def sources(turn: Turn) -> Outcome:
    assert turn.report
    listed = Markdown(turn.report).sources()
    return Outcome(message=paragraphs(listed, "`source 1` shows the passages cited from one."))


async def source(turn: Turn, number: str) -> Outcome:
    for report in filter(None, [turn.report, turn.answer]):
        cited = [p for p in report.passages.values() if report.number_of(p) == int(number)]
        if cited:
            cited.sort(key=lambda passage: passage.page or 0)
            more = len(cited) - MAX_PASSAGES
            rest = f"`export pdf with evidence` has {counted(more, 'more passage')}." * (more > 0)
            return Outcome(message=paragraphs(_quoted(report, cited[:MAX_PASSAGES]), rest))
    raise FootnoteError(f'The report cites no source {number}. Say "sources" to see them.')


async def removed(turn: Turn) -> Outcome:
    removals = [r for report in filter(None, [turn.report, turn.answer]) for r in report.removed]
    if not removals:
        return Outcome(message="No claim was removed: all that were checked passed.")
    lines = [f"~~{escape(r.text)}~~ Why: {escape(r.reason)}" for r in removals]
    return Outcome(
        message=paragraphs("These claims failed their check and were left out:", bullets(lines))
    )


async def origin(turn: Turn, claim: str) -> Outcome | None:
    """Where a claim comes from. "Where does heat come from?" is a question, and is passed on."""
    return trace(turn, claim) if _POINTS_AT_A_CLAIM.search(claim) else None


def trace(turn: Turn, claim: str) -> Outcome:
    """Show the passages behind the sentence that some words point at."""
    assert turn.report
    words = _POINTING_WORDS.sub("", claim)
    places = [(r, s) for r in filter(None, [turn.answer, turn.report]) for s in r.sentences]
    sentence = likeliest_sentence([s for _, s in places], words) or _last_figure(turn)
    if sentence is None:
        return Outcome(message="Which claim do you mean? Give me the figure or a few of its words.")
    report = next(report for report, each in places if each == sentence)
    bases = [each for each in report.sentences if each.id in sentence.rests_on]
    cited = report.cited_by(sentence) or [p for base in bases for p in report.cited_by(base)]
    return Outcome(
        message=paragraphs(
            Markdown(report, linked=True).sentence(sentence),
            "That is a judgement, drawn from this:" * (sentence.verdict == "inferred"),
            bullets(f"Calculated: {escape(line)}" for line in sentence.arithmetic),
            _quoted(report, [*dict.fromkeys(cited)][:MAX_PASSAGES])
            or _WHY_UNCITED.get(sentence.verdict, "That sentence cites no source."),
        )
    )


def _last_figure(turn: Turn) -> Sentence | None:
    """ "That figure": the first one in the last answer, or else in the report's summary."""
    assert turn.report
    shown = turn.answer or turn.report.part("summary")
    return next((s for s in shown.sentences if has_figures(s.text)), None) if shown else None


def _quoted(report: Report, passages: Sequence[Passage]) -> str:
    parts, named = [], None
    for passage in passages:
        if passage.source != named:
            named = passage.source
            parts.append(source_line(report.number_of(passage), named))
        lines = [escape(without_links(line)) for line in passage.text.splitlines() if line.strip()]
        lines += [f"— {escape(passage.place)}"] if passage.place else []
        parts.append("  \n".join(f"> {line}" for line in lines))
    return paragraphs(*parts)


COMMANDS = (
    Command(r"(?:show(?: me)? |list )?(?:the )?sources", sources),
    Command(r"(?:show(?: me)? )?source \[?(\d{1,4})\]?", source),
    Command(r"(?:show(?: me)? )?(?:what was )?removed(?: claims)?", removed),
    Command(r"where (?:does|did|do|is) (.+?)(?: come)? from", origin),
)
