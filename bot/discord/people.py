"""Who wrote: their servers, their roles, and whether they run the place."""

from collections.abc import Collection
from contextlib import suppress

import discord

from agent.messages import Person
from agent.text import one_line
from bot.chat.access import DIRECT, Sender
from bot.chat.platform import GoneError
from bot.discord.errors import calling_discord
from bot.discord.places import Place, person_id


async def sender(client: discord.Client, place: Place, servers: Collection[str]) -> Sender:
    if isinstance(place.user, discord.Member):
        members = [place.user]
    else:  # In a direct message, or read from the history, a person comes without their roles.
        here = servers if place.direct else [str(place.guild_id)]
        members = await _memberships(client, place.user.id, here)
    homes = [str(member.guild.id) for member in members]
    admin = any(member.guild_permissions.manage_guild for member in members)
    return Sender(
        person=Person(
            id=person_id(place.user), name=one_line(place.user.display_name), admin=admin
        ),
        workspace=f"discord:server:{homes[0]}" if homes else "",
        user=str(place.user.id),
        channel=DIRECT if place.direct else str(place.parent_id),
        homes=homes,
        roles=[str(role.id) for member in members for role in member.roles],
    )


async def _memberships(
    client: discord.Client, user_id: int, servers: Collection[str]
) -> list[discord.Member]:
    """Asked afresh each time: without the members intent the cache never learns who has left."""
    members = []
    for guild in client.guilds:
        if str(guild.id) in servers:
            with suppress(GoneError), calling_discord():
                members.append(await guild.fetch_member(user_id))
    return members
