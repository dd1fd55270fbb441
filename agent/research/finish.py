"""From the branches' sections to a whole report, past the final critic."""

import asyncio
from collections.abc import Sequence
from typing import Any

from langgraph.graph import END
from langgraph.runtime import Runtime
from langgraph.types import Command

from agent import wording
from agent.assignments import Assignment, Frame, Plan, Review, Written
from agent.budgets import shape_for
from agent.delivery import deliver_new
from agent.lane import in_lane
from agent.models import ModelError
from agent.quoting import framer as by_copying
from agent.report.frame import FRAME_STEP, frame_section, with_parts
from agent.report.model import Report, Section, Sentence
from agent.report.support import without_repeats, without_sentences
from agent.report.trimming import trimmed
from agent.research import follow_ups
from agent.research.branch import fan_out
from agent.research.shortfalls import nothing_to_report, shortfalls
from agent.state import State, concluded, results_of
from agent.store import evidence
from agent.text import short_id
from agent.turn import Turn

EXTENDED, REVIEWED = 1, 2  # How far a report has come through its follow-ups.
CUT_SHORT = "Partial. The turn's budget of {} ran out, so the research stopped early."


async def finish(state: State, runtime: Runtime[Turn]) -> Command[Any]:
    turn = runtime.context
    plan, results = Plan.model_validate(state["plan"]), results_of(state)
    turn.take_on(plan)
    held = await evidence.held(turn.db, turn.request.thread, plan.draft)
    body = await in_lane(lambda: _body(plan, results))
    if not body:
        outcome = nothing_to_report(plan, results)
        return Command(goto=END, update=concluded(state, outcome, "found nothing", proposal=None))
    report = Report(title="", brief=plan.brief, sections=(), draft=plan.draft)
    report = report.with_sections(body, held)

    def send_back(assignments: Sequence[Assignment], stage: int) -> Command[Any]:
        more = plan.but(assignments=[*plan.assignments, *assignments], held=[p.id for p in held])
        sends = fan_out("subtopic", more, start=len(plan.assignments))
        return Command(goto=sends, update={"plan": more.plain(), "follow_ups": stage})

    failed = any(result.failure for result in results)
    may_go_on = plan.brief.depth != "quick" and not failed and not turn.meter.spent
    public = not any(passage.source.file for passage in held) and not plan.brief.links
    length_asked = bool(turn.request.words or wording.words_asked(plan.brief.request))
    if state["follow_ups"] < EXTENDED and not failed and not turn.meter.spent:
        wanted = length_asked or plan.brief.depth == "deep"
        # Quoting has taken all that answers a question, so only a summary has more to give.
        wanted &= not turn.quotes or any(each.given for each in plan.assignments)
        if wanted and (more := follow_ups.extensions(plan, results, report, public=public)):
            return send_back(more, EXTENDED)

    cut_short = _cut_short(turn, results)
    turn.board.list_steps({FRAME_STEP: "Summary and key facts"})
    turn.board.step(FRAME_STEP, "writing")
    reviewing = turn.author.review(turn, report) if may_go_on else _no_review()
    frame, review = await asyncio.gather(frame_for(turn, report), reviewing)
    if review.missing and state["follow_ups"] < REVIEWED:
        missing = follow_ups.missing_subtopic(plan, review.missing, public=public)
        return send_back([missing], REVIEWED)

    cited = {key for part in frame.sections for s in part.sentences for key in s.rests_on}
    body = without_sentences(body, [key for key in review.repeats if key not in cited])
    report = report.but(title=frame.title, source_numbers={}, passages={})
    report = with_parts(
        report.but(sections=[s.but(id=f"s{n}") for n, s in enumerate(body, 1)]),
        [*frame.sections, _open_questions(plan, results)],
        held,
    )
    report = report.but(
        notes=[*shortfalls(turn, plan, results), *(cut_short if not failed else [])],
        removed=[*(removal for result in results for removal in result.removed), *frame.removed],
    )
    partial = failed or bool(cut_short)
    outcome = await deliver_new(turn, report, partial=partial, length_asked=length_asked)
    remembered = {"new_files": (), "proposal": None, "answer": None}
    return Command(goto=END, update=concluded(state, outcome, "wrote the report", **remembered))


async def frame_for(turn: Turn, report: Report) -> Frame:
    """The author's frame or, failing that, one of the body's own checked sentences."""
    if not turn.meter.spent:
        try:
            frame = await turn.author.frame(turn, report)
            if any(part.role == "summary" and part.blocks for part in frame.sections):
                return frame
            return (await by_copying.frame(turn, report)).but(
                title=frame.title, removed=frame.removed
            )
        except ModelError:
            pass  # The body is written and checked; it must not be lost for want of a summary.
    return await by_copying.frame(turn, report)


def _cut_short(turn: Turn, results: Sequence[Written]) -> list[str]:
    """A note, if a spent budget cost the report its last steps or a search that it needed."""
    if turn.meter.spent:
        return [CUT_SHORT.format("tokens or time")]
    wanting = any(result.thin or not result.sections for result in results)
    return [CUT_SHORT.format("searches")] if wanting and not turn.meter.may_search else []


async def _no_review() -> Review:
    return Review()


def _body(plan: Plan, results: Sequence[Written]) -> list[Section]:
    """Each section as last written, without repeats, and no longer than was asked."""
    latest = {section.id: section for result in results for section in result.sections}
    sections = without_repeats(list(latest.values()))
    allowed = shape_for(plan.brief.words).body_words * (1 + follow_ups.TOLERANCE)
    total = sum(section.words for section in sections)
    if total <= allowed:
        return sections
    return [trimmed(section, section.words * (allowed / total - 0.03)) for section in sections]


def _open_questions(plan: Plan, results: Sequence[Written]) -> Section:
    gaps: dict[str, tuple[str, ...]] = {}
    for assignment, result in zip(plan.assignments, results, strict=True):
        grew = result.sections and result.sections[0].words > assignment.section.words
        if grew or assignment.task != "extend":
            gaps[assignment.section.id] = result.gaps
    questions = [*dict.fromkeys(gap for own in gaps.values() for gap in own)]
    most = shape_for(plan.brief.words).open_questions
    sentences = [Sentence(id=short_id("q", q), text=q, verdict="framing") for q in questions[:most]]
    return frame_section("open_questions", sentences, plan.brief.language)
