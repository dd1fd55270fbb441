"""The first step of an edition: from a request to one assignment for each story."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from langgraph.graph import END
from langgraph.runtime import Runtime
from langgraph.types import Command

from agent import wording
from agent.assignments import Plan
from agent.messages import Outcome
from agent.news.articles import independent
from agent.news.edition import Edition
from agent.news.events import group, untold
from agent.news.order import Desk, read_order
from agent.news.paper import run_command
from agent.news.picks import Commission, Rank, assign, choose
from agent.news.sorting import Sorted, gist, sort
from agent.news.wire import Wire
from agent.report.markdown import bullets, paragraphs
from agent.report.model import Brief
from agent.research.branch import fan_out
from agent.retries import TRY_AGAIN
from agent.state import State, concluded
from agent.store import evidence, papers, versions
from agent.store.papers import Paper, Told
from agent.text import escape
from agent.turn import Turn

MOST_ACCOUNTS = 5
MOST_TOLD_SHOWN = 25
NO_SOURCES = (
    "I have nowhere to get news from: web search is off and there is no feed. "
    'Say "add feed" with the address of an RSS or Atom feed.'
)


async def gather_news(state: State, runtime: Runtime[Turn]) -> Command[Any]:
    turn, request = runtime.context, runtime.context.request
    holder = papers.holder_of(request)
    paper = await papers.get(turn.db, holder)
    turn.board.announce("Gathering the news")
    order = await read_order(turn, paper)
    if order.command and (done := await run_command(turn, order.command, typed=False)):
        return Command(goto=END, update=concluded(state, done, "changed the paper's settings"))

    wire = Wire(turn, order, datetime.now(ZoneInfo(paper.zone or "UTC")))
    feeds = [*dict.fromkeys([*request.feeds, *wording.links(request.text), *paper.feeds])]
    told = [] if order.again else await papers.told_to(turn.db, holder)
    found = await _find(turn, paper, wire, feeds, told)
    if not found:
        return Command(goto=END, update=concluded(state, _no_news(wire, told), "found no news"))

    chosen = choose(found, order)
    plan, edition = await _commission(turn, paper, wire, chosen)
    update = {"plan": plan.plain(), "edition": edition.plain()}
    return Command(goto=fan_out("story", plan), update=update)


async def _find(
    turn: Turn, paper: Paper, wire: Wire, feeds: Sequence[str], told: Sequence[Told]
) -> list[Sorted]:
    """Search for every desk, and once more, in other words, for those that got nothing of use."""
    order = wire.order
    known = [*dict.fromkeys(gist(each.opening) for each in told if each.opening)][:MOST_TOLD_SHOWN]

    async def sort_all() -> list[Sorted]:
        events = await asyncio.to_thread(lambda: untold(group(wire.articles), told))
        if not any(desk.requested for desk in order.desks):
            events = [event for event in events if not event.passed_over]
        return await sort(turn, paper, order, events, known)

    await wire.collect({desk: desk.query for desk in order.desks}, feeds)
    found = await sort_all()
    # A desk whose results were told before is not off its topic.
    seen = {each.key for each in told}
    served = {s.desk.name for s in found} | {a.desk for a in wire.articles if a.key in seen}
    empty = [desk for desk in order.desks if desk.name not in served]
    if empty and wire.may_search and not turn.meter.spent:
        turn.board.announce(f"Searching again for {', '.join(desk.name for desk in empty)}")
        queries = await asyncio.gather(*(_better_query(turn, desk) for desk in empty))
        if await wire.collect(dict(zip(empty, queries, strict=True))):
            return await sort_all()
    return found


async def _better_query(turn: Turn, desk: Desk) -> str:
    query = await turn.author.new_query(turn, "Today's news", desk.query, [desk.query])
    return query or f"{desk.query.removesuffix(' news')} latest headlines"


async def _commission(
    turn: Turn, paper: Paper, wire: Wire, chosen: Sequence[tuple[Rank, Sorted]]
) -> tuple[Plan, Edition]:
    request, order = turn.request, wire.order
    history = await versions.history(turn.db, request.thread)
    draft = max((entry.draft for entry in history), default=0) + 1

    async def commission(number: int, rank: Rank, story: Sorted) -> Commission:
        accounts = (await asyncio.to_thread(independent, story.event.articles))[:MOST_ACCOUNTS]
        read = await asyncio.gather(*map(wire.in_full, accounts))
        # Two teasers may turn out to lead to one agency's text.
        accounts = await asyncio.to_thread(independent, read)
        return assign(number, rank, story, accounts, quotes=turn.quotes)

    made = await asyncio.gather(*(commission(n, *each) for n, each in enumerate(chosen, 1)))
    await evidence.clear(turn.db, request.thread, draft)  # A stopped turn may have left some.
    await evidence.hold(turn.db, request.thread, draft, (p for m in made for p in m.passages))
    brief = Brief(
        request=request.text.strip() or "Today's news",
        language=order.language,
        web=request.web and turn.web.available,
    )
    plan = Plan(
        brief=brief,
        draft=draft,
        assignments=tuple(each.assignment for each in made),
        outline=(paper.name,),
        notes=tuple(_notes(turn, wire, [story.desk for _, story in chosen])),
    )
    in_picks = {article.key for _, story in chosen for article in story.event.articles}
    left = [Told(key=a.key) for a in wire.articles if order.general and a.key not in in_picks]
    picks = tuple(each.pick for each in made)
    return plan, Edition(paper=paper, day=wire.now.date(), picks=picks, passed_over=tuple(left))


def _notes(turn: Turn, wire: Wire, filled: Sequence[Desk]) -> list[str]:
    # With feeds alone, nobody looked for a section's news, so its absence says nothing.
    empty = [
        d.name for d in wire.order.desks if d not in filled and (d.requested or wire.may_search)
    ]
    notes = [
        *turn.request.problems,
        "Attached files are no part of an edition." if turn.request.files else "",
        *wire.outages,
        f"Nothing new on: {', '.join(empty)}." if empty else "",
        _quiet(wire),
    ]
    return [note for note in dict.fromkeys(notes) if note]


def _quiet(wire: Wire) -> str:
    return f"Nothing recent in: {'; '.join(sorted(wire.quiet))}." if wire.quiet else ""


def _no_news(wire: Wire, told: Sequence[Told]) -> Outcome:
    outages = bullets(map(escape, dict.fromkeys(wire.outages)))
    if not wire.answered:
        said = "I could not get any news, so there is no edition." if outages else NO_SOURCES
        buttons = (TRY_AGAIN,) if outages else ()
        return Outcome(status="failed", message=paragraphs(said, outages), buttons=buttons)
    topics = "" if wire.order.general else f" on {', '.join(d.name for d in wire.order.desks)}"
    repeats = {each.key for each in told} & {article.key for article in wire.articles}
    more = 'Say "news again" for the stories already told.' if repeats else _quiet(wire)
    line = escape(f"Nothing new{topics} today. {more}".strip())
    opening = "" if wire.turn.report else line
    return Outcome(status="nothing_found", message=paragraphs(line, outages), opening=opening)
