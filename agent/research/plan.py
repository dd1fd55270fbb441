"""From a request to a plan, with a pause for the user's approval if they want one."""

import asyncio
from typing import Any

from langgraph.graph import END
from langgraph.runtime import Runtime
from langgraph.types import Command, interrupt

from agent import wording
from agent.assignments import Assignment, Plan
from agent.author import Outline
from agent.budgets import EFFORTS, MAX_WORDS, MIN_WORDS, shape_for, within_limits
from agent.language import detect
from agent.messages import Button, Outcome
from agent.report.markdown import bullets, paragraphs
from agent.report.model import Brief
from agent.research.branch import fan_out
from agent.research.conversation import conversation_file
from agent.research.gather import background_files, whereabouts
from agent.research.material import Material, deal, read_material, sought_by
from agent.state import Json, State, concluded, memory_of
from agent.store import evidence, versions
from agent.text import counted, escape
from agent.turn import Turn

WORDS_FOR_A_NARROW_PLAN = 280  # For each of its sections.
COVER_RATIO = 3  # Words from all along a document, for each word of its summary.
DEEP_FIRST_SHARE = 0.8  # The rest of a deep report's words is for the gaps that it finds.


async def plan(state: State, runtime: Runtime[Turn]) -> Command[Any]:
    turn, proposal = runtime.context, memory_of(state).proposal
    if proposal:
        brief = proposal.brief.but(wishes=[*proposal.brief.wishes, turn.request.text])
        brief = brief.but(
            words=within_limits(wording.words_asked(turn.request.text) or brief.words)
        )
        brief = brief.but(files=[*dict.fromkeys([*brief.files, *turn.new_files])])
    else:
        brief = await _brief(turn)
    turn.board.announce("Reading what you sent" if brief.files or brief.links else "Planning")
    material = await read_material(turn, brief.files, brief.links)
    if material.notes and not material.documents and _is_about_material(brief):
        outcome = Outcome(status="failed", message=paragraphs(*map(escape, material.notes)))
        return Command(
            goto=END, update=concluded(state, outcome, "", new_files=(), awaits_files=True)
        )

    turn.board.announce("Planning")
    brief = brief.but(files=material.files)
    earlier = proposal.outline if proposal else ()
    outline = await turn.author.outline(turn, brief, material.overviews, earlier)
    planned = await _complete(turn, outline, material, asked_words=_asked_words(turn))
    if proposal or turn.wants_to_see_the_plan:
        update = concluded(state, _propose(turn, planned), "proposed a plan", proposal=planned)
        return Command(goto="await_approval", update=update)
    return Command(goto=fan_out("subtopic", planned), update={"plan": planned.plain()})


def await_approval(state: State) -> Json:
    """Rest here, across restarts, until the next message. The supervisor reads that."""
    interrupt("The plan waits for approval.")
    return {}


def _asked_words(turn: Turn) -> int | None:
    return turn.request.words or wording.words_asked(turn.request.text)


async def _brief(turn: Turn) -> Brief:
    request = turn.request
    text = request.text.strip()
    depth = request.depth or wording.depth_asked(text) or "standard"
    files = turn.new_files or (turn.files if wording.speaks_of_files(text) else ())
    talk = [await conversation_file(turn)] if request.context else []
    return Brief(
        request=text,
        language=detect(wording.without_addresses(text)),
        words=within_limits(_asked_words(turn) or EFFORTS[depth].words),
        depth=depth,
        web=request.web and turn.web.available and not wording.forbids_web(text),
        sites=tuple(wording.only_sites(text)),
        excluded_sites=tuple(wording.excluded_sites(text)),
        files=(*files, *talk),
        links=tuple(wording.links(text)),
    )


def _is_about_material(brief: Brief) -> bool:
    few_words = len(wording.without_addresses(brief.request).split()) < 3
    return wording.speaks_of_files(brief.request) or (bool(brief.links) and few_words)


async def _complete(
    turn: Turn, outline: Outline, material: Material, asked_words: int | None
) -> Plan:
    """Give an outline's sections their ids, their words and the evidence that is theirs already."""
    brief, assignments = outline.brief, outline.assignments
    # A model plans few sections for a narrow request; without one, questions count as narrow.
    asks = wording.topic(brief.request).endswith("?") and not outline.whole_documents
    is_narrow = asks if turn.quotes else len(assignments) < 3
    if is_narrow and not asked_words:
        brief = brief.but(words=min(brief.words, WORDS_FOR_A_NARROW_PLAN * len(assignments)))
    body_words = shape_for(brief.words).body_words
    share = DEEP_FIRST_SHARE if brief.depth == "deep" and not turn.quotes else 1
    topics = [sought_by(each) for each in assignments]
    covering = COVER_RATIO * body_words if outline.whole_documents else 0
    hands = await asyncio.to_thread(
        lambda: deal(material.cover(covering) if covering else [], topics)
    )

    history = await versions.history(turn.db, turn.request.thread)
    draft = max((entry.draft for entry in history), default=0) + 1
    await evidence.clear(turn.db, turn.request.thread, draft)  # A stopped turn may have left some.
    held = [*material.linked, *(passage for hand in hands for passage in hand)]
    await evidence.hold(turn.db, turn.request.thread, draft, held)

    def completed(number: int, assignment: Assignment) -> Assignment:
        return assignment.but(
            section=assignment.section.but(id=f"s{number + 1}"),
            words=round(body_words * share / len(assignments)),
            given=[passage.id for passage in hands[number]],
            web=assignment.web if brief.web else "never",
        )

    notes = list(material.notes)
    if asked_words and not MIN_WORDS <= asked_words <= MAX_WORDS:
        notes.append(
            f"Reports run from {MIN_WORDS} to {MAX_WORDS:,} words, so I aimed at {brief.words:,}."
        )
    material_alone = bool(material.documents) and all(a.web == "never" for a in assignments)
    return Plan(
        brief=brief,
        draft=draft,
        assignments=tuple(completed(n, each) for n, each in enumerate(assignments)),
        outline=tuple(each.section.heading for each in assignments),
        terms=outline.terms,
        held=tuple(passage.id for passage in material.linked),
        background=() if material_alone else await background_files(turn, brief),
        standing=turn.request.standing_documents and not material_alone,
        notes=tuple(notes),
    )


def _propose(turn: Turn, planned: Plan) -> Outcome:
    sections = "\n".join(
        f"{n}. **{escape(each.section.heading)}**"
        + (f": {escape(each.section.scope)}" if each.section.scope and not turn.quotes else "")
        for n, each in enumerate(planned.assignments, 1)
    )
    message = paragraphs(
        f"My plan for about {counted(planned.brief.words, 'word')}, from {whereabouts(planned)}:",
        sections,
        bullets(map(escape, planned.notes)),
        'Say "go ahead", or tell me what to change.',
    )
    return Outcome(message=message, buttons=(Button(label="Go ahead", says="go ahead"),))
