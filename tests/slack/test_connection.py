import logging

import pytest

from agent.errors import FootnoteError
from bot.platforms import open_platforms, probe
from bot.slack.checks import SCOPES
from tests.fakes.platforms import ScriptedInbox, until
from tests.fakes.slack import APP_TOKEN, BOT_TOKEN, BOT_USER, MANIFEST, fake_slack, text_of


@pytest.fixture
async def slack(monkeypatch):
    async with fake_slack() as slack:
        for name, value in slack.env.items():
            monkeypatch.setenv(name, value)
        yield slack


async def test_with_no_tokens_nothing_is_connected_or_probed(db):
    async with open_platforms(db, ScriptedInbox(db)) as platforms:
        assert platforms.names == []
    assert await probe() == {}


async def test_it_serves_from_the_environment_and_logs_no_secret(slack, db, monkeypatch, caplog):
    # With these two set, Bolt switches to its OAuth flow.
    monkeypatch.setenv("SLACK_CLIENT_ID", "1.2")
    monkeypatch.setenv("SLACK_CLIENT_SECRET", "shh")
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.INFO, "aiosqlite")
    caplog.handler.setLevel(logging.DEBUG)
    al, general = slack.add_user("al"), slack.add_channel("general")
    async with open_platforms(db, ScriptedInbox(db)) as platforms:
        await slack.sockets.connected()
        assert (platforms.names, platforms.healthy) == (["slack"], True)
        message = await slack.say(al, general, f"<@{BOT_USER}> Larkspur")
        platforms.wake()
        [answer] = await until(lambda: slack.thread(general, message["ts"]))

    assert text_of(answer) == "Re: Larkspur"
    assert not platforms.healthy
    assert not [text for text in (BOT_TOKEN, APP_TOKEN, "Larkspur") if text in caplog.text]


@pytest.mark.parametrize(
    ("setting", "value", "cause"),
    [
        ("SLACK_BOT_TOKEN", "", "is not set"),
        ("SLACK_APP_TOKEN", "", "is not set"),
        ("SLACK_BOT_TOKEN", "xoxb-wrong", "invalid_auth"),
        ("SLACK_BOT_TOKEN", "xoxb-two\nlines", "characters"),
        ("SLACK_APP_TOKEN", BOT_TOKEN, "not_allowed_token_type"),
    ],
)
async def test_a_bad_token_is_named(slack, db, monkeypatch, setting, value, cause):
    monkeypatch.setenv(setting, value)
    with pytest.raises(FootnoteError, match=cause) as error:
        async with open_platforms(db, ScriptedInbox(db)):
            pass

    assert setting in str(error.value) and "page" in str(error.value)
    assert [fault for fault in (await probe()).values() if fault] == [str(error.value)]


async def test_the_probe_names_a_missing_scope(slack):
    assert set((await probe()).values()) == {None}
    slack.api.scopes.remove("files:read")

    faults = {check: fault for check, fault in (await probe()).items() if fault}
    assert list(faults) == ["Slack scope files:read"]
    assert "reinstall" in faults["Slack scope files:read"]


def test_the_manifest_asks_for_just_the_scopes_that_are_checked():
    assert tuple(MANIFEST["oauth_config"]["scopes"]["bot"]) == SCOPES
