"""Discord's commands and button presses as `Incoming` messages."""

import asyncio
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

import discord

from agent.store.threads import Thread
from bot.chat.access import Sender
from bot.chat.incoming import Command, Earlier, Message, Said
from bot.chat.patience import patiently
from bot.chat.platform import GoneError
from bot.discord import people, places
from bot.discord.errors import calling_discord
from bot.discord.messages import attachments, plain_text
from bot.discord.text import to_discord, without_previews


class Interacted:
    def __init__(
        self,
        interaction: discord.Interaction,
        servers: Collection[str],
        *,
        button: str = "",
        command: Command | None = None,
        text: str = "",
        files: Sequence[discord.Attachment] = (),
        options: dict[str, Any] | None = None,
    ) -> None:
        self._interaction = interaction
        self._servers = servers
        self._place = place = places.of_interaction(interaction)
        self._said = Said(
            plain_text(interaction.client, interaction.guild, text), attachments(files)
        )
        self._responding = asyncio.Lock()  # An interaction takes exactly one first response.
        self.message = Message(
            id=f"discord:interaction:{interaction.id}",
            author=places.person_id(interaction.user),
            channel=place.channel_id,
            thread="" if place.can_open_thread else place.in_place_id,
            direct=place.direct,
            button=button,
            command=command,
            options=options or {},
        )

    async def sender(self) -> Sender:
        return await people.sender(self._interaction.client, self._place, self._servers)

    async def said(self) -> Said:
        return self._said

    async def earlier(self) -> list[Earlier]:
        return []

    async def open_thread(self, opening: str) -> Thread:
        self._place.require_a_voice()
        message_id = await patiently(lambda: self._post_opening(to_discord(opening)[0]))
        name = self._said.text or (self.message.command or "").title()
        return await self._place.open_thread(message_id, name, is_ours=True)

    async def tell(self, markdown: str) -> None:
        text, response = to_discord(markdown)[0], self._interaction.response
        async with self._responding:
            send = self._interaction.followup.send if response.is_done() else response.send_message
            with calling_discord():
                await send(text, ephemeral=True)

    async def acknowledge(self) -> None:
        """Keep the interaction alive, unless it has been answered already."""
        async with self._responding:
            if not self._interaction.response.is_done():
                with suppress(GoneError), calling_discord():
                    await self._interaction.response.defer()

    async def _post_opening(self, text: str) -> int:
        response = self._interaction.response
        async with self._responding:
            with calling_discord():
                if not response.is_done():
                    await response.send_message(text, suppress_embeds=True)
                    return (await self._interaction.original_response()).id
                text = without_previews(text)  # This call cannot switch them off.
                return (await self._interaction.edit_original_response(content=text)).id
