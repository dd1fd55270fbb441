"""Discord's messages as `Incoming` ones."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import PurePath

import discord

from agent.store.threads import Thread
from bot.chat.access import Sender
from bot.chat.incoming import MAX_EARLIER_MESSAGES, Attachment, Earlier, Message, Said, says_stop
from bot.chat.platform import GoneError, PlatformError
from bot.discord import people, places
from bot.discord.errors import calling_discord
from bot.discord.text import from_discord, to_discord

PEOPLES_TYPES = (discord.MessageType.default, discord.MessageType.reply)
MESSAGES_BEFORE_A_REPLY = 10


class Heard:
    def __init__(
        self, client: discord.Client, servers: Collection[str], source: discord.Message
    ) -> None:
        self._client = client
        self._servers = servers
        self._source = source
        self._place = place = places.of_channel(source.channel, source.author)
        own = own_ids(client, source.guild)
        replied_to = source.reference.resolved if source.reference else None
        named = {*source.raw_mentions, *source.raw_role_mentions}
        if isinstance(replied_to, discord.Message) and replied_to.author != source.author:
            named.add(replied_to.author.id)
        addressed = bool(named & own)
        if place.in_thread or (addressed and not place.direct and not place.can_open_thread):
            thread = place.in_place_id
        elif not addressed:
            thread = ""
        elif isinstance(replied_to, discord.Message) and replied_to.author == client.user:
            thread = places.thread_id(replied_to.id)  # The opening message of a thread.
        else:
            thread = places.thread_id(source.id)
        self.message = Message(
            id=_message_id(source),
            author=places.person_id(source.author),
            channel=place.channel_id,
            thread=thread,
            direct=place.direct,
            addressed=addressed,
            to_others=bool(named - own) or source.mention_everyone,
            stops=says_stop(self._said(source).text),
        )

    async def sender(self) -> Sender:
        return await people.sender(self._client, self._place, self._servers)

    async def said(self) -> Said:
        return self._said(self._source)

    async def earlier(self) -> list[Earlier]:
        with calling_discord():
            if self._place.in_thread:
                found = [*await self._starter(), *await self._before(self._source)]
                return self._as_earlier(found)
            replied_to = self._source.reference.resolved if self._source.reference else None
            if (
                not isinstance(replied_to, discord.Message)
                or replied_to.author == self._client.user
            ):
                return []
            before = self._as_earlier(await self._before(replied_to, MESSAGES_BEFORE_A_REPLY))
        if replied_to.attachments:  # Then those are the files that are meant.
            before = [replace(earlier, said=Said(earlier.said.text)) for earlier in before]
        return [*before, *self._as_earlier([replied_to])]

    async def open_thread(self, opening: str) -> Thread:
        self._place.require_a_voice()
        said = self._said(self._source)
        name = said.text or ", ".join(attachment.name for attachment in said.attachments)
        return await self._place.open_thread(self._source.id, name, is_ours=False)

    async def tell(self, markdown: str) -> None:
        with calling_discord():
            await self._source.reply(to_discord(markdown)[0], suppress_embeds=True)

    async def _starter(self) -> list[discord.Message]:
        """The message that a thread hangs on is in the parent channel, under the thread's id."""
        thread = self._place.channel
        if isinstance(thread.parent, discord.TextChannel):
            with suppress(discord.NotFound):
                return [await thread.parent.fetch_message(thread.id)]
        return []

    async def _before(
        self, message: discord.Message, count: int = MAX_EARLIER_MESSAGES
    ) -> list[discord.Message]:
        history = self._source.channel.history(limit=count, before=message)
        return [earlier async for earlier in history][::-1]

    def _as_earlier(self, messages: Iterable[discord.Message]) -> list[Earlier]:
        return [
            Earlier(_message_id(message), message.author.display_name, self._said(message))
            for message in messages
            if message.author != self._client.user and not message.is_system()
        ]

    def _said(self, message: discord.Message) -> Said:
        parts: list[discord.Message | discord.MessageSnapshot]
        parts = [message, *message.message_snapshots]  # A forwarded message is a snapshot.
        text = "\n".join(part.content for part in parts)
        return Said(
            plain_text(self._client, message.guild, text, message.mentions),
            attachments(file for part in parts for file in part.attachments),
        )


def is_from_a_person(message: discord.Message) -> bool:
    return not message.author.bot and not message.webhook_id and message.type in PEOPLES_TYPES


def own_ids(client: discord.Client, guild: discord.Guild | None) -> set[int]:
    """The bot has a role of the same name, which people often pick when they mention it."""
    return {own.id for own in (client.user, guild.self_role if guild else None) if own}


def plain_text(
    client: discord.Client,
    guild: discord.Guild | None,
    text: str,
    mentioned: Iterable[discord.User | discord.Member] = (),
) -> str:
    names = {user.id: user.display_name for user in mentioned}
    for id in map(int, re.findall(r"<(?:@[!&]?|#)(\d+)>", text)):
        if guild and (named := guild.get_role(id) or guild.get_channel_or_thread(id)):
            names[id] = named.name
    return from_discord(text, own_ids(client, guild), names)


def attachments(files: Iterable[discord.Attachment]) -> tuple[Attachment, ...]:
    return tuple(Attachment(_name(file), file.size, partial(_download, file)) for file in files)


def _name(file: discord.Attachment) -> str:
    """Discord garbles a name that is not plain ASCII, and keeps it, less its ending, as a title."""
    ending = PurePath(file.filename).suffix
    return file.title.removesuffix(ending) + ending if file.title else file.filename


async def _download(file: discord.Attachment) -> bytes:
    try:
        with calling_discord():
            return await file.read()
    except PlatformError as error:
        kind = GoneError if isinstance(error, GoneError) else PlatformError
        failure = f"{_name(file)} could not be downloaded from Discord. Attach it again."
        raise kind(failure) from None


def _message_id(message: discord.Message) -> str:
    return f"discord:message:{message.id}"
