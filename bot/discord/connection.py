"""Connect to Discord's gateway."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import discord

from agent.settings import SettingsError
from agent.store.database import Database
from bot.chat.platform import Inbox, PlatformError
from bot.chat.reception import Reception
from bot.discord.checks import LOGIN_TIMEOUT_SECONDS, NO_INTENT, check_servers, log_in
from bot.discord.client import FootnoteClient
from bot.discord.outgoing import DiscordPlatform
from bot.discord.settings import DiscordSettings

log = logging.getLogger(__name__)


@asynccontextmanager
async def connect(
    settings: DiscordSettings, db: Database, inbox: Inbox
) -> AsyncIterator[DiscordPlatform]:
    # Below this, discord.py logs each reconnection, and then whole messages and their tokens.
    logging.getLogger("discord").setLevel(max(logging.WARNING, log.getEffectiveLevel()))
    reception = Reception(db, inbox, settings.access)
    async with FootnoteClient(reception) as client:
        await log_in(client, settings)
        gateway = asyncio.create_task(client.connect())
        try:
            await _until_ready(client, gateway)
            gateway.add_done_callback(_report_end)
            for fault in filter(None, check_servers(client, client.guilds, settings).values()):
                log.warning(fault)
            yield DiscordPlatform(client, reception.access)
        finally:
            await reception.close()
            gateway.cancel()
            await asyncio.gather(gateway, return_exceptions=True)


async def _until_ready(client: discord.Client, gateway: asyncio.Task[None]) -> None:
    ready = asyncio.create_task(client.wait_until_ready())
    await asyncio.wait(
        [ready, gateway], timeout=LOGIN_TIMEOUT_SECONDS, return_when=asyncio.FIRST_COMPLETED
    )
    ready.cancel()
    failure = gateway.exception() if gateway.done() else None
    if isinstance(failure, discord.PrivilegedIntentsRequired):
        raise SettingsError(NO_INTENT)
    if gateway.done() or not client.is_ready():
        raise PlatformError(
            f"Discord's gateway did not let the bot in ({failure or 'no answer'}). "
            "Check that the network allows WebSockets."
        )


def _report_end(gateway: asyncio.Task[None]) -> None:
    if not gateway.cancelled() and (failure := gateway.exception()):
        log.error("Discord closed the connection for good (%s). Run footnote doctor.", failure)
