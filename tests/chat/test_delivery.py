"""What a thread shows of a turn, and that it shows it once."""

import asyncio
import re
from dataclasses import replace

import pytest

from agent.messages import Button, Outcome, Progress, Step, Upload
from agent.store import deliveries, files
from agent.text import escape
from tests.fakes.platforms import BRISK, until

EAGER = replace(BRISK, quiet_seconds=0)
UNDO = (Button(label="Undo", says="undo"),)


def facts(count):
    return [
        rf"Fact {n} says that pumps cost less to run than boilers [\[{n}\]](https://a.example/{n})."
        for n in range(count)
    ]


def numbers_in(texts):
    return [int(n) for n in re.findall(r"Fact (\d+) says", "\n".join(texts))]


async def upload(db, name="report.md", data=b"# Heat pumps", alt=""):
    return Upload(file=await files.save(db, "someone", name, data), alt=alt)


async def test_a_digest_with_its_file_takes_at_most_three_messages(chat, inbox, db):
    lines = facts(40)
    digest = "\n\n".join(" ".join(lines[start : start + 13]) for start in range(0, 40, 13))
    assert len(digest) > 3400
    inbox.answer = Outcome(
        message=digest, uploads=(await upload(db),), buttons=UNDO, opening="**Heat pumps**, v1"
    )
    thread = await chat.command("heat pumps")
    await chat.idle()

    shown = chat.shown(thread)
    with_text = [message for message in shown if message.text]
    assert len(shown) <= 3
    assert numbers_in(chat.texts(thread)) == list(range(40))
    assert [message.buttons for message in with_text] == [[]] * (len(with_text) - 1) + [["Undo"]]
    assert shown[-1].files == {"report.md": b"# Heat pumps"}
    assert not any(message.previews for message in shown)
    assert chat.opening(thread) == "**Heat pumps**, v1"


@pytest.mark.parametrize("count", [150, 700])
async def test_a_long_answer_arrives_whole_and_progress_does_not_stay(chat, inbox, count):
    await chat.restart(timing=EAGER)
    inbox.answer = None
    thread = await chat.mention("show all")
    await until(lambda: chat.shown(thread))
    message = "\n\n".join(facts(count))
    assert len(message) > 13_000
    await inbox.finish(inbox.requests[0], Outcome(message=message, opening="Not ours to edit"))
    await chat.idle()

    assert numbers_in(chat.texts(thread)) == list(range(count))
    assert all(text.startswith("Fact") for text in chat.texts(thread))
    assert "show all" in chat.opening(thread)


async def test_one_progress_message_is_edited_in_place_and_can_stop_the_turn(chat, inbox):
    await chat.restart(timing=EAGER)
    inbox.answer = None
    thread = await chat.command("heat pumps")
    [queued] = await until(lambda: chat.shown(thread))
    steps = (Step(label="*Costs*", state="done", detail="3 sources"), Step(label="Noise"))
    await inbox.progress(inbox.requests[0], Progress(headline="Writing", steps=steps, note="Web."))
    await until(lambda: "Writing" in chat.texts(thread)[0])
    await chat.restart()
    await chat.press(thread, "Stop")

    working = chat.shown(thread)[0]
    assert (queued.text, queued.buttons) == ("**Queued** behind other requests.", ["Stop"])
    assert working.text == "**Writing**\n\n✓ \\*Costs\\*: 3 sources  \n○ Noise\n\nWeb."
    assert inbox.texts == ["heat pumps", "stop"]

    await inbox.finish(inbox.requests[0], Outcome(status="cancelled", message=""))
    await inbox.finish(inbox.requests[1], Outcome(message="Stopped."))
    await chat.idle()
    assert chat.texts(thread) == ["Stopped."]


async def test_answers_keep_their_order_and_threads_do_not_wait_for_each_other(chat, inbox):
    await chat.restart(timing=EAGER)
    inbox.answer = None
    slow = await chat.mention("first")
    await chat.reply(slow, "second")
    quick = await chat.mention("elsewhere")
    first, second, elsewhere = inbox.requests
    await until(lambda: len(chat.shown(slow)) == 2)
    assert chat.texts(slow)[1] == "**Queued** behind an earlier message in this thread."

    await inbox.finish(second, Outcome(message="Two"))
    await inbox.finish(elsewhere, Outcome(message="Other"))
    await until(lambda: chat.texts(quick) == ["Other"] and "Finished" in chat.texts(slow)[1])
    assert chat.shown(slow)[1].buttons == []

    await inbox.finish(first, Outcome(message="One"))
    await chat.idle()
    assert chat.texts(slow) == ["One", "Two"]


