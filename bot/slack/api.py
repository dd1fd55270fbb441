"""Slack's Web API: people, a channel's messages, and posting."""

import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import aiohttp
from slack_sdk.http_retry.builtin_async_handlers import AsyncRateLimitErrorRetryHandler
from slack_sdk.web.async_client import AsyncWebClient

from bot.chat.platform import GoneError
from bot.slack.errors import calling_slack
from bot.slack.places import Place
from bot.slack.settings import SlackSettings

Json = dict[str, Any]

TIMEOUT_SECONDS = 30
USER_CACHE_SECONDS = 300
MAX_CACHED_USERS = 5000
MAX_HISTORY_PAGES = 10

# At the debug level the libraries log whole messages and the socket's secret address.
library_log = logging.getLogger("slack_bolt.footnote")
library_log.setLevel(logging.ERROR)


class SlackApi:
    def __init__(self, client: AsyncWebClient, http: aiohttp.ClientSession) -> None:
        self.client = client
        self.http = http
        self._users: dict[str, tuple[float, Json]] = {}

    async def user(self, user_id: str) -> Json:
        expires_at, user = self._users.get(user_id, (0.0, {}))
        if time.monotonic() >= expires_at:
            with calling_slack():
                user = (await self.client.users_info(user=user_id))["user"]
            if len(self._users) >= MAX_CACHED_USERS:
                self._users.clear()
            self._users[user_id] = time.monotonic() + USER_CACHE_SECONDS, user
        return user

    async def name(self, user_id: str) -> str:
        try:
            user = await self.user(user_id)
        except GoneError:
            return "someone"
        profile = user.get("profile", {})
        return str(profile.get("display_name") or profile.get("real_name") or user.get("name"))

    async def direct_channel(self, user_id: str) -> str:
        with calling_slack():
            return str((await self.client.conversations_open(users=user_id))["channel"]["id"])

    async def messages(self, channel: str, thread_ts: str | None) -> list[Json]:
        """A thread's messages, or a channel's latest; oldest first."""
        options: Json = {"channel": channel, "limit": 200, "include_all_metadata": True}
        with calling_slack():
            if not thread_ts:
                return list((await self.client.conversations_history(**options))["messages"])[::-1]
            messages: list[Json] = []
            for _ in range(MAX_HISTORY_PAGES):
                page = (await self.client.conversations_replies(ts=thread_ts, **options)).data
                assert isinstance(page, dict)
                messages += page["messages"]
                options["cursor"] = page.get("response_metadata", {}).get("next_cursor")
                if not options["cursor"]:
                    break
            return messages

    async def post(self, place: Place, key: str, content: Json) -> str:
        """`key` travels with the message, so that it can be found again."""
        with calling_slack():
            reply = await self.client.chat_postMessage(
                channel=place.channel,
                thread_ts=place.thread_ts,
                metadata={"event_type": "footnote_message", "event_payload": {"key": key}},
                unfurl_links=False,
                unfurl_media=False,
                **content,
            )
        return str(reply["ts"])

    async def post_once(self, place: Place, key: str, content: Json) -> str:
        """Post, unless an earlier attempt arrived."""
        for message in await self.messages(place.channel, place.thread_ts):
            if key_of(message) == key:
                return str(message["ts"])
        return await self.post(place, key, content)

    async def whisper(self, place: Place, user_id: str, content: Json) -> str:
        with calling_slack():
            reply = await self.client.chat_postEphemeral(
                channel=place.channel, thread_ts=place.thread_ts, user=user_id, **content
            )
        return str(reply["message_ts"])


def key_of(message: Json) -> str | None:
    key: str | None = message.get("metadata", {}).get("event_payload", {}).get("key")
    return key


@asynccontextmanager
async def open_api(settings: SlackSettings) -> AsyncIterator[SlackApi]:
    client = AsyncWebClient(
        token=settings.slack_bot_token.get_secret_value() if settings.slack_bot_token else None,
        base_url=settings.api_url,
        timeout=TIMEOUT_SECONDS,
        logger=library_log,
        # The default handler resends after a broken connection, which can post a message twice.
        retry_handlers=[AsyncRateLimitErrorRetryHandler(max_retry_count=2)],
    )
    timeout = aiohttp.ClientTimeout(connect=TIMEOUT_SECONDS, sock_read=TIMEOUT_SECONDS)
    async with aiohttp.ClientSession(timeout=timeout) as http:
        yield SlackApi(client, http)
