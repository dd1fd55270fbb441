"""The discord.py client: its intents, commands and events."""

from typing import Any

import discord
from discord import app_commands

from agent.budgets import MAX_WORDS, MIN_WORDS
from agent.report.model import Depth
from bot.chat.buttons import BUTTON_ID
from bot.chat.reception import ACK_SECONDS, Reception
from bot.discord.interactions import Interacted
from bot.discord.messages import Heard, is_from_a_person
from bot.discord.missed import Missed

MAX_RATE_LIMIT_WAIT_SECONDS = 30  # Past this a call fails, and the courier tries it again later.

# The bot does not speak, so the libraries for that are not missing.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    create_public_threads=True,
    send_messages_in_threads=True,
)


class FootnoteClient(discord.Client):
    def __init__(self, reception: Reception) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True, messages=True, message_content=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=MAX_RATE_LIMIT_WAIT_SECONDS,
        )
        self._reception = reception
        self._missed = Missed(self, reception)
        self.tree = app_commands.CommandTree(
            # Installed on a person's account, the commands would come where the bot cannot post.
            self,
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        self._add_commands()

    async def setup_hook(self) -> None:
        await self.tree.sync()

    async def close(self) -> None:
        await self._missed.close()
        await super().close()

    async def on_guild_available(self, guild: discord.Guild) -> None:
        """At the start, and after any break too long for Discord to resume the session."""
        self._missed.catch_up(guild)

    async def on_message(self, message: discord.Message) -> None:
        if is_from_a_person(message):
            await self._missed.caught_up(message.channel.id)
            await self._reception.receive(Heard(self, self._reception.access.homes, message))

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        button = str(dict(interaction.data or {}).get("custom_id", ""))
        if BUTTON_ID.fullmatch(button):
            await self._receive(interaction, button=button)

    async def _receive(self, interaction: discord.Interaction, **content: Any) -> None:
        incoming = Interacted(interaction, self._reception.access.homes, **content)
        await self._reception.receive(incoming, within=ACK_SECONDS)
        await incoming.acknowledge()

    def _add_commands(self) -> None:
        @self.tree.command(description="Research a topic and write a report with its sources")
        @app_commands.describe(
            topic="A topic or a question",
            file="A file to read, such as a PDF",
            file2="A second file",
            file3="A third file; drop any more into the thread",
            length="The report's length in words",
            depth="How far to search",
            review_plan="Show the plan before starting",
        )
        async def research(
            interaction: discord.Interaction,
            topic: str = "",
            file: discord.Attachment | None = None,
            file2: discord.Attachment | None = None,
            file3: discord.Attachment | None = None,
            length: app_commands.Range[int, MIN_WORDS, MAX_WORDS] | None = None,
            depth: Depth | None = None,
            review_plan: bool = False,
        ) -> None:
            await self._receive(
                interaction,
                command="research",
                text=topic,
                files=[attached for attached in (file, file2, file3) if attached],
                options={"words": length, "depth": depth, "review_plan": review_plan},
            )

        @self.tree.command(description="Put together today's paper")
        @app_commands.describe(request='Only these topics; add "every day at 8:00" to subscribe')
        async def news(interaction: discord.Interaction, request: str = "") -> None:
            await self._receive(interaction, command="news", text=request)
