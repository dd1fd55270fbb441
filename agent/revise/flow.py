"""An edit's two steps: make or assign each operation, then put the results in their places."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import Any

from langgraph.graph import END
from langgraph.runtime import Runtime
from langgraph.types import Command

from agent import commands, wording
from agent.assignments import Assignment, Plan, Written
from agent.delivery import deliver_change, length_remarks
from agent.errors import FootnoteError
from agent.messages import Outcome
from agent.news.counts import recounted
from agent.report.changes import changes
from agent.report.markdown import bullets, paragraphs
from agent.report.model import Report
from agent.report.naming import sections_by_name
from agent.report.support import has_substance
from agent.research.branch import fan_out
from agent.retries import TRY_AGAIN
from agent.revise import arranging, dictating, picturing, rewriting, sourcing
from agent.revise.answer import answered, question_for
from agent.revise.reach import plan_for
from agent.revise.reframing import reframed
from agent.revise.results import taken_in
from agent.revise.revision import Prepared, Revision, Unclear
from agent.routes import Edit, Operation, Route
from agent.state import Json, State, concluded, results_of
from agent.text import counted, escape
from agent.turn import Turn

# The edits of one message are made in this order, so that a writer is given a section in its
# final shape, and a heading that the user chose is not translated.
OPERATIONS: dict[Operation, Callable[[Revision, Edit], Awaitable[None]]] = {
    "undo": arranging.undo,
    "remove": arranging.remove,
    "move": arranging.move,
    "merge": arranging.merge,
    "split": arranging.split,
    "add_section": rewriting.add_section,
    "remove_figure": arranging.remove_figure,
    "dictate": dictating.dictate,
    "drop_source": sourcing.drop_source,
    "use_files": sourcing.use_files,
    "rewrite": rewriting.rewrite,
    "sentence": rewriting.sentence,
    "shorten": rewriting.shorten,
    "expand": rewriting.expand,
    "length": rewriting.length,
    "add_table": rewriting.add_figure,
    "add_chart": rewriting.add_figure,
    "add_diagram": rewriting.add_figure,
    "add_picture": picturing.add_picture,
    "illustrate": picturing.illustrate,
    "style": rewriting.style,
    "translate": rewriting.translate,
    "recheck": rewriting.recheck,
    "retitle": arranging.retitle,
}
# These count positions, so among themselves they keep the order of the message.
_PLACING = ("remove", "move", "merge", "split", "add_section")


async def prepare(state: State, runtime: Runtime[Turn]) -> Command[Any]:
    turn, route = runtime.context, Route.model_validate(state["route"])
    assert turn.report
    revision = Revision(turn, original=turn.report, report=turn.report, edits=route.edits)
    try:
        for edit in sorted(route.edits, key=_turn_of):
            await OPERATIONS[edit.op](revision, edit)
            if not any(
                s.id in revision.assignments or has_substance(s) for s in revision.report.body
            ):
                raise Unclear("That would leave nothing of the report. Which part should stay?")
    except Unclear as question:
        outcome = Outcome(message=escape(str(question)))
        return Command(goto=END, update=concluded(state, outcome, f"asked back: {question}"))
    # A later operation may have renamed, changed or removed a section that was assigned.
    assignments = [
        revision.assignments[section.id].but(section=section)
        for section in revision.report.sections
        if section.id in revision.assignments
    ]
    asks = re.search("[?？؟]|\\b(?:what|why|how)\\b", turn.request.text, re.I)
    if route.text and asks and not _is_export(route):
        assignments.append(question_for(turn, revision.report, route.text))
    plan, unread = await plan_for(turn, revision.report, assignments)
    prepared = Prepared(
        report=revision.report,
        remarks=(*revision.remarks, *unread),
        reframe=revision.reframe,
        renew=tuple(revision.renew),
    )
    turn.board.announce("Editing")
    return Command(
        goto=fan_out("edit", plan) or "apply",
        update={"plan": plan.plain(), "revision": prepared.plain()},
    )


async def apply(state: State, runtime: Runtime[Turn]) -> Json:
    turn, plan = runtime.context, Plan.model_validate(state["plan"])
    assert turn.report
    turn.take_on(plan)
    work = list(zip(plan.assignments, results_of(state), strict=True))
    question = work.pop()[1] if work and work[-1][0].task == "answer" else None
    outcome = await _revised(turn, turn.report, Prepared.model_validate(state["revision"]), work)
    report, answer = outcome.report or turn.report, None
    route = Route.model_validate(state["route"])
    if _is_export(route) and outcome.status != "failed":
        outcome = await _with_export(replace(turn, report=report), outcome, route.text)
    if question:
        said, answer = await answered(turn, report, plan, question)
        outcome = outcome.but(
            message=paragraphs(outcome.message, "**Your question**", said.message)
        )
    if outcome.report is None:
        return concluded(state, outcome, "changed nothing", answer=answer or turn.answer)
    return concluded(
        state,
        outcome,
        "; ".join(_as_remembered(edit, turn.report, report) for edit in route.edits),
        new_files=[file for file in turn.new_files if file not in report.brief.files],
        answer=answer,
        unfinished=None,
        awaits_files=False,
    )


def _is_export(route: Route) -> bool:
    return route.text.startswith("export ")


async def _with_export(turn: Turn, outcome: Outcome, command: str) -> Outcome:
    try:
        sent = await commands.run(turn, command, typed=False) or Outcome(message="")
    except FootnoteError as error:  # The edit is made, and must not fail with its export.
        sent = Outcome(message=escape(str(error)))
    return outcome.but(
        message=paragraphs(outcome.message, sent.message), uploads=sent.uploads + outcome.uploads
    )


def _turn_of(edit: Edit) -> int:
    return [*OPERATIONS].index("remove" if edit.op in _PLACING else edit.op)


def _as_remembered(edit: Edit, old: Report, new: Report) -> str:
    """Such as "move 3 (now 1)", so that "that one" still finds the section."""
    before = sections_by_name(old)
    ids = {before[name].id for name in edit.sections if name in before}
    if not edit.sections or edit.op in ("split", "add_section"):
        ids |= {c.new.id for c in changes(old, new) if c.new and c.new.role == "body" and c.added}
    now = [name for name, section in sections_by_name(new).items() if section.id in ids]
    moved = f"(now {','.join(now)})" if now and set(now) != set(edit.sections) else ""
    return " ".join(filter(None, [edit.op, ",".join(edit.sections), moved]))


async def _revised(
    turn: Turn, old: Report, prepared: Prepared, work: Sequence[tuple[Assignment, Written]]
) -> Outcome:
    new, remarks = await taken_in(turn, prepared.report, work)
    new = recounted(new, earlier=old) if new.kind == "news" else new
    remarks = [*prepared.remarks, *remarks]
    results = [result for _, result in work]
    failed = any(result.failure for result in results)
    # A tone or a language is taken on only if some of the text has taken it on.
    took_hold = not results or any(result.sections for result in results)
    is_sweeping = prepared.reframe or old.brief.voice != new.brief.voice
    if not new.body or not (took_hold if is_sweeping else _differs(old, new) or prepared.renew):
        return _unchanged(remarks, failed=failed)

    new = new.but(removed=[*new.removed, *(each for r in results for each in r.removed)])
    new = await reframed(turn, new, prepared, {assignment.section.id for assignment, _ in work})
    if new.brief.words != old.brief.words and (
        new.brief.words > old.brief.words or wording.words_asked(turn.request.text)
    ):
        remarks += length_remarks(new)
    if not _differs(old, new) and old.brief == new.brief.but(words=old.brief.words):
        return _unchanged(remarks, failed=failed)
    if dropped := len(new.removed) - len(prepared.report.removed):
        claims = counted(dropped, "claim")
        remarks.append(f'{claims} failed the check. Say "removed" to see why.')
    remarks += sourcing.title_remarks(old, new)
    return await deliver_change(turn, old, new, [*dict.fromkeys(remarks)], partial=failed)


def _differs(old: Report, new: Report) -> bool:
    return old.title != new.title or bool(changes(old, new))


def _unchanged(remarks: list[str], *, failed: bool) -> Outcome:
    message = paragraphs("The draft is unchanged.", bullets(map(escape, dict.fromkeys(remarks))))
    if failed:
        return Outcome(status="failed", message=message, buttons=(TRY_AGAIN,))
    return Outcome(status="nothing_found" if remarks else "done", message=message)
