"""The chat platforms that have tokens. A platform's library is imported only if it has."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from agent.store.database import Database
from bot.chat.courier import Timing
from bot.chat.platform import Inbox, Platform
from bot.chat.serving import Platforms, run_couriers
from bot.discord.settings import DiscordSettings
from bot.slack.settings import SlackSettings

NO_TOKENS = (
    "There is no platform to serve. For Slack, set SLACK_BOT_TOKEN and SLACK_APP_TOKEN; "
    "for Discord, set DISCORD_TOKEN. They go in the environment or in .env."
)


def any_wanted() -> bool:
    return SlackSettings.read().wanted or DiscordSettings.read().wanted


@asynccontextmanager
async def open_platforms(db: Database, inbox: Inbox) -> AsyncIterator[Platforms]:
    slack, discord = SlackSettings.read(), DiscordSettings.read()
    async with AsyncExitStack() as stack:
        platforms: list[Platform] = []
        if slack.wanted:
            from bot.slack.connection import connect as connect_slack

            platforms.append(await stack.enter_async_context(connect_slack(slack, db, inbox)))
        if discord.wanted:
            from bot.discord.connection import connect as connect_discord

            platforms.append(await stack.enter_async_context(connect_discord(discord, db, inbox)))
        yield await stack.enter_async_context(run_couriers(db, platforms, Timing()))


async def probe() -> dict[str, str | None]:
    """Check each token, scope and intent: None, or what is wrong and how to fix it."""
    slack, discord = SlackSettings.read(), DiscordSettings.read()
    findings: dict[str, str | None] = {}
    if slack.wanted:
        from bot.slack.checks import probe as probe_slack

        findings |= await probe_slack(slack)
    if discord.wanted:
        from bot.discord.checks import probe as probe_discord

        findings |= await probe_discord(discord)
    return findings
