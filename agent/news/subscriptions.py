"""Standing orders for a newspaper: making, listing, pausing and cancelling them."""

import re
from datetime import UTC, datetime

from agent.command import Command
from agent.errors import FootnoteError
from agent.messages import Outcome
from agent.news.order import asks_for_paper
from agent.news.places import Place, country_of
from agent.news.when import EXAMPLE, read_standing_order
from agent.report.markdown import bullets, paragraphs
from agent.store import papers, subscriptions, threads
from agent.store.papers import holder_of
from agent.store.subscriptions import Subscription
from agent.text import clip, escape
from agent.timetable import Timetable
from agent.turn import Turn

MOST_SUBSCRIPTIONS = 10
MAX_WISH_CHARS = 80
HOW = "`subscriptions` lists them; `pause subscription {0}` and `unsubscribe {0}` stop this one."
HOW_TO_CHANGE = (
    "`pause subscription {0}`, `resume subscription {0}` or `unsubscribe {0}` changes one."
)
ASK_ZONE = (
    'I don\'t know your time zone, so that is UTC. To move it, say "set time zone to Berlin".'
)
NEEDS_A_RUNNING_BOT = (
    "Editions are made while `footnote worker` or `footnote serve` runs, and are kept in this "
    "thread for `footnote export`."
)


async def subscribe(turn: Turn, prefix: str | None, text: str) -> Outcome | None:
    in_edition = turn.report and turn.report.kind == "news"
    # Elsewhere, "every day at 8" may well be part of an edit or a topic.
    opens_with_it = re.match(r"(?:(?:send|post|deliver)\b.*)?\b(?:every|daily)\b", text, re.I)
    meant = prefix or asks_for_paper(text) or re.match(r"subscribe\b", text, re.I)
    if not (meant or (in_edition and opens_with_it)) or not (order := read_standing_order(text)):
        return None
    request, holder = turn.request, holder_of(turn.request)
    paper, thread = await papers.get(turn.db, holder), await threads.get(turn.db, request.thread)
    assert thread
    others = [s for s in await subscriptions.held_by(turn.db, holder) if s.id != request.id]
    timetable = Timetable(days=order.days, at=order.at, zone=order.zone or paper.zone or "UTC")
    wish = order.wish
    if not wish and turn.report and in_edition and not request.command:
        wish = turn.report.brief.request
    for other in others:
        if (other.timetable, other.request.text.casefold()) == (timetable, wish.casefold()):
            return Outcome(message=f"That is subscription {_line(other)}")
    if len(others) >= MOST_SUBSCRIPTIONS:
        raise FootnoteError(
            f'There are {len(others)} already. Say "subscriptions", and cancel one.'
        )
    subscription = Subscription(
        number=max((other.number for other in others), default=0) + 1,
        request=request.but(text=wish, command="news", files=(), context=(), problems=()),
        thread=thread,
        timetable=timetable,
        own_zone=bool(order.zone),
        due=timetable.after(datetime.now(UTC)),
    )
    await subscriptions.save(turn.db, subscription)
    if order.zone and not paper.zone:  # Or the masthead would bear another day's date.
        country = paper.country or country_of(Place(zone=order.zone))
        await papers.change(turn.db, holder, zone=order.zone, country=country)
        await follow_zone(turn, order.zone)
    message = paragraphs(
        f"Subscribed, as number {_line(subscription)}",
        "" if order.zone or paper.zone else ASK_ZONE,
        "" if request.channel else NEEDS_A_RUNNING_BOT,
        HOW.format(subscription.number),
    )
    return Outcome(message=message)


async def list_all(turn: Turn) -> Outcome:
    held = await subscriptions.held_by(turn.db, holder_of(turn.request))
    if not held:
        place = "channel" if turn.request.channel else "thread"
        said = f"There is no subscription in this {place}. To make one, say `news {EXAMPLE[1:-1]}`."
        return Outcome(message=said)
    lines = (f"Number {_line(s)} Made by {escape(s.request.author.name)}." for s in held)
    return Outcome(message=paragraphs(bullets(lines), HOW_TO_CHANGE.format(held[0].number)))


async def change(turn: Turn, verb: str, number: str | None) -> Outcome:
    held = await subscriptions.held_by(turn.db, holder_of(turn.request))
    chosen = [each for each in held if not number or each.number == int(number)]
    if len(chosen) != 1:
        asked = f"There is no subscription {number}." if number else "Which one? Add its number."
        listed = (await list_all(turn)).message
        return Outcome(status="failed", message=paragraphs(asked * bool(held), listed))
    subscription, author = chosen[0], turn.request.author
    maker = subscription.request.author
    if author.id != maker.id and not author.admin:
        raise FootnoteError(f"Only {maker.name}, who made it, or an administrator can change it.")
    if verb.lower() not in ("pause", "resume"):
        await subscriptions.remove(turn.db, subscription)
        return Outcome(message=f"Cancelled subscription {subscription.number}.")
    due = subscription.timetable.after(datetime.now(UTC)) if verb.lower() == "resume" else None
    await subscriptions.save(turn.db, subscription.but(due=due))
    return Outcome(message=f"Subscription {_line(subscription.but(due=due))}")


async def change_if_meant(turn: Turn, verb: str, number: str) -> Outcome | None:
    """A bare "pause 1". Beside a report that is no newspaper, the number may be a section's."""
    if turn.report and turn.report.kind != "news":
        return None
    held = await subscriptions.held_by(turn.db, holder_of(turn.request))
    return await change(turn, verb, number) if held else None


async def follow_zone(turn: Turn, zone: str) -> None:
    """Move the subscriptions that named no time zone to the paper's new one."""
    for each in await subscriptions.held_by(turn.db, holder_of(turn.request)):
        if not each.own_zone and each.timetable.zone != zone:
            timetable = each.timetable.but(zone=zone)
            due = each.due and timetable.after(datetime.now(UTC))
            await subscriptions.save(turn.db, each.but(timetable=timetable, due=due))


def _line(subscription: Subscription) -> str:
    wish = clip(subscription.request.text, MAX_WISH_CHARS)
    due = subscription.due and subscription.timetable.local(subscription.due)
    state = f"Next: {due:%A}, {due.day} {due:%B} at {due:%H:%M}." if due else "Paused."
    what = f"“{wish}”" if wish else "the usual paper"
    return escape(f"{subscription.number}: {what}, {subscription.timetable}. {state}")


_NUMBER = r"(?: (?:number |#)?(\d{1,6}))?"
_CHANGES = (
    rf"(?:news )?(pause|resume|cancel|stop|delete) (?:the |my |this )?subscription{_NUMBER}",
    rf"(?:news )?(unsubscribe){_NUMBER}",
    rf"news (pause|resume|cancel){_NUMBER}",
)
COMMANDS = (
    Command(r"(?:news )?(?:list |show )?(?:my )?subscriptions|news list", list_all, False),
    *(Command(pattern, change, needs_report=False, typed_only=True) for pattern in _CHANGES),
    Command(
        r"(pause|resume|cancel) (?:number |#)?(\d{1,6})",
        change_if_meant,
        needs_report=False,
        typed_only=True,
    ),
    Command(r"(news )?(.+)", subscribe, needs_report=False),
)
