import pytest

from tests.fakes.slack import BOT_USER


async def test_the_form_refuses_a_blank_topic_and_a_length_out_of_range(chat):
    _, form = await chat.slack.command("UAL", "CGENERAL", "/research", " ")
    ack = await chat.slack.submit("UAL", form, topic=" \n", words=20)

    assert (ack["response_action"], set(ack["errors"])) == ("errors", {"topic", "words"})
    assert chat.inbox.requests == []


async def test_a_form_that_does_not_open_says_what_to_do(chat):
    chat.slack.api.faults["views.open"].append("expired_trigger_id")
    ack, _ = await chat.slack.command("UAL", "CGENERAL", "/research")

    assert "/research TOPIC" in ack["text"]


@pytest.mark.parametrize("is_member", [False, True])
async def test_where_the_bot_cannot_post_it_answers_in_a_direct_message(chat, is_member):
    channel = chat.slack.add_channel("finance", bot_is_member=is_member)
    chat.slack.closed[channel] = "restricted_action_read_only_channel"
    await chat.slack.command("UAL", channel, "/research", "heat pumps")
    await chat.idle()

    direct, _ = chat.direct("al")
    assert "/invite" in chat.texts((channel, None))[0]
    assert chat.texts((direct, chat.slack.thread(direct)[0]["ts"])) == ["Re: heat pumps"]


async def test_a_guest_is_let_in_only_by_name(chat):
    chat.ids["guest"] = guest = chat.slack.add_user("guest", is_restricted=True)
    ack, form = await chat.slack.command(guest, "CGENERAL", "/research")
    await chat.mention("refused", by="guest")
    await chat.restart(allowed_guests=guest)
    await chat.mention("welcome", by="guest")

    assert form is None and "SLACK_ALLOWED_GUESTS" in ack["text"]
    assert len(chat.told("guest")) == 1
    assert chat.inbox.texts == ["welcome"]


async def test_another_workspace_can_be_let_in_but_its_administrators_rule_nothing(chat):
    chat.slack.users["USTRANGER"]["is_admin"] = True
    await chat.restart(allowed_workspaces="TELSEWHERE")
    await chat.mention("heat pumps", by="stranger")

    assert [request.author.admin for request in chat.inbox.requests] == [False]


async def test_slacks_markup_is_undone(chat):
    await chat.slack.say(
        "UAL",
        "CGENERAL",
        f"<@{BOT_USER}>: ask <@UBO> in <#C1|ops> about *R&amp;D* &lt;5, "
        "<https://a.example/?a=1&amp;b=2>, <https://b.example|the blog>, "
        "<http://notes.md|notes.md>, <http://c.example/x|c.example/x> and <mailto:a@b.c|a@b.c>",
    )

    assert chat.inbox.texts == [
        "ask @bo in #ops about R&D <5, https://a.example/?a=1&b=2, the blog (https://b.example), "
        "notes.md, http://c.example/x and a@b.c"
    ]


async def test_whoever_runs_into_a_missing_scope_is_told_which(chat):
    chat.slack.api.scopes.remove("users:read")
    await chat.mention("heat pumps")

    [told] = chat.told("al")
    assert "lacks the scope users:read" in told and "reinstall" in told
