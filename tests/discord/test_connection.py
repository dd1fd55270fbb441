"""Logging in to Discord."""

import pytest

from agent.errors import FootnoteError
from bot.platforms import open_platforms, probe
from tests.fakes.platforms import ScriptedInbox, until


async def test_it_connects_and_is_unhealthy_once_discord_shuts_it_out(portal, db, caplog):
    async with open_platforms(db, ScriptedInbox(db)) as platforms:
        [courier] = platforms.couriers
        assert (platforms.names, courier.healthy) == (["discord"], True)
        assert portal.commands == ["research", "news"]
        # The stand-in's gateway announces no server, as if the bot had not been invited.
        [warning] = [record.message for record in caplog.records if record.levelname == "WARNING"]
        assert "names 100, but the bot has not joined it" in warning and "client_id=7" in warning
        await portal.socket.close(code=4004)
        await until(lambda: "closed the connection for good" in caplog.text)
        assert not courier.healthy


@pytest.mark.parametrize(
    ("token", "has_intent", "remedy"),
    [("wrong", True, "DISCORD_TOKEN"), ("right", False, "Message Content Intent")],
)
async def test_a_bad_token_or_intent_is_named(portal, db, monkeypatch, token, has_intent, remedy):
    monkeypatch.setenv("DISCORD_TOKEN", token)
    portal.has_intent = has_intent
    with pytest.raises(FootnoteError, match=remedy) as error:
        async with open_platforms(db, ScriptedInbox(db)):
            pass

    assert [fault for fault in (await probe()).values() if fault] == [str(error.value)]


async def test_the_probe_gives_the_invite_link_and_changes_nothing(portal, monkeypatch):
    monkeypatch.setenv("DISCORD_ALLOWED_SERVERS", "100,200")
    monkeypatch.setenv("DISCORD_TOKEN", "'Bot right'")
    findings = await probe()
    monkeypatch.delenv("DISCORD_ALLOWED_SERVERS")

    assert findings["Discord server 100"] is None
    assert "client_id=7" in findings["Discord server 200"]
    unnamed = (await probe())["Discord servers"]
    assert "DISCORD_ALLOWED_SERVERS is empty" in unnamed and "Ours (100)" in unnamed
    assert (portal.commands, portal.socket) == ([], None)
