"""One way to act as a user on Slack and on Discord, so that a scenario runs on both.

async with open_chat("slack", db, inbox) as chat:
    thread = await chat.command("heat pumps", files=[("a.pdf", data)])
    await chat.idle()
    assert "heat pumps" in chat.shown(thread)[0].text
"""

from contextlib import AsyncExitStack, asynccontextmanager

from tests.fakes.platforms.discord import DiscordDriver
from tests.fakes.platforms.driver import BRISK
from tests.fakes.platforms.inbox import ScriptedInbox
from tests.fakes.platforms.slack import SlackDriver
from tests.fakes.slack import fake_slack
from tests.fakes.waiting import until

__all__ = ["BRISK", "PLATFORMS", "ScriptedInbox", "open_chat", "until"]

PLATFORMS = ["slack", "discord"]


@asynccontextmanager
async def open_chat(platform, db, inbox, timing=BRISK):
    async with AsyncExitStack() as stack:
        if platform == "slack":
            chat = SlackDriver(await stack.enter_async_context(fake_slack()), db, inbox, timing)
        else:
            chat = DiscordDriver(stack, db, inbox, timing)
        try:
            await chat.start()
            yield chat
        finally:
            await chat.stop()
