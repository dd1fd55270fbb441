"""Slack's events, commands and button presses as `Incoming` messages."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

from agent.store.threads import Thread
from agent.text import short_id
from bot.chat.access import Sender
from bot.chat.incoming import MAX_EARLIER_MESSAGES, Command, Earlier, Message, Said, says_stop
from bot.chat.patience import patiently
from bot.chat.platform import PlatformError
from bot.slack.api import Json
from bot.slack.errors import CLOSED_TO_POSTS, calling_slack, error_code
from bot.slack.places import Place, user_of
from bot.slack.text import USER_MENTION, content, from_slack, to_slack
from bot.slack.workspace import Workspace


@dataclass(frozen=True)
class Heard:
    """A message, a mention or a button press."""

    workspace: Workspace
    place: Place
    message: Message
    source: Json  # With `text` and `files`, as Slack gives them.

    async def sender(self) -> Sender:
        return await self.workspace.sender(self.place, self.message.author)

    async def said(self) -> Said:
        return await self.workspace.said(self.source)

    async def earlier(self) -> list[Earlier]:
        if not self.place.thread_ts:
            return []
        workspace = self.workspace
        before = [
            message
            for message in await workspace.api.messages(self.place.channel, self.place.thread_ts)
            if float(message["ts"]) < float(self.source["ts"])
            and message.get("user") != workspace.bot_user
        ]
        return [
            Earlier(
                self.place.message_id(message["ts"]),
                await workspace.api.name(message["user"])
                if message.get("user")
                else message.get("username", "an app"),
                await workspace.said(message),
            )
            for message in before[-MAX_EARLIER_MESSAGES:]
        ]

    async def open_thread(self, opening: str) -> Thread:
        if self.place.thread_ts or self.place.direct:
            return self.place.thread(self.message.author, "guest")
        return self.place._replace(thread_ts=self.source["ts"]).thread(self.message.author, "own")

    async def tell(self, markdown: str) -> None:
        user = user_of(self.message.author)
        await self.workspace.api.whisper(self.place, user, content(to_slack(markdown)[0]))


@dataclass(frozen=True)
class Commanded(Heard):
    """A slash command or its form. It leaves no message, and can come where the bot is not."""

    response_url: str

    async def open_thread(self, opening: str) -> Thread:
        place = self.place
        try:
            ts = await self._post_opening(place, opening)
        except PlatformError as error:
            if error_code(error) not in {*CLOSED_TO_POSTS, "channel_not_found"}:
                raise
            api, user = self.workspace.api, user_of(self.message.author)
            place = Place(place.team, await patiently(lambda: api.direct_channel(user)))
            ts = await self._post_opening(place, opening)
            with suppress(PlatformError):
                await self.tell(
                    "I cannot post here, so I am answering in a direct message. "
                    "To get answers in a channel, invite me to it with `/invite`."
                )
        return place._replace(thread_ts=ts).thread(self.message.author, "own", opening=ts)

    async def tell(self, markdown: str) -> None:
        text, api = to_slack(markdown)[0], self.workspace.api
        body = {"response_type": "ephemeral", **content(text)}
        with calling_slack():
            async with api.http.post(self.response_url, json=body, proxy=api.client.proxy) as reply:
                reply.raise_for_status()

    async def _post_opening(self, place: Place, opening: str) -> str:
        api, key = self.workspace.api, short_id("m", self.message.id, "opening")
        # After a first attempt has failed, the message may be there all the same.
        attempts = chain([api.post], repeat(api.post_once))
        return await patiently(lambda: next(attempts)(place, key, content(to_slack(opening)[0])))


def from_event(workspace: Workspace, event: Json) -> Heard:
    ts, text = event["ts"], event.get("text") or ""
    thread_ts = None if event.get("thread_ts") == ts else event.get("thread_ts")
    place = Place(workspace.team, event["channel"], thread_ts)
    mentioned = set(USER_MENTION.findall(text))
    addressed = workspace.bot_user in mentioned
    opened = place._replace(thread_ts=ts).thread_id if addressed and not place.direct else ""
    message = Message(
        id=place.message_id(ts),
        author=place.person_id(event["user"]),
        channel=place.channel_id,
        thread=place.thread_id if thread_ts else opened,
        direct=place.direct,
        addressed=addressed,
        to_others=bool(mentioned - {workspace.bot_user}) or "<!" in text,
        stops=says_stop(from_slack(text, workspace.bot_user, {})),
    )
    return Heard(workspace, place, message, event)


def from_press(workspace: Workspace, body: Json) -> Heard:
    action = body["actions"][0]
    thread_ts = (body.get("message") or body.get("container", {})).get("thread_ts")
    if thread_ts == body.get("message", {}).get("ts"):
        thread_ts = None
    place = Place(workspace.team, body["channel"]["id"], thread_ts)
    message = Message(
        id=place.message_id(action.get("action_ts") or body["trigger_id"]),
        author=place.person_id(body["user"]["id"]),
        channel=place.channel_id,
        thread=place.thread_id,
        direct=place.direct,
        button=action["action_id"],
    )
    return Heard(workspace, place, message, {})


def from_command(
    workspace: Workspace,
    command: Command,
    origin: Json,
    source: Json,
    options: dict[str, Any] | None = None,
) -> Commanded:
    """`origin` is the slash command's payload, or the part of it that a form carried along."""
    place = Place(workspace.team, origin["channel_id"])
    message = Message(
        id=f"slack:command:{origin['trigger_id']}",
        author=place.person_id(origin["user_id"]),
        channel=place.channel_id,
        direct=place.direct,
        command=command,
        options=options or {},
    )
    return Commanded(workspace, place, message, source, origin["response_url"])
