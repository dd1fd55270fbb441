"""The researcher: finds the documentation, or takes over the thread's evidence."""

from typing import Any

from langgraph.runtime import Runtime
from langgraph.types import Command

from agent import wording
from agent.assignments import Assignment, Plan
from agent.coding.files import files_of
from agent.coding.project import STEPS, Project, changed, read
from agent.coding.wishes import named_in
from agent.language import detect
from agent.report.model import Brief, Report, Section
from agent.report.naming import sections_by_name
from agent.research.branch import fan_out
from agent.research.gather import background_files
from agent.research.material import read_material
from agent.routes import Route
from agent.state import State
from agent.store import evidence, versions
from agent.text import clip
from agent.turn import Turn

PLANNED_WORDS = 500  # A plan of this length has at most two sections.
FINDING_WORDS = 110
MAX_HEADING_CHARS = 80
PLANNING = (
    "The code is written later. Plan only the search for the documentation that it needs: the "
    "libraries, calls, formats and limits."
)
FINDING = "Give only what a programmer must know to build this: exact names, calls and limits."


async def take_up(state: State, runtime: Runtime[Turn]) -> Command[Any]:
    """Start from the code that is there, or else from the thread's report, or else afresh."""
    turn = runtime.context
    report = None if turn.request.command else turn.report
    if report and files_of(report):
        plan, project = _follow_up(turn, report, Route.model_validate(state["route"]))
    elif report and report.kind != "code":
        plan, project = await _from_report(turn, report)
    else:
        plan, project = await _afresh(turn, report)
    update = {"plan": plan.plain(), "project": project.plain()}
    return Command(goto=fan_out("document", plan) or "direct", update=update)


async def look_up(state: State, runtime: Runtime[Turn]) -> Command[Any]:
    """Answer the critic's question. It is searched for only if the critic saw no file."""
    turn, (plan, project) = runtime.context, read(state)
    held = await evidence.held(turn.db, turn.request.thread, plan.draft)
    public = not any(passage.source.file for passage in held) and not plan.brief.links
    assignment = Assignment(
        section=Section(id="asked", heading=clip(project.question, MAX_HEADING_CHARS)),
        words=FINDING_WORDS,
        instruction=FINDING,
        lookups=(project.question,),
        web="never" if not project.web else "first" if public else "fallback",
        queries=(project.question,) if public else (),
    )
    more = plan.but(assignments=[*plan.assignments, assignment], held=[p.id for p in held])
    update = {"plan": more.plain(), **changed(project, question="", asked=True)}
    return Command(goto=fan_out("document", more, start=len(plan.assignments)), update=update)


def _follow_up(turn: Turn, report: Report, route: Route) -> tuple[Plan, Project]:
    files, sections = files_of(report), sections_by_name(report)
    pointed_at = [sections[n].heading for e in route.edits for n in e.sections if n in sections]
    said = " ".join([turn.request.text, *pointed_at])
    project = Project(
        cited=tuple(report.passages),
        steps=next((s for s in report.sections if s.id == STEPS), Section(id=STEPS, heading="")),
        files=tuple(files),
        change=turn.request.text,
        only=tuple(named_in(said, [file.filename for file in files])),
    )
    return _plan(report.brief, report.draft), project


async def _from_report(turn: Turn, report: Report) -> tuple[Plan, Project]:
    request = turn.request
    brief = report.brief.but(request=f"{request.text} (On: {report.brief.request})", wishes=())
    held = await evidence.held(turn.db, request.thread, report.draft)
    new_files = [file for file in turn.new_files if file not in brief.files]
    material = await read_material(turn, new_files, wording.links(request.text))
    brought = material.cover(2 * PLANNED_WORDS)
    draft = await _new_draft(turn)
    await evidence.hold(
        turn.db, request.thread, draft, [*held, *report.passages.values(), *brought]
    )
    plan = _plan(brief.but(files=[*brief.files, *material.files]), draft).but(notes=material.notes)
    cited = (*(passage.id for passage in brought), *report.passages)
    return plan, Project(cited=cited, web=turn.may_use_web(report))


async def _afresh(turn: Turn, unfinished: Report | None) -> tuple[Plan, Project]:
    """`unfinished` is a guide that got no files, and whose request still stands."""
    request = turn.request
    text = "\n".join(
        dict.fromkeys([*([unfinished.brief.request] if unfinished else []), request.text])
    )
    turn.board.announce("Planning")
    attached = turn.new_files or (turn.files if wording.speaks_of_files(text) else ())
    material = await read_material(turn, attached, wording.links(text))
    brief = Brief(
        request=text,
        language=detect(wording.without_addresses(text)),
        words=PLANNED_WORDS,
        depth=request.depth or "standard",
        web=request.web and turn.web.available and not wording.forbids_web(text),
        sites=tuple(wording.only_sites(text)),
        excluded_sites=tuple(wording.excluded_sites(text)),
        files=material.files,
        links=tuple(wording.links(text)),
        wishes=() if turn.quotes else (PLANNING,),
    )
    outline = await turn.author.outline(turn, brief, material.overviews, ())
    brief, draft = outline.brief.but(wishes=()), await _new_draft(turn)
    await evidence.hold(turn.db, request.thread, draft, material.linked)
    assignments = [
        each.but(
            section=each.section.but(id=f"s{number}"),
            words=FINDING_WORDS,
            instruction=FINDING,
            web=each.web if brief.web else "never",
        )
        for number, each in enumerate(outline.assignments, 1)
    ]
    plan = _plan(brief, draft).but(
        assignments=assignments,
        outline=[each.section.heading for each in assignments],
        held=[passage.id for passage in material.linked],
        background=await background_files(turn, brief),
        standing=request.standing_documents,
        notes=material.notes,
    )
    return plan, Project(web=any(each.web != "never" for each in assignments))


def _plan(brief: Brief, draft: int) -> Plan:
    return Plan(brief=brief, draft=draft, assignments=(), outline=("Documentation",))


async def _new_draft(turn: Turn) -> int:
    history = await versions.history(turn.db, turn.request.thread)
    draft = max((entry.draft for entry in history), default=0) + 1
    await evidence.clear(turn.db, turn.request.thread, draft)  # A stopped turn may have left some.
    return draft
