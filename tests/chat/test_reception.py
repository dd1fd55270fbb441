"""Whom the bot answers, where, and what reaches the inbox."""

from sqlalchemy.exc import OperationalError

from agent.errors import FootnoteError
from agent.messages import Button, Outcome, Progress
from agent.readers import limits
from agent.store import files
from agent.store.tables import turns

PDF = ("lease.pdf", b"%PDF-1.7 the lease")


async def test_a_command_opens_a_thread_and_carries_its_files_and_options(chat, inbox, db):
    thread = await chat.command("R&D <costs>", [PDF], words=400, depth="deep", review=True)
    await chat.idle()

    [request] = inbox.requests
    assert (request.text, request.command, request.author.name) == ("R&D <costs>", "research", "al")
    assert (request.words, request.depth, request.review_plan) == (400, "deep", True)
    assert [(f.name, await files.load(db, f)) for f in request.files] == [PDF]
    assert await files.held_by(db, request.thread) == list(request.files)
    assert len({request.thread, request.channel, request.workspace, ""}) == 4
    assert chat.opening(thread).startswith("**Research** for al: R&D")
    assert len(chat.shown(thread)) == 1


async def test_news_needs_no_text(chat, inbox):
    thread = await chat.command("", name="news")
    await chat.idle()

    assert [(request.command, request.text) for request in inbox.requests] == [("news", "")]
    assert (chat.opening(thread), chat.texts(thread)) == ("**News** for al", ["Re:"])


async def test_a_command_may_be_typed_as_text_and_help_is_not_a_topic(chat, inbox):
    thread = await chat.command("Help")
    for text in ("/research green roofs", "/news", "/newsletter is the wrong link"):
        await chat.reply(thread, text, mention="bot")

    assert [(request.command, request.text) for request in inbox.requests] == [
        (None, "Help"),
        ("research", "green roofs"),
        ("news", ""),
        (None, "/newsletter is the wrong link"),
    ]


async def test_a_file_keeps_its_name_in_any_script(chat, inbox):
    names = ["契約書.pdf", "Büro 2.0.txt"]
    await chat.mention("compare", [(name, name.encode()) for name in names])

    assert [file.name for file in inbox.requests[0].files] == names


async def test_a_long_topic_opens_a_thread_and_is_passed_on_whole(chat, inbox):
    topic = "🏠🏠 insulating a stone cottage " * 23 + "in Wales"
    thread = await chat.command(topic)
    await chat.idle()

    assert thread != chat.channel
    assert inbox.texts == [topic]
    assert chat.texts(thread) == [f"Re: {topic}"]


async def test_in_its_thread_it_hears_the_asker_and_whoever_mentions_it(chat, inbox):
    await chat.reply(chat.channel, "lunch?")
    thread = await chat.mention("heat pumps", [PDF])
    await chat.reply(thread, "shorter")
    await chat.reply(thread, "nice report", by="bo")
    await chat.reply(thread, "what do you think?", mention="bo")
    await chat.reply_as_bot(thread, "beep")
    await chat.reply(thread, "add costs", by="bo", mention="bot")
    await chat.reply(thread, "", [PDF])
    await chat.idle()

    assert chat.texts(thread) == ["Re: heat pumps", "Re: shorter", "Re: add costs", "Re:"]
    assert [len(request.files) for request in inbox.requests] == [1, 0, 0, 1]
    assert {(r.thread, r.command, r.context) for r in inbox.requests} == {
        (inbox.requests[0].thread, None, ())
    }


async def test_called_into_a_thread_it_reads_what_came_before_and_then_keeps_out(chat, inbox):
    thread = await chat.converse("Here is the lease", [PDF])
    await chat.reply(thread, "Looks long")
    await chat.reply(thread, "summarise the PDF above", mention="bot")
    await chat.idle()
    await chat.reply(thread, "That helps")
    await chat.reply(thread, "and the rent?", by="bo", mention="bot")
    await chat.idle()

    first, second = inbox.requests
    assert first.context == ("bo: Here is the lease", "al: Looks long")
    assert [file.name for file in first.files] == ["lease.pdf"]
    assert (second.context, second.files, second.thread) == (("al: That helps",), (), first.thread)
    assert chat.texts(thread) == ["Re: summarise the PDF above", "Re: and the rent?"]


