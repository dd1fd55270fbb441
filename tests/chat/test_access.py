import pytest

from agent.messages import Button, Outcome
from agent.store import threads
from bot.chat.platform import GoneError, Post


async def edition(chat, request):
    """Open a thread as a subscription does, on behalf of whoever made the request."""
    origin = await threads.get(chat.db, request.thread)
    return await chat.platform.open_beside(Post(origin, request, key="edition", text="News"))


async def test_a_stranger_is_turned_away_and_told_the_setting(chat, inbox):
    await chat.dm("what is in your files?", [("a.txt", b"text")], by="stranger")

    assert inbox.requests == []
    [refusal] = chat.told("stranger")
    assert {"slack": "SLACK_ALLOWED_WORKSPACES", "discord": "DISCORD_ALLOWED_SERVERS"}[
        chat.name
    ] in refusal


async def test_a_list_of_users_covers_commands_mentions_direct_messages_and_buttons(chat, inbox):
    await chat.restart(allowed_users=chat.ids["al"])
    inbox.answer = Outcome(message="Done.", buttons=(Button(label="Undo", says="undo"),))
    thread = await chat.command("heat pumps")
    await chat.idle()
    await chat.command("mine", by="bo")
    await chat.mention("mine", by="bo")
    await chat.dm("mine", by="bo")
    await chat.press(thread, "Undo", by="bo")
    await chat.reply(thread, "just talking", by="bo")

    assert inbox.texts == ["heat pumps"]
    setting = f"`{chat.ids['bo']}` to `{chat.name.upper()}_ALLOWED_USERS`"
    assert [setting in refusal for refusal in chat.told("bo")] == [True] * 4


async def test_a_list_of_channels_covers_their_threads_and_names_direct_messages(chat, inbox):
    await chat.restart(allowed_channels=chat.ids["channel"])
    await chat.reply(await chat.mention("one"), "two")
    await chat.dm("refused")
    await chat.restart(allowed_channels="dm")
    await chat.mention("refused")
    await chat.dm("three")
    await chat.idle()

    assert inbox.texts == ["one", "two", "three"]
    assert sum("_ALLOWED_CHANNELS" in told for told in chat.told("al")) == 2


async def test_the_data_folder_can_be_kept_to_some_channels(chat, inbox):
    await chat.dm("everywhere by default")
    await chat.restart(data_channels=f"123, {chat.ids['channel']}")
    await chat.reply(await chat.mention("listed"), "and its thread")
    await chat.dm("not listed")

    assert [request.standing_documents for request in inbox.requests] == [True, True, True, False]


async def test_administrators_are_the_platforms_own_and_those_listed(chat, inbox):
    await chat.restart(admins=chat.ids["bo"])
    for name in ("al", "bo", "root"):
        await chat.mention("forget this thread", by=name)

    assert [request.author.admin for request in inbox.requests] == [False, True, True]


@pytest.mark.parametrize("chat", ["discord"], indirect=True)
async def test_inviting_the_bot_to_ones_own_server_lets_nobody_in(chat, inbox):
    server = chat.env.create_guild()
    channel = server.create_text_channel("mine")
    stranger = server.add_member(chat.users["stranger"])
    await chat.env.settle()
    await stranger.send(channel, f"<@{chat.ids['bot']}> heat pumps")
    refusal = (await stranger.slash(channel, "research", topic="heat pumps")).response.content
    await chat.dm("heat pumps", by="stranger")

    assert inbox.requests == []
    assert f"`{server.id}` to `DISCORD_ALLOWED_SERVERS`" in refusal


@pytest.mark.parametrize("place", ["mention", "dm"])
async def test_no_edition_is_made_for_someone_who_could_no_longer_ask(chat, inbox, place):
    await getattr(chat, place)("news every day at 8:00")
    [request] = inbox.requests
    assert (await edition(chat, request)).id != request.thread

    for users, channels in [(chat.ids["bo"], ""), ("", "123")]:
        await chat.restart(allowed_users=users, allowed_channels=channels)
        with pytest.raises(GoneError, match="no longer let in"):
            await edition(chat, request)


async def test_no_edition_is_made_for_someone_who_has_left(chat, inbox):
    await chat.mention("news every day at 8:00")
    if chat.name == "slack":
        chat.slack.users["UAL"]["deleted"] = True
    else:
        chat.env.backend.remove_member(chat.guild.id, chat.ids["al"])
    await chat.restart()

    with pytest.raises(GoneError, match="no longer let in"):
        await edition(chat, inbox.requests[0])


@pytest.mark.parametrize("chat", ["slack"], indirect=True)
@pytest.mark.parametrize("error", ["is_archived", "not_in_channel"])
async def test_no_edition_is_made_for_a_channel_that_is_closed_to_the_bot(chat, inbox, error):
    await chat.mention("news every day at 8:00")
    await chat.idle()
    chat.slack.closed[chat.ids["channel"]] = error

    with pytest.raises(GoneError):
        await edition(chat, inbox.requests[0])
