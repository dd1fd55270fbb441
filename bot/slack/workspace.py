"""The workspace that the app is installed in: who its people are, and what they said."""

from dataclasses import dataclass

from agent.messages import Person
from agent.text import one_line
from bot.chat.access import DIRECT, Sender
from bot.chat.incoming import Said
from bot.slack import files
from bot.slack.api import Json, SlackApi
from bot.slack.places import Place, user_of
from bot.slack.text import USER_MENTION, from_slack

PEOPLES_SUBTYPES = (None, "file_share", "thread_broadcast", "me_message")


@dataclass(frozen=True)
class Workspace:
    api: SlackApi
    team: str
    bot_user: str

    def is_from_a_person(self, event: Json) -> bool:
        is_bot = event.get("bot_id") or event.get("user") in (None, self.bot_user, "USLACKBOT")
        return not is_bot and event.get("subtype") in PEOPLES_SUBTYPES

    async def sender(self, place: Place, person_id: str) -> Sender:
        user_id = user_of(person_id)
        user = await self.api.user(user_id)
        teams = [user.get("team_id", ""), *user.get("enterprise_user", {}).get("teams", ())]
        homes = [] if user.get("deleted") else teams
        admin = self.team in homes and bool(user.get("is_admin") or user.get("is_owner"))
        return Sender(
            person=Person(id=person_id, name=one_line(await self.api.name(user_id)), admin=admin),
            workspace=f"slack:{self.team}",
            user=user_id,
            channel=DIRECT if place.direct else place.channel,
            homes=homes,
            guest=bool(user.get("is_restricted") or user.get("is_ultra_restricted")),
        )

    async def said(self, source: Json) -> Said:
        forwarded = [part for part in source.get("attachments", ()) if part.get("is_share")]
        parts = [source, *forwarded]
        text = "\n".join(part.get("text") or "" for part in parts)
        mentioned = set(USER_MENTION.findall(text)) - {self.bot_user}
        names = {user: await self.api.name(user) for user in mentioned}
        attached = [file for part in parts for file in part.get("files") or ()]
        return Said(
            from_slack(text, self.bot_user, names), await files.attachments(self.api, attached)
        )
