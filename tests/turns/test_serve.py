"""The service as `serve` opens it, between a loopback Slack and the scripted agent."""

import pytest

from bot.service import open_service
from tests.fakes.slack import BOT_USER, fake_slack, text_of
from tests.fakes.waiting import until
from tests.turns.scripted import release, steps


@pytest.fixture
async def slack(scripted, monkeypatch):
    async with fake_slack() as slack:
        for name, value in slack.env.items():
            monkeypatch.setenv(name, value)
        yield slack


async def test_a_stop_gets_one_answer_which_waits_for_no_other_turn(slack):
    al, bo, general = slack.add_user("al"), slack.add_user("bo"), slack.add_channel("general")

    def posted(words):
        return [text for m in slack.thread(general, root) if words in (text := text_of(m))]

    async with open_service(chat=True, jobs=True):
        await slack.sockets.connected()
        root = (await slack.say(al, general, f"<@{BOT_USER}> heat pumps"))["ts"]
        await until(lambda: posted("Version 1 is ready"))
        await slack.say(al, general, "hold", root)
        await until(lambda: "second" in steps("hold"))
        await slack.say(bo, general, f"<@{BOT_USER}> hold mine", root)
        await slack.say(al, general, "queued", root)
        await slack.say(al, general, "Stop!", root)
        await until(lambda: posted("is unchanged") and "cancelled" in steps("hold"))
        release()
        await until(lambda: posted("Version 2 is ready. hold mine"))
    assert posted("Stopped") == ["Stopped. Version 1 is unchanged."]
    assert steps("queued") == []
