"""A question gets a checked, cited answer, and the draft is left alone."""

from typing import Any

from langgraph.runtime import Runtime
from langgraph.types import Command

from agent import wording
from agent.assignments import Assignment, Plan, Written
from agent.messages import Outcome
from agent.quoting.subject import doubt
from agent.report import digest
from agent.report.markdown import Markdown, bullets, paragraphs
from agent.report.model import Report, Section
from agent.report.tally import tally
from agent.research.branch import fan_out
from agent.retries import TRY_AGAIN
from agent.revise.reach import plan_for
from agent.routes import Route
from agent.state import Json, State, concluded, results_of
from agent.store import evidence
from agent.text import escape
from agent.turn import Turn

ANSWER_WORDS = 110


async def ask(state: State, runtime: Runtime[Turn]) -> Command[Any]:
    turn = runtime.context
    assert turn.report
    question = Route.model_validate(state["route"]).text or turn.request.text
    plan, unread = await plan_for(turn, turn.report, [question_for(turn, turn.report, question)])
    plan = plan.but(notes=unread)
    turn.board.announce("Looking it up")
    return Command(goto=fan_out("answer", plan), update={"plan": plan.plain()})


async def reply(state: State, runtime: Runtime[Turn]) -> Json:
    turn, plan = runtime.context, Plan.model_validate(state["plan"])
    assert turn.report
    outcome, answer = await answered(turn, turn.report, plan, results_of(state)[0])
    if answer is None:
        return concluded(state, outcome, "found no answer")
    footer = f"*{tally(answer)} · {digest.cost(turn.meter.usage)}*"
    outcome = outcome.but(message=paragraphs(outcome.message, footer))
    return concluded(state, outcome, "answered", answer=answer, unfinished=None, awaits_files=False)


def question_for(turn: Turn, report: Report, question: str) -> Assignment:
    message = turn.request.text
    return Assignment(
        section=Section(id="answer", heading="Answer"),
        task="answer",
        words=wording.words_asked(question) or ANSWER_WORDS,
        instruction=question if question == message else f"{question} (As asked: {message})",
        lookups=(wording.without_addresses(question) or question,),
        web="fallback" if turn.may_use_web(report) else "never",
        public_scope=wording.without_addresses(message),
    )


async def answered(
    turn: Turn, report: Report, plan: Plan, result: Written
) -> tuple[Outcome, Report | None]:
    """What to say, and the answer as a one-section report with the draft's source numbers."""
    notes = bullets(map(escape, [*plan.notes, *result.outages]))
    if result.failure:
        message = paragraphs(escape(f"I could not answer your question. {result.failure}"), notes)
        return Outcome(status="failed", message=message, buttons=(TRY_AGAIN,)), None
    if not result.sections:
        searched = plan.assignments[-1].web != "never" and not result.outages
        said = f"I found no answer in this thread's evidence{' or on the web' * searched}."
        if turn.quotes:
            said += " Without a model I go by your words, so try those that a source would use."
        return Outcome(status="nothing_found", message=paragraphs(said, notes)), None
    (section,) = result.sections
    held = await evidence.held(turn.db, turn.request.thread, plan.draft, section.passages)
    answer = report.but(notes=(), removed=result.removed).with_sections([section], held)
    markdown = Markdown(answer, linked=True, typeset=False)
    references = digest.references(markdown, section.sentences)
    warning = doubt(turn.request.text, section.sentences, report.brief.files) if turn.quotes else ""
    message = paragraphs(markdown.blocks(section), escape(warning), references, notes)
    return Outcome(message=message), answer
