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
        [courier] = platforms.couriers
        assert (platforms.names, courier.healthy) == (["slack"], True)
        message = await slack.say(al, general, f"<@{BOT_USER}> Larkspur")
        platforms.wake()
        [answer] = await until(lambda: slack.thread(general, message["ts"]))

    assert text_of(answer) == "Re: Larkspur"
    assert not courier.healthy
    assert not [text for text in (BOT_TOKEN, APP_TOKEN, "Larkspur") if text in caplog.text]


@pytest.mark.parametrize(
    ("setting", "value", "cause"),
    [
        ("SLACK_BOT_TOKEN", "", "is not set"),
        ("SLACK_APP_TOKEN", "", "is not set"),
        ("SLACK_BOT_TOKEN", "xoxb-wrong", "invalid_auth"),
        ("SLACK_BOT_TOKEN", "xoxb-two\nlines", "characters"),
        ("SLACK_APP_TOKEN", "xapp-wrong", "invalid_auth"),
        ("SLACK_APP_TOKEN", BOT_TOKEN, "belongs in SLACK_BOT_TOKEN"),
        ("SLACK_BOT_TOKEN", APP_TOKEN, "belongs in SLACK_APP_TOKEN"),
    ],
)
async def test_a_bad_token_is_named(slack, db, monkeypatch, setting, value, cause):
    monkeypatch.setenv(setting, value)
    with pytest.raises(FootnoteError, match=cause) as error:
        async with open_platforms(db, ScriptedInbox(db)):
            pass

    assert setting in str(error.value) and "page" in str(error.value)
    assert [fault for fault in (await probe()).values() if fault] == [str(error.value)]


async def test_quotes_and_line_ends_around_a_token_do_no_harm(slack, monkeypatch):
    monkeypatch.setenv("SLACK_BOT_TOKEN", f'"{BOT_TOKEN}"')
    monkeypatch.setenv("SLACK_APP_TOKEN", f" {APP_TOKEN}\r")

    assert set((await probe()).values()) == {None}


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("SLACK_DATA_CHANNELS", "C1,#legal"),
        ("SLACK_ADMINS", "U1 U2"),
        ("DISCORD_ALLOWED_SERVERS", "Ours"),
    ],
)
async def test_a_name_in_a_list_of_ids_is_refused(monkeypatch, setting, value):
    monkeypatch.setenv(setting, value)
    with pytest.raises(FootnoteError, match=f"{setting}: Give ids such as"):
        await probe()


async def test_the_probe_names_a_missing_scope(slack):
    assert set((await probe()).values()) == {None}
    slack.api.scopes.remove("files:read")

    faults = {check: fault for check, fault in (await probe()).items() if fault}
    assert list(faults) == ["Slack scope files:read"]
    assert "reinstall" in faults["Slack scope files:read"]


def test_the_manifest_asks_for_just_the_scopes_that_are_checked():
    assert tuple(MANIFEST["oauth_config"]["scopes"]["bot"]) == SCOPES
