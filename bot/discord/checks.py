"""Log in to Discord, and say how to mend a token, an intent or a missing invitation."""

import asyncio
from collections.abc import Sequence

import discord
from discord.gateway import DiscordWebSocket
from yarl import URL

from agent.errors import FootnoteError
from agent.settings import SettingsError
from agent.text import one_line
from bot.chat.platform import PlatformError
from bot.discord.client import PERMISSIONS
from bot.discord.errors import calling_discord
from bot.discord.settings import DiscordSettings

LOGIN_TIMEOUT_SECONDS = 60
MAX_SERVERS_NAMED = 5
NO_INTENT = (
    "Discord does not let the bot read replies. Turn on Message Content Intent on the Bot page "
    "of the developer portal."
)


async def log_in(client: discord.Client, settings: DiscordSettings) -> None:
    assert settings.discord_token
    discord.http.Route.BASE = settings.api_url
    try:
        with calling_discord():
            async with asyncio.timeout(LOGIN_TIMEOUT_SECONDS):
                await client.login(settings.discord_token.get_secret_value())
                # discord.py has the gateway's address built in, whatever the API's is.
                _, gateway, _ = await client.http.get_bot_gateway()
    except (discord.LoginFailure, ValueError):
        raise SettingsError(
            "Discord refused DISCORD_TOKEN. Reset the token on the Bot page of the developer "
            "portal, and copy the new one."
        ) from None
    except PlatformError as error:
        raise PlatformError(f"{error} Check the network and DISCORD_BASE_URL.") from None
    DiscordWebSocket.DEFAULT_GATEWAY = URL(gateway)


async def probe(settings: DiscordSettings) -> dict[str, str | None]:
    """Uses the API alone: too many gateway logins make Discord reset the token."""
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        try:
            await log_in(client, settings)
            with calling_discord():
                async with asyncio.timeout(LOGIN_TIMEOUT_SECONDS):
                    joined = [guild async for guild in client.fetch_guilds(limit=None)]
        except FootnoteError as error:
            return {"Discord token": str(error)}
        flags = client.application_flags
        has_intent = flags.gateway_message_content or flags.gateway_message_content_limited
    return {
        "Discord token": None,
        "Discord message content intent": None if has_intent else NO_INTENT,
        **check_servers(client, joined, settings),
    }


def check_servers(
    client: discord.Client, joined: Sequence[discord.Guild], settings: DiscordSettings
) -> dict[str, str | None]:
    """Compare the servers that are allowed with those that the bot is in."""
    invite = discord.utils.oauth_url(client.application_id or 0, permissions=PERMISSIONS)
    named = ", ".join(
        f"{one_line(guild.name)} ({guild.id})" for guild in joined[:MAX_SERVERS_NAMED]
    )
    where = f"The bot is in {named or 'no server yet'}. To add it to one, open {invite}"
    if not settings.access.homes:
        return {
            "Discord servers": "DISCORD_ALLOWED_SERVERS is empty, so nobody may use the bot. "
            f"Set it to the id of your server. {where}"
        }
    ids = {str(guild.id) for guild in joined}
    return {
        f"Discord server {server}": None
        if server in ids
        else f"DISCORD_ALLOWED_SERVERS names {server}, but the bot has not joined it. {where}"
        for server in settings.access.homes
    }
