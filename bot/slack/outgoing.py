"""Messages to Slack."""

from collections.abc import Callable, Collection

from agent.store.threads import Thread
from agent.text import clip
from bot.chat.access import Access
from bot.chat.platform import GoneError, Post, RejectedError
from bot.slack.api import Json, key_of
from bot.slack.errors import CLOSED_TO_POSTS, calling_slack, error_code
from bot.slack.places import Place, user_of
from bot.slack.text import content, notification, to_slack
from bot.slack.workspace import Workspace

MAX_UPLOAD_BYTES = 2**30
MAX_ALT_CHARS = 1000


class SlackPlatform:
    name = "slack"
    edits_per_minute = 40  # Slack allows about 50, and opening messages are edited too.
    mixes_files_and_text = False

    def __init__(
        self, workspace: Workspace, access: Access, is_connected: Callable[[], bool]
    ) -> None:
        self._workspace = workspace
        self._api = workspace.api
        self._access = access
        self._is_connected = is_connected

    @property
    def connected(self) -> bool:
        return self._is_connected()

    def format(self, markdown: str) -> list[str]:
        return to_slack(markdown)

    def max_upload_bytes(self, thread: Thread) -> int:
        return MAX_UPLOAD_BYTES

    async def post(self, post: Post) -> str:
        place = await self._place(post)
        if post.files:
            return await self._upload(place, post)
        shown = content(post.text, post.buttons)
        if post.private and not place.direct:
            return await self._api.whisper(place, user_of(post.request.author.id), shown)
        return await self._api.post(place, post.key, shown)

    async def find(self, post: Post, other_than: Collection[str]) -> str | None:
        place = await self._place(post)
        for message in reversed(await self._api.messages(place.channel, place.thread_ts)):
            files = message.get("files") or []
            message_id: str = files[0]["id"] if files else message["ts"]
            if message.get("user") != self._workspace.bot_user or message_id in other_than:
                continue
            if post.files:
                found = [file.get("title") for file in files] == [file.name for file in post.files]
            elif key := key_of(message):
                found = key == post.key
            else:
                found = message.get("text") == notification(post.text)
            if found:
                return message_id
        return None

    async def edit(self, message_id: str, post: Post) -> None:
        await self._update(post.thread, message_id, content(post.text, post.buttons))

    async def delete(self, thread: Thread, message_id: str) -> None:
        with calling_slack():
            await self._api.client.chat_delete(channel=thread.address["channel"], ts=message_id)

    async def open_beside(self, post: Post) -> Thread:
        place = Place(post.thread.address["team"], post.thread.address["channel"])
        self._access.insist(await self._workspace.sender(place, post.request.author.id))
        try:
            ts = await self._api.post_once(place, post.key, content(post.text))
        except RejectedError as error:
            if error_code(error) in CLOSED_TO_POSTS:
                raise GoneError("I may no longer post in the channel.") from error
            raise
        return place._replace(thread_ts=ts).thread(post.request.author.id, "own", opening=ts)

    async def set_opening(self, thread: Thread, text: str) -> None:
        if opening := thread.address["opening"]:
            await self._update(thread, opening, content(text))

    async def _update(self, thread: Thread, ts: str, arguments: Json) -> None:
        with calling_slack():
            await self._api.client.chat_update(
                channel=thread.address["channel"], ts=ts, **arguments
            )

    async def _place(self, post: Post) -> Place:
        address = post.thread.address
        place = Place(address["team"], address["channel"], address["thread_ts"] or None)
        if post.private and post.files and not place.direct:  # A file cannot be ephemeral.
            return Place(
                place.team, await self._api.direct_channel(user_of(post.request.author.id))
            )
        # Slack hides an ephemeral message in a thread that has no replies yet.
        return place.of_message(post.request.id) if place.direct or post.private else place

    async def _upload(self, place: Place, post: Post) -> str:
        """An upload has no message id, so its first file's id stands in."""
        uploads = [
            {"filename": file.name, "title": file.name, "file": file.data}
            | ({"alt_txt": clip(file.alt, MAX_ALT_CHARS)} if file.alt else {})
            for file in post.files
        ]
        with calling_slack():
            reply = await self._api.client.files_upload_v2(
                file_uploads=uploads,
                channel=place.channel,
                thread_ts=place.thread_ts,
                initial_comment=notification(post.text) if post.text else None,
            )
        return str(reply["files"][0]["id"])
