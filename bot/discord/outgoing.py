"""Messages to Discord. They are ordinary ones, because an interaction's token dies in minutes."""

import io
from collections.abc import Collection
from dataclasses import replace

import discord

from agent.store.threads import Thread
from agent.text import clip
from bot.chat.access import Access
from bot.chat.markup import plain
from bot.chat.platform import Post, RejectedError
from bot.discord import people
from bot.discord.errors import calling_discord
from bot.discord.places import discord_id, of_channel
from bot.discord.text import to_discord

MAX_ALT_CHARS = 1024
MAX_BUTTON_CHARS = 80
MESSAGES_SEARCHED = 200
DIRECT_MESSAGES_CLOSED = {50007, 50278}
CANNOT_WHISPER = (
    "That answer is for your eyes only, and I cannot send you a direct message. "
    "Allow direct messages from this server, then ask again."
)


class DiscordPlatform:
    name = "discord"
    edits_per_minute = 300  # A tenth of the overall limit; channels are limited one by one.
    mixes_files_and_text = True

    def __init__(self, client: discord.Client, access: Access) -> None:
        self._client = client
        self._access = access

    @property
    def connected(self) -> bool:
        client = self._client
        return client.is_ready() and not client.is_closed() and bool(client.ws and client.ws.open)

    def format(self, markdown: str) -> list[str]:
        return to_discord(markdown)

    def max_upload_bytes(self, thread: Thread) -> int:
        return int(thread.address["upload_bytes"])

    async def post(self, post: Post) -> str:
        files = [
            discord.File(io.BytesIO(f.data), f.name, description=clip(f.alt, MAX_ALT_CHARS) or None)
            for f in post.files
        ]
        with calling_discord():
            try:
                message = await (await self._destination(post)).send(
                    post.text or None,
                    files=files,
                    view=_view(post),
                    nonce=post.key,  # Discord drops a repeat that comes within a few minutes.
                    suppress_embeds=True,
                )
            except discord.HTTPException as error:
                if post.private and error.code in DIRECT_MESSAGES_CLOSED:
                    return await self.post(
                        replace(post, text=CANNOT_WHISPER, buttons=(), files=(), private=False)
                    )
                if post.files and isinstance(error, discord.Forbidden):
                    raise RejectedError("Discord does not let me attach files here.") from None
                raise
        return str(message.id)

    async def find(self, post: Post, other_than: Collection[str]) -> str | None:
        sizes = [len(file.data) for file in post.files]
        with calling_discord():
            async for message in (await self._destination(post)).history(limit=MESSAGES_SEARCHED):
                if (
                    message.author == self._client.user
                    and str(message.id) not in other_than
                    and message.content.strip() == post.text.strip()
                    and [attachment.size for attachment in message.attachments] == sizes
                ):
                    return str(message.id)
        return None

    async def edit(self, message_id: str, post: Post) -> None:
        message = self._message(post.thread.address["channel"], message_id)
        with calling_discord():
            await message.edit(content=post.text, view=_view(post))

    async def delete(self, thread: Thread, message_id: str) -> None:
        with calling_discord():
            await self._message(thread.address["channel"], message_id).delete()

    async def open_beside(self, post: Post) -> Thread:
        with calling_discord():
            channel = await self._client.fetch_channel(discord_id(post.thread.channel))
            user = await self._client.fetch_user(discord_id(post.request.author.id))
        place = of_channel(channel, user)
        self._access.insist(await people.sender(self._client, place, self._access.homes))
        may_start = place.allowed.send_messages and place.allowed.read_message_history
        if not place.direct and not (may_start and place.can_open_thread):
            raise RejectedError("I cannot open a thread in this channel.")
        address = {**post.thread.address, "channel": str(channel.id)}
        post = replace(post, thread=post.thread.but(address=address))
        message_id = await self.find(post, other_than=()) or await self.post(post)
        return await place.open_thread(int(message_id), plain(post.text), is_ours=True)

    async def set_opening(self, thread: Thread, text: str) -> None:
        if opening := thread.address["opening"]:
            with calling_discord():
                await self._message(*opening.split("/")).edit(content=text)

    async def _destination(self, post: Post) -> discord.abc.Messageable:
        """Only an interaction's reply can be ephemeral, so a private answer is a direct message."""
        if post.private and post.thread.address["kind"] != "direct":
            user = discord.Object(discord_id(post.request.author.id))
            return await self._client.create_dm(user)
        return self._channel(post.thread.address["channel"])

    def _message(self, channel: str, message_id: str) -> discord.PartialMessage:
        return self._channel(channel).get_partial_message(int(message_id))

    def _channel(self, channel: str) -> discord.PartialMessageable:
        # By id alone: an archived thread is not in the cache after a restart.
        return self._client.get_partial_messageable(int(channel))


def _view(post: Post) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for button in post.buttons:
        label = clip(button.label, MAX_BUTTON_CHARS)
        view.add_item(discord.ui.Button(label=label, custom_id=button.id))
    view.stop()  # Presses are understood from their ids, so discord.py need not keep the view.
    return view
