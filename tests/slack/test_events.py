"""Acknowledgements, redelivery and order."""

import asyncio

from agent.messages import Outcome
from tests.fakes.platforms import until
from tests.fakes.slack import BOT_USER

BOT = f"<@{BOT_USER}>"


async def test_an_event_sent_three_times_during_a_slow_turn_is_answered_once(chat):
    chat.inbox.answer = None
    message = await chat.slack.say("UAL", "CGENERAL", f"{BOT} heat pumps")
    assert await chat.slack.redeliver(message, retry=1)
    assert await chat.slack.redeliver(message, retry=2)
    [request] = chat.inbox.requests
    await chat.inbox.finish(request, Outcome(message="The report"))
    await chat.idle()

    assert chat.texts(("CGENERAL", message["ts"])) == ["The report"]


async def test_a_retry_whose_original_never_arrived_is_answered(chat):
    message = chat.slack.write("UAL", "CGENERAL", f"{BOT} heat pumps")
    assert await chat.slack.redeliver(message, retry=1)
    await chat.idle()

    assert chat.texts(("CGENERAL", message["ts"])) == ["Re: heat pumps"]


async def test_a_slow_download_holds_back_its_acknowledgement_and_its_thread_only(chat):
    thread = await chat.mention("first")
    chat.slack.api.downloads_open.clear()
    with_file = asyncio.create_task(chat.reply(thread, "second", [("a.txt", b"text")]))
    after_it = asyncio.create_task(chat.reply(thread, "third"))
    await asyncio.sleep(0)
    await chat.mention("elsewhere")
    await chat.reply(thread, "stop")
    assert not with_file.done()
    chat.slack.api.downloads_open.set()
    await asyncio.gather(with_file, after_it)

    assert chat.inbox.texts == ["first", "elsewhere", "stop", "second", "third"]


async def test_a_form_is_acknowledged_in_time_while_its_file_downloads(chat, monkeypatch):
    monkeypatch.setattr("bot.slack.listeners.ACK_SECONDS", 0.01)
    chat.slack.api.downloads_open.clear()
    await chat.command("heat pumps", [("a.txt", b"text")])
    assert chat.inbox.requests == []
    chat.slack.api.downloads_open.set()

    [request] = await until(lambda: chat.inbox.requests)
    assert len(request.files) == 1


async def test_events_of_no_interest_are_acknowledged(chat):
    edit = chat.slack.write("UAL", "CGENERAL", f"{BOT} hi", subtype="message_changed")
    own = chat.slack.write(BOT_USER, "CGENERAL", f"{BOT} hi")
    other = {"type": "event_callback", "team_id": "T1", "event": {"type": "app_home_opened"}}

    assert await chat.slack.redeliver(edit, retry=0) and await chat.slack.redeliver(own, retry=0)
    assert await chat.slack.sockets.send_event(other)
    assert chat.inbox.requests == []


async def test_it_goes_on_after_slack_asks_for_a_new_connection(chat):
    await chat.slack.sockets.refresh()
    await chat.mention("heat pumps")

    assert chat.inbox.texts == ["heat pumps"]
    assert chat.platform.connected


async def test_lost_replies_and_outages_neither_lose_nor_double_anything(chat):
    faults = chat.slack.api.faults
    faults["users.info"] += ["outage", "lost_reply"]
    faults["download"] += ["outage"]
    faults["chat.postMessage"] += ["lost_reply", "internal_error", "lost_reply"]
    thread = await chat.command("heat pumps", [("a.txt", b"text")])
    await chat.idle()

    assert len(chat.shown(chat.channel)) == len(chat.inbox.requests[0].files) == 1
    assert chat.texts(thread) == ["Re: heat pumps"]
    assert not any(faults.values())


async def test_a_direct_message_goes_to_the_latest_thread_and_is_answered_in_place(chat):
    channel, _ = top = chat.direct("al")
    await chat.slack.command("UAL", channel, "/research", "heat pumps")
    thread = channel, chat.slack.thread(channel)[0]["ts"]
    await chat.dm("shorter")
    await chat.reply(thread, "longer")
    await chat.idle()

    assert len({request.thread for request in chat.inbox.requests}) == 1
    assert chat.texts(top) == ["**Research** for al: heat pumps", "Re: shorter"]
    assert chat.texts(thread) == ["Re: heat pumps", "Re: longer"]


async def test_a_long_thread_is_read_to_its_end(chat):
    thread = await chat.converse("the start")
    for n in range(130):
        chat.slack.write("UBO", thread[0], f"note {n}", thread[1])
    await chat.reply(thread, "sum up", mention="bot")

    assert chat.inbox.requests[0].context == tuple(f"bo: note {n}" for n in range(80, 130))
