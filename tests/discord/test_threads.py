from pathlib import Path

import discord
import pytest

from agent.messages import Outcome, Upload
from agent.store import files, threads
from bot.discord.client import PERMISSIONS
from tests.fakes.platforms import until

PDF = ("lease.pdf", b"%PDF-1.7")


def channel_without(chat, *permissions):
    denied = discord.PermissionOverwrite(**dict.fromkeys(permissions, False))
    return chat.guild.create_text_channel("strict", overwrites={chat.client.user: denied})


async def test_a_split_never_breaks_a_code_fence(chat):
    prose = [f"Step {n:03} is easy. " for n in range(206)]
    script = "```sh\n" + "".join(f"echo 'line {n:02} of it'\n" for n in range(38)) + "```"
    answer = f"{''.join(prose[:100])[:-1]}\n{script}\n{''.join(prose[100:])}"
    assert (answer.index("```"), len(answer) // 100) == (1800, 45)
    chat.inbox.answer = Outcome(message=answer)
    thread = await chat.mention("a script")
    await chat.idle()

    texts = chat.texts(thread)
    assert all(len(text) <= 2000 and text.count("```") % 2 == 0 for text in texts)
    assert " ".join(texts).split() == answer.split()


async def test_an_answer_comes_after_the_interactions_token_has_died(chat):
    chat.inbox.answer = None
    thread = await chat.command("")
    await chat.env.advance_time(1000)
    await chat.inbox.finish(chat.inbox.requests[0], Outcome(message="On what?", opening="Waiting"))
    await chat.idle()

    assert (thread.name, chat.opening(thread)) == ("Research", "Waiting")
    assert chat.texts(thread) == ["On what?"]


async def test_a_slow_store_defers_the_command_and_still_opens_the_thread(chat, monkeypatch):
    async def slow_get(*args):
        await until(lambda: any("callback" in call.path for call in chat.env.http_requests))
        return await get(*args)

    get = threads.get
    monkeypatch.setattr(threads, "get", slow_get)
    monkeypatch.setattr("bot.discord.client.ACK_SECONDS", 0.001)
    thread = await chat.command("read https://a.example/b.")
    await chat.idle()

    callbacks = [call.json["type"] for call in chat.env.http_requests if "callback" in call.path]
    assert callbacks == [discord.InteractionResponseType.deferred_channel_message.value]
    assert chat.opening(thread) == "**Research** for al: read <https://a.example/b>."  # No preview.
    assert chat.texts(thread) == ["Re: read https://a.example/b."]


async def test_a_reply_reads_the_message_it_points_at(chat):
    await chat.reply(chat.channel, "my holiday", [("beach.txt", b"sand")], by="bo")
    lease = await chat.reply(chat.channel, "the lease", [PDF], by="bo")
    await chat.reply(chat.channel, "lunch?", by="bo")
    await chat.reply(chat.channel, "summarise this", mention="bot", reply_to=lease)

    [request] = chat.inbox.requests
    assert request.context == ("bo: my holiday", "bo: the lease")
    assert [file.name for file in request.files] == ["lease.pdf"]


async def test_a_reply_to_the_bot_addresses_it_and_one_to_a_colleague_does_not(chat):
    thread = await chat.command("heat pumps")
    await chat.idle()
    remark = await chat.reply(thread, "nice", by="bo")
    await chat.reply(thread, "thanks", reply_to=remark)
    await chat.reply(thread, "add costs", by="bo", reply_to=chat.shown(thread)[0].source)
    await chat.reply(chat.channel, "shorter", reply_to=chat.shown(chat.channel)[0].source)
    await chat.idle()

    assert chat.texts(thread) == ["Re: heat pumps", "Re: add costs", "Re: shorter"]


async def test_where_no_thread_can_be_opened_it_answers_in_place(chat):
    channel = channel_without(chat, "create_public_threads")
    await chat.command("heat pumps", channel=channel)
    await chat.reply(channel, "lunch?")
    await chat.reply(channel, "shorter", mention="bot")
    await chat.idle()

    assert len({request.thread for request in chat.inbox.requests}) == 1
    assert chat.texts(channel)[1:] == ["Re: heat pumps", "Re: shorter"]


async def test_where_it_may_not_post_a_command_says_so(chat):
    channel = channel_without(chat, "view_channel")
    await chat.command("heat pumps", channel=channel)

    assert chat.inbox.requests == []
    assert "View Channel" in chat.texts(channel)[0]


async def test_where_it_may_not_post_a_mention_costs_nothing(chat, monkeypatch, caplog):
    monkeypatch.setattr("bot.chat.patience.PLATFORM_WAITS_SECONDS", [])
    channel = channel_without(chat, "send_messages", "create_public_threads")
    await chat.reply(channel, "heat pumps", mention="bot")

    assert chat.inbox.requests == []
    assert "I may not post in this channel" in caplog.text


async def test_a_command_in_its_own_thread_or_a_direct_message_stays_there(chat):
    thread = await chat.command("heat pumps")
    await chat.idle()
    await chat.command("green roofs", channel=thread)
    await chat.users["al"].slash("research", topic="boilers")
    await chat.dm("shorter")
    await chat.idle()

    first, second, direct, follow_up = chat.inbox.requests
    assert first.thread == second.thread != direct.thread == follow_up.thread
    assert chat.texts(thread)[-1] == "Re: green roofs"
    assert chat.texts(chat.direct("al"))[1:] == ["Re: boilers", "Re: shorter"]


async def test_without_leave_to_attach_the_text_still_arrives(chat, db):
    channel = channel_without(chat, "attach_files")
    report = Upload(file=await files.save(db, "someone", "report.md", b"# Report"))
    chat.inbox.answer = None
    thread = await chat.command("heat pumps", channel=channel)
    chat.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
    await chat.inbox.finish(chat.inbox.requests[0], Outcome(message="Done.", uploads=(report,)))
    await chat.idle()

    assert chat.texts(thread)[0].startswith("Done.\n\nDiscord would not take report.md.")


@pytest.mark.parametrize(("status", "code"), [(403, 50007), (400, 50007), (403, 50278)])
async def test_a_private_answer_is_not_posted_when_direct_messages_are_closed(chat, status, code):
    chat.inbox.answer = Outcome(message="You spent $2.", private=True)
    chat.env.inject_error("POST", "/channels/*/messages", status=status, code=code)
    thread = await chat.mention("usage")

    [note] = await until(lambda: chat.texts(thread))
    assert "Allow direct messages" in note


async def test_an_answer_for_a_deleted_thread_is_given_up(chat, caplog):
    chat.inbox.answer = None
    thread = await chat.mention("heat pumps")
    chat.env.backend.delete_channel(thread.id)
    await chat.inbox.finish(chat.inbox.requests[0], Outcome(message="Done."))
    await chat.idle()

    assert "Gave up posting" in caplog.text


async def test_a_server_that_is_not_named_gets_nothing_even_for_a_known_member(chat):
    other = chat.env.create_guild()
    channel, al = other.create_text_channel("ours"), other.add_member(chat.users["al"])
    await chat.env.settle()
    result = await al.slash(channel, "research", topic="your files")

    assert chat.inbox.requests == []
    assert result.ephemeral
    assert f"`{other.id}` to `DISCORD_ALLOWED_SERVERS`" in result.response.content


async def test_roles_count_in_the_server_and_in_direct_messages(chat):
    managers = chat.guild.roles["managers"]
    await chat.restart(allowed_roles=managers.id)
    for name in ("al", "root"):
        await chat.mention(name, by=name)
        await chat.dm(name, by=name)

    assert chat.inbox.texts == ["root", "root"]
    assert ["DISCORD_ALLOWED_ROLES" in refusal for refusal in chat.told("al")] == [True, True]


def test_the_documented_invite_asks_for_the_permissions_that_are_used():
    page = (Path(__file__).parents[2] / "docs/discord.md").read_text()

    assert f"scope=bot+applications.commands&permissions={PERMISSIONS.value}" in page
