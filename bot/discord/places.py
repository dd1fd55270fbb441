"""Where a conversation lives on Discord, and the ids that Footnote gives to things there."""

import logging
from dataclasses import dataclass
from typing import Any

import discord

from agent.store.threads import Thread
from agent.text import clip
from bot.chat.incoming import ThreadKind
from bot.chat.patience import patiently
from bot.chat.platform import PlatformError, RejectedError
from bot.chat.splitting import fit
from bot.discord.errors import calling_discord

log = logging.getLogger(__name__)

MAX_THREAD_NAME_CHARS = 100  # Discord refuses a longer one outright.
DEFAULT_UPLOAD_BYTES = 10 * 2**20
MAX_UPLOAD_BYTES = 24 * 2**20  # A request takes 25 MiB, however much the server allows a file.
THREAD_EXISTS = 160004


def person_id(user: discord.abc.Snowflake) -> str:
    return f"discord:{user.id}"


def discord_id(our_id: str) -> int:
    """The number in a person's or a channel's id."""
    return int(our_id.rpartition(":")[2])


def thread_id(key: object) -> str:
    return f"discord:thread:{key}"


@dataclass(frozen=True)
class Place:
    """Where someone wrote."""

    channel: Any  # Any of discord.py's dozen kinds of channel.
    user: discord.User | discord.Member
    guild_id: int | None
    allowed: discord.Permissions  # What the bot may do there.
    upload_bytes: int

    @property
    def direct(self) -> bool:
        return self.guild_id is None

    @property
    def in_thread(self) -> bool:
        return isinstance(self.channel, discord.Thread)

    @property
    def can_open_thread(self) -> bool:
        may = self.allowed.create_public_threads and self.allowed.send_messages_in_threads
        return may and isinstance(self.channel, discord.TextChannel)

    @property
    def parent_id(self) -> int:
        return int(self.channel.parent_id if self.in_thread else self.channel.id)

    @property
    def channel_id(self) -> str:
        return f"discord:channel:{self.parent_id}"

    @property
    def in_place_id(self) -> str:
        """Without threads, each person has one conversation in a channel."""
        return thread_id(self.channel.id if self.in_thread else f"{self.channel.id}:{self.user.id}")

    def require_a_voice(self) -> None:
        """Nothing should be paid for whose answer could not be posted."""
        allowed = self.allowed
        may_post = allowed.send_messages_in_threads if self.in_thread else allowed.send_messages
        if not self.direct and not (allowed.view_channel and (may_post or self.can_open_thread)):
            raise RejectedError(
                "I may not post in this channel. An administrator can give me View Channel, "
                "Send Messages and Send Messages in Threads here."
            )

    async def open_thread(self, message_id: int, name: str, is_ours: bool) -> Thread:
        """Open a thread at a message or, where that cannot be done, go on in place."""
        opening = f"{self.channel.id}/{message_id}" if is_ours else ""
        if self.direct:
            return self._thread(thread_id(message_id), self.channel.id, "direct", opening)
        if self.can_open_thread:
            try:
                await patiently(lambda: self._create_thread(message_id, name))
                return self._thread(thread_id(message_id), message_id, "own", opening)
            except PlatformError as error:
                log.warning("Could not open a thread in %s: %s", self.channel_id, error)
        return self._thread(self.in_place_id, self.channel.id, "guest", opening)

    async def _create_thread(self, message_id: int, name: str) -> None:
        name = clip(name, len(fit(clip(name, 1000), MAX_THREAD_NAME_CHARS - 1)) + 1) or "Research"
        with calling_discord():
            try:
                await self.channel.get_partial_message(message_id).create_thread(name=name)
            except discord.HTTPException as error:
                if error.code != THREAD_EXISTS:
                    raise

    def _thread(self, id: str, channel: int, kind: ThreadKind, opening: str) -> Thread:
        address = {
            "channel": str(channel),
            "kind": kind,
            "opening": opening,
            "upload_bytes": str(min(self.upload_bytes, MAX_UPLOAD_BYTES)),
        }
        owner = person_id(self.user)
        return Thread(
            id=id, platform="discord", owner=owner, channel=self.channel_id, address=address
        )


def of_channel(channel: Any, user: discord.User | discord.Member) -> Place:
    guild = getattr(channel, "guild", None)
    if guild is None:
        return Place(channel, user, None, discord.Permissions.none(), DEFAULT_UPLOAD_BYTES)
    return Place(channel, user, guild.id, channel.permissions_for(guild.me), guild.filesize_limit)


def of_interaction(interaction: discord.Interaction) -> Place:
    return Place(
        interaction.channel,
        interaction.user,
        interaction.guild_id,
        interaction.app_permissions,
        interaction.filesize_limit,
    )