async def test_an_answer_that_cannot_be_posted_is_posted_later(chat, inbox):
    inbox.answer = None
    thread = await chat.mention("heat pumps")
    chat.fail_posts(3)
    await inbox.finish(inbox.requests[0], Outcome(message="The report"))
    await chat.idle()

    assert chat.texts(thread) == ["The report"]


@pytest.mark.parametrize("arrived", [True, False])
@pytest.mark.parametrize("cut_at", ["progress", "text", "file"])
async def test_a_post_cut_off_by_a_crash_shows_once(chat, inbox, db, monkeypatch, cut_at, arrived):
    # An earlier answer that looks the same must not be taken for the one in doubt.
    inbox.answer = outcome = Outcome(message="Done.", uploads=(await upload(db),))
    thread = await chat.mention("heat pumps")
    await chat.idle()
    once = chat.shown(thread)
    await chat.restart(timing=EAGER if cut_at == "progress" else BRISK)
    post, crashed = chat.platform.post, asyncio.Event()

    async def crash(message):
        if cut_at == "file" and not message.files:
            return await post(message)
        if arrived:
            await post(message)
        crashed.set()
        return await asyncio.Future()

    monkeypatch.setattr(chat.platform, "post", crash)
    monkeypatch.setattr("bot.chat.courier.STOP_TIMEOUT_SECONDS", 0)
    inbox.answer = None if cut_at == "progress" else outcome
    await chat.reply(thread, "again")
    await crashed.wait()
    await chat.stop()
    if cut_at == "progress":
        await inbox.finish(inbox.requests[1], outcome)
    await chat.start()
    await chat.idle()

    assert chat.shown(thread) == once * 2


async def test_text_that_the_platform_rejects_comes_as_a_file(chat, inbox):
    chat.reject_post()
    thread = await chat.mention("heat pumps")
    await chat.idle()

    [shown] = chat.shown(thread)
    assert "would not take this text" in shown.text
    assert shown.files == {"answer.md": b"Re: heat pumps"}


async def test_images_have_alt_text_and_a_file_too_large_is_named(chat, inbox, db):
    charts = [await upload(db, f"{n}.png", b"png%d" % n, f"Chart {n}") for n in range(11)]
    huge = Upload(file=charts[0].file.but(name="all_slides.pptx", size=2**31))
    inbox.answer = Outcome(message="Here.", uploads=(*charts, huge))
    thread = await chat.mention("charts")
    await chat.idle()

    shown = chat.shown(thread)
    assert [alt for message in shown for alt in message.alts] == [chart.alt for chart in charts]
    assert shown[0].text.startswith("Here.\n\nall_slides.pptx is 2048.0 MB, and")


async def test_nothing_can_ping(chat, inbox):
    await chat.restart(timing=EAGER)
    loud = "<!channel> <!here|here> <@UBO> <!subteam^S1> @everyone @here <@1234> <@&99>"
    inbox.answer = None
    thread = await chat.command(loud)
    await inbox.progress(inbox.requests[0], Progress(headline=loud))
    await until(lambda: "subteam" in "".join(chat.texts(thread)))
    shown = chat.shown(thread) + chat.shown(chat.channel)
    message = f"{escape(loud)}\n\n`{loud}`\n\n```\n{loud}\n```\n\n{loud}"
    await inbox.finish(inbox.requests[0], Outcome(message=message, opening=loud))
    await chat.idle()

    shown += chat.shown(thread) + chat.shown(chat.channel)
    assert [message.pings for message in shown] == [False] * 4


async def test_a_private_answer_is_seen_by_its_author_alone(chat, inbox, db):
    inbox.answer = Outcome(message="You spent $2.", uploads=(await upload(db),), private=True)
    thread = await chat.mention("usage")
    await chat.idle()

    assert chat.shown(thread, "bo") == []
    assert "You spent $2." in chat.told("al")
    assert list(chat.shown(chat.direct("al"))[-1].files) == ["report.md"]


async def test_all_turns_share_one_budget_of_edits(chat, inbox, db, monkeypatch):
    monkeypatch.setattr("bot.chat.courier.EDIT_BURST", 2)
    monkeypatch.setattr(type(chat.platform), "edits_per_minute", 0.001)
    await chat.restart(timing=EAGER)
    inbox.answer = None
    threads = [await chat.mention(f"topic {n}") for n in range(4)]

    async def all_shown():
        return all(turn.delivery.progress_id for turn in await deliveries.pending(db, chat.name))

    await until(all_shown)
    for request in inbox.requests:
        await inbox.progress(request, Progress(headline="Writing"))
    await until(lambda: chat.edits() >= 2)
    for request in inbox.requests:
        await inbox.finish(request, Outcome(message="Done."))
    await chat.idle()

    assert chat.edits() == 2
    assert [chat.texts(thread) for thread in threads] == [["Done."]] * 4