async def test_anyone_may_say_stop_without_a_mention_but_only_while_it_works(chat, inbox):
    inbox.answer = None
    thread = await chat.mention("heat pumps")
    await chat.reply(thread, "cancel", by="bo")  # It could not end al's queued turn.
    await inbox.progress(inbox.requests[0], Progress(headline="Writing"))
    await chat.reply(thread, "stop it, you two", by="bo")
    await chat.reply(thread, "Stop!", by="bo")
    await inbox.finish(inbox.requests[0], Outcome(status="cancelled", message=""))
    await chat.reply(thread, "stop", by="root")

    assert inbox.texts == ["heat pumps", "Stop!"]


async def test_as_a_guest_it_hears_stop_and_does_not_first_fetch_what_came_before(chat, inbox):
    inbox.answer = None
    thread = await chat.converse("Who has the lease?")
    await chat.reply(thread, "find it", mention="bot")
    await chat.reply(thread, "Here it is", [PDF], by="bo")
    await chat.reply(thread, "stop")

    assert [(r.text, r.files, r.context) for r in inbox.requests[1:]] == [("stop", (), ())]

    await chat.reply(thread, "use the PDF above", mention="bot")
    assert [file.name for file in inbox.requests[-1].files] == [PDF[0]]


async def test_direct_messages_continue_one_conversation_for_each_person(chat, inbox):
    als = await chat.dm("heat pumps", [PDF])
    bos = await chat.dm("green roofs", by="bo")
    await chat.restart()
    await chat.dm("shorter")
    await chat.idle()

    first, other, follow_up = inbox.requests
    assert first.thread == follow_up.thread != other.thread
    assert len(first.files) == 1
    assert chat.texts(als) == ["Re: heat pumps", "Re: shorter"]
    assert chat.texts(bos, "bo") == ["Re: green roofs"]


async def test_a_button_outlives_a_restart_and_speaks_for_whoever_presses_it(chat, inbox):
    says = "work " + "a very long file name " * 10 + "into the report"
    buttons = (Button(label="Undo", says="undo"), Button(label="Use it", says=says))
    inbox.answer = Outcome(message="Done.", buttons=buttons)
    thread = await chat.command("heat pumps")
    await chat.idle()
    await chat.restart()
    await chat.press(thread, "Use it", by="bo")

    first, press = inbox.requests
    assert (press.text, press.thread, press.author.name) == (says, first.thread, "bo")


async def test_a_button_of_a_forgotten_thread_says_so(chat, inbox, db):
    inbox.answer = Outcome(message="Done.", buttons=(Button(label="Undo", says="undo"),))
    thread = await chat.command("heat pumps")
    await chat.idle()
    await db.run(turns.delete())
    await chat.press(thread, "Undo")

    assert inbox.texts == ["heat pumps"]
    assert chat.told("al") == ["I no longer have this conversation. Start a new one."]


async def test_files_over_the_limits_are_named_and_the_rest_goes_on(chat, inbox, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100)
    monkeypatch.setattr("bot.chat.attachments.MAX_FILES", 2)
    await chat.mention("compare", [("huge.pdf", b"x" * 101), PDF, ("third.txt", b"three")])

    [request] = inbox.requests
    assert [file.name for file in request.files] == ["lease.pdf"]
    assert "huge.pdf" in request.problems[0] and "over the limit" in request.problems[0]
    assert "left out 1 file, from third.txt on" in request.problems[1]


async def test_a_message_outlasts_a_store_that_is_briefly_down(chat, inbox, monkeypatch):
    submit, failures = inbox.submit, [OperationalError("", {}, Exception("down"))]

    async def unsteady(request):
        if failures:
            raise failures.pop()
        return await submit(request)

    monkeypatch.setattr(inbox, "submit", unsteady)
    await chat.mention("heat pumps")

    assert (inbox.texts, failures) == (["heat pumps"], [])


async def test_a_message_that_cannot_be_stored_is_not_dropped_in_silence(chat, inbox, monkeypatch):
    async def full(request):
        raise FootnoteError("The disk is full.")

    monkeypatch.setattr(inbox, "submit", full)
    await chat.mention("heat pumps")

    assert chat.told("al") == ["The disk is full. Please send it again."]


async def test_the_log_does_not_quote_an_unexpected_error(chat, inbox, monkeypatch, caplog):
    async def trip(request):
        raise ValueError(request.text)

    monkeypatch.setattr(inbox, "submit", trip)
    await chat.mention("the secret merger")

    [logged] = [r.getMessage() for r in caplog.records if r.name == "bot.chat.reception"]
    assert logged.endswith(": ValueError")
