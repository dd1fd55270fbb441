import asyncio
from datetime import UTC, datetime, time, timedelta
from itertools import pairwise

import pytest

from agent.messages import Person
from agent.store import subscriptions, threads, turns
from agent.timetable import EVERY_DAY, Timetable
from bot.turns.inbox import StoredInbox
from bot.turns.schedules import Schedules
from tests.fakes.newsroom import NOW

OTHER, ADMIN = Person(id="test:bo", name="bo"), Person(id="test:root", name="root", admin=True)


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/Santiago", "Australia/Lord_Howe"])
@pytest.mark.parametrize("at", [time(0, 15), time(2, 30), time(8)])
def test_every_day_of_a_year_has_one_delivery(zone, at):
    timetable, moments = Timetable(days=EVERY_DAY, at=at, zone=zone), [NOW]
    for _ in range(360):
        moments.append(timetable.after(moments[-1]))
    local = [timetable.local(moment) for moment in moments[1:]]
    assert all((b.date() - a.date()).days == 1 for a, b in pairwise(local))
    skipped = [("Europe/Berlin", time(2, 30)), ("America/Santiago", time(0, 15))]
    assert sum(moment.time() != at for moment in local) == ((zone, at) in skipped)


async def test_only_its_maker_or_an_administrator_changes_a_subscription(keyless):
    async def say(text, **options):
        return (await keyless.say(text, command="news", channel="c1", **options)).message

    assert "Friday, 28 March at 08:00" in await say("every weekday at 8")
    await say("set time zone to Tokyo")
    assert "(Asia/Tokyo). Next: Monday, 31 March at 08:00" in await say("list", author=OTHER)
    assert "That is subscription 1" in await say("every weekday at 8")
    assert "Only asker" in await say("pause 1", author=OTHER)
    assert "Paused" in await say("pause", author=ADMIN)
    assert "Next: Monday" in await say("resume subscription 1")
    assert "number 2: “tides”" in await say("tides every day at 9")
    assert "Which one" in await say("cancel")
    assert "Cancelled subscription 1" in await say("unsubscribe 1")
    assert [each.number for each in await subscriptions.held_by(keyless.db, "c1")] == [2]
    assert "no subscription" in (await keyless.say("unsubscribe 2", channel="c2")).message


async def test_a_number_alone_names_a_subscription_except_beside_another_report(keyless):
    async def say(text, **options):
        return (await keyless.say(text, channel="c1", **options)).message

    await say("every weekday at 8", command="news")
    assert "`pause subscription 1`" in await say("subscriptions")
    assert "Paused" in await say("pause 1")
    assert "Next: Friday" in await say("resume 1")
    assert "There is no subscription 4" in await say("cancel 4")
    assert not keyless.web.queries

    assert (await keyless.research("Orlen Bank profit", channel="c1", thread="t2")).report
    await say("cancel 1", thread="t2")
    assert await subscriptions.held_by(keyless.db, "c1")
    assert await say("cancel 1") == "Cancelled subscription 1."


async def test_workers_start_an_edition_once_and_downtime_brings_no_flood(keyless, clock):
    db = keyless.db
    await threads.add(db, threads.Thread(id="t1", platform="terminal", owner="test:asker"))
    made = await keyless.say("every day at 8:00 Berlin time", command="news", feeds=["f"])
    assert "footnote worker" in made.message

    async def started_by(*moment):
        clock.move_to(datetime(2031, *moment, tzinfo=UTC) + timedelta(seconds=1))
        await asyncio.gather(*(Schedules(db, StoredInbox(db), []).start_due() for _ in range(3)))
        return [turn.request for turn in await turns.undelivered(db, "t1")][1:]

    assert await started_by(3, 28, 6, 59) == []
    [request] = await started_by(3, 28, 7, 0)
    assert (request.command, request.text, request.feeds) == ("news", "", ("f",))
    assert len(await started_by(4, 6, 9, 0)) == 2  # Nine were missed; today's is three hours late.
    assert len(await started_by(4, 9, 22, 0)) == 2  # Today's is too late to be of use.
    await keyless.say("pause subscription 1")
    assert [r.text for r in await started_by(4, 10, 6, 0)][2:] == ["pause subscription 1"]
