"""Real discord.py against simcord. A place is one of simcord's channel handles."""

import re
from pathlib import PurePath

import discord
import simcord

from bot.chat.reception import Reception
from bot.discord.client import FootnoteClient
from bot.discord.outgoing import DiscordPlatform
from bot.discord.settings import DiscordSettings
from tests.fakes.platforms.driver import Driver, Shown

SERVER = 1_000_000_000_000_000_001
POSTS = ("POST", "/channels/*/messages")


class DiscordDriver(Driver):
    name = "discord"

    def __init__(self, stack, *args):
        super().__init__(*args)
        self.settings = {"discord_allowed_servers": str(SERVER)}
        self.env = None
        self._stack = stack

    async def _connect(self, stack):
        reception = Reception(self.db, self.inbox, DiscordSettings(**self.settings).access)
        self.client = FootnoteClient(reception)
        if self.env:
            await self.env.restart_bot(self.client)
        else:
            # Not `simcord.run`, which must end in the task it began in; a fixture does not.
            self.env = simcord.Env(self.client, settle_timeout=20)
            await self.env.start()
            self._stack.callback(self.env.raise_errors)
            self._stack.push_async_callback(self.env.shutdown)
            self._garble_file_names()
            await self._populate()
        stack.push_async_callback(reception.close)
        return DiscordPlatform(self.client, reception.access)

    def _garble_file_names(self):
        """As Discord does with people's uploads, and simcord does not."""
        store = self.env.backend.store_attachments

        def garbled(file):
            name = PurePath(file["filename"])
            if file["filename"].isascii():
                return file
            stem = re.sub(r"[^A-Za-z0-9]", "", name.stem) or "c953b519"
            return file | {"filename": stem + name.suffix, "title": name.stem}

        self.env.backend.store_attachments = lambda *args: [*map(garbled, store(*args))]

    async def _populate(self):
        self.guild = guild = self.env.create_guild(id=SERVER)
        self.channel = guild.create_text_channel("general")
        self.users = {n: self.env.create_user(n) for n in ("al", "bo", "root", "stranger")}
        self.users["other_bot"] = self.env.create_user("other_bot", bot=True)
        managers = guild.create_role("managers", permissions=discord.Permissions(manage_guild=True))
        self.members = {
            name: guild.add_member(user, roles=[managers] if name == "root" else [])
            for name, user in self.users.items()
            if name != "stranger"
        }
        self.ids = {name: user.id for name, user in self.users.items()}
        self.ids |= {"channel": self.channel.id, "bot": self.client.user.id}
        await self.env.settle()

    async def command(self, text, files=(), by="al", name="research", channel=None, **options):
        """Options are `words`, `depth` and `review`."""
        channel = channel or self.channel
        names = {"words": "length", "review": "review_plan"}
        options = {names.get(option, option): value for option, value in options.items()}
        options |= dict(zip(["file", "file2", "file3"], files, strict=False))
        options |= {"topic" if name == "research" else "request": text} if text else {}
        result = await self.members[by].slash(channel, name, **options)
        assert result.acknowledged
        return self._thread_at(result.response, channel)

    async def mention(self, text, files=(), by="al"):
        message = await self.reply(self.channel, text, files, by, mention="bot")
        return self._thread_at(message, self.channel)

    async def converse(self, text, files=(), by="bo"):
        """Start a thread that the bot has no part in."""
        message = await self.reply(self.channel, text, files, by)
        self.env.backend.create_thread(self.channel.id, "talk", self.ids[by], message_id=message.id)
        await self.env.settle()
        return self._thread_at(message, self.channel)

    async def reply(self, place, text, files=(), by="al", mention=None, reply_to=None):
        tag = f"<@{self.ids[mention]}> " if mention else ""
        return await self.members[by].send(place, tag + text, attachments=files, reply_to=reply_to)

    async def reply_as_bot(self, place, text):
        await self.reply(place, text, by="other_bot", mention="bot")

    async def dm(self, text, files=(), by="al"):
        place = self.direct(by)
        attachments = self.env.backend.store_attachments(place.id, files)
        await self.users[by].send_dm(text, attachments=attachments)
        return place

    def direct(self, name):
        return self.users[name].dm_channel

    def shown(self, place, viewer="al"):
        self._check_limits()
        messages = self.env.backend.messages.get(place.id, {})
        return [
            self._shown(message)
            for message in place.history()
            if message.author.id == self.ids["bot"] and not message.is_system()
        ] + [
            self._shown(message)
            for message in (place.history(viewer=self.users[viewer]) if messages else ())
            if message.flags.ephemeral
        ]

    def opening(self, place):
        [message] = [message for message in self.channel.history() if message.id == place.id]
        return message.content

    def told(self, name):
        """The bot's messages that this person alone can see, or that turned them away."""
        places = [self.channel, *self.channel.threads] if name in self.members else []
        aside = [
            shown.text
            for place in places
            for shown in self.shown(place, name)
            if shown.source.flags.ephemeral or shown.source.reference
        ]
        return aside + self.texts(self.direct(name), name)

    def fail_posts(self, times):
        self.env.inject_error(*POSTS, status=503, times=times)

    def reject_post(self):
        self.env.inject_error(*POSTS, status=400, code=200000, message="Blocked by AutoMod")

    def edits(self):
        return sum(request.method == "PATCH" for request in self.env.http_requests)

    async def _press(self, message, label, by):
        actor = self.members[by] if message.guild else self.users[by]
        assert (await actor.click(message, label=label)).acknowledged

    def _thread_at(self, message, channel):
        threads = [thread for thread in channel.threads if thread.id == message.id]
        return threads[0] if threads else channel

    def _check_limits(self):
        """Those that simcord lets pass."""
        for thread in self.channel.threads:
            assert 0 < len(thread.name.encode("utf-16-le")) // 2 <= 100

    def _shown(self, message):
        stored = self.env.backend.get_message(message.channel.id, message.id)
        allowed = stored.allowed_mentions
        assert len(message.attachments) <= 10
        assert sum(file.size for file in message.attachments) <= 25 * 2**20
        return Shown(
            text=message.content,
            buttons=[button.label for row in message.components for button in row.children],
            files={f.filename: self.env.backend.cdn.get(f.url) for f in message.attachments},
            alts=[file.description for file in message.attachments if file.description],
            pings=allowed.everyone or allowed.users != set() or allowed.roles != set(),
            previews=not message.flags.suppress_embeds,
            source=message,
        )
