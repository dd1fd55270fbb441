"""Slack's Web API and file host."""

import asyncio
import json
import math
import random
import time
from collections import Counter, defaultdict, deque

from aiohttp import web

from tests.fakes.slack import limits
from tests.fakes.slack.world import BOT_ID, BOT_USER, TEAM, Refusal

BOT_TOKEN, APP_TOKEN = "xoxb-1-secret", "xapp-1-secret"
SCOPE_OF = {
    **dict.fromkeys(["chat.postMessage", "chat.update", "chat.delete"], "chat:write"),
    **dict.fromkeys(["files.getUploadURLExternal", "files.completeUploadExternal"], "files:write"),
    "chat.postEphemeral": "chat:write",
    "conversations.history": "channels:history",
    "conversations.replies": "channels:history",
    "conversations.open": "im:write",
    "files.info": "files:read",
    "users.info": "users:read",
}


class Api:
    def __init__(self, world, scopes, minute_seconds, seed):
        self.world = world
        self.scopes = set(scopes)
        self.minute_seconds = minute_seconds
        self.failure_rate = 0.0
        self.failures = 0  # How many calls that rate has hit.
        self.faults = defaultdict(deque)  # Method -> what goes wrong with its next calls.
        self.calls = []  # (method, arguments)
        self.refusals = []  # (method, error), of what Slack itself would refuse.
        self.views = {}  # By trigger id.
        self.triggers = {}  # Id -> when it expires.
        self.downloads_open = asyncio.Event()
        self.downloads_open.set()
        self._random = random.Random(seed)
        self._recent = defaultdict(deque)
        self._responses = Counter()

    async def call(self, request):
        method, arguments = request.match_info["method"], dict(request.query)
        is_json = request.content_type == "application/json"
        arguments |= await request.json() if is_json else await request.post()
        self.calls.append((method, arguments))
        fault = self._fault(method)
        if wait := 1 if fault == "ratelimited" else self._throttle(method, arguments):
            answer = {"ok": False, "error": "ratelimited"}
            return web.json_response(answer, status=429, headers={"Retry-After": str(wait)})
        if fault == "outage":
            return web.Response(status=503, text="Service Unavailable")
        if fault not in (None, "lost_reply"):
            return web.json_response({"ok": False, "error": fault})
        try:
            self._authorize(method, request.headers.get("Authorization"), arguments)
            answer = {"ok": True, **getattr(self, method.replace(".", "_"))(arguments)}
        except Refusal as refusal:
            self.refusals.append((method, str(refusal)))
            answer = refusal.answer
        if fault == "lost_reply":
            request.transport.abort()
        return web.json_response(answer, headers={"X-OAuth-Scopes": ",".join(self.scopes)})

    async def download(self, request):
        await self.downloads_open.wait()
        if self._fault("download"):
            return web.Response(status=503)
        allowed = request.headers.get("Authorization") == f"Bearer {BOT_TOKEN}"
        if not allowed or "files:read" not in self.scopes:
            raise web.HTTPFound("/signin")
        file = self.world.files[request.match_info["id"]]
        if "moved_to" in file:
            raise web.HTTPFound(file["moved_to"])
        return web.Response(body=self.world.data[file["id"]], content_type=file["mimetype"])

    async def upload(self, request):
        self.world.data[request.match_info["id"]] = await request.read()
        return web.Response(text="OK")

    async def respond(self, request):
        body, (channel, user, trigger) = await request.json(), request.match_info.values()
        self._responses[trigger] += 1
        if self._responses[trigger] > limits.RESPONSES_PER_COMMAND:
            return web.Response(status=404, text="used_url")
        self.chat_postEphemeral({"channel": channel, "user": user, **body}, anywhere=True)
        return web.Response(text="ok")

    def _fault(self, method):
        if self.faults[method]:
            return self.faults[method].popleft()
        if self._random.random() < self.failure_rate:
            self.failures += 1
            return self._random.choice(["outage", "ratelimited", "internal_error", "lost_reply"])
        return None

    def _throttle(self, method, arguments):
        now = time.monotonic()
        recent = self._recent[method, method == "chat.postMessage" and arguments.get("channel")]
        while recent and recent[0] <= now - self.minute_seconds:
            recent.popleft()
        if len(recent) >= limits.CALLS_PER_MINUTE.get(method, math.inf):
            self.refusals.append((method, "ratelimited"))
            return math.ceil(recent[0] + self.minute_seconds - now)
        recent.append(now)
        return 0

    def _authorize(self, method, header, arguments):
        wanted = APP_TOKEN if method == "apps.connections.open" else BOT_TOKEN
        given = (header or "").removeprefix("Bearer ") or arguments.get("token")
        if given != wanted:
            swapped = given in (APP_TOKEN, BOT_TOKEN)
            raise Refusal("not_allowed_token_type" if swapped else "invalid_auth")
        needed = SCOPE_OF.get(method)
        if needed == "channels:history" and arguments["channel"].startswith("D"):
            needed = "im:history"
        if needed and needed not in self.scopes:
            raise Refusal("missing_scope", needed=needed)

    def _channel(self, channel):
        if not self.world.channels.get(channel):
            known = channel in self.world.channels
            raise Refusal("not_in_channel" if known else "channel_not_found")
        return channel

    def _own_message(self, arguments, refusal):
        message = self.world.message(self._channel(arguments["channel"]), arguments["ts"])
        if message["user"] != BOT_USER:
            raise Refusal(refusal)
        return message

    def _post(self, channel, arguments, **fields):
        text, blocks = arguments.get("text") or "", arguments.get("blocks") or []
        limits.check_message(text, blocks)
        if channel in self.world.closed and "only_for" not in fields:
            raise Refusal(self.world.closed[channel])
        thread_ts = arguments.get("thread_ts")
        return self.world.add_message(
            channel, BOT_USER, thread_ts, text=text, blocks=blocks, **fields
        )

    def _listing(self, messages, arguments):
        start = int(arguments.get("cursor") or 0)
        end = start + min(int(arguments.get("limit", 100)), 100)
        hidden = () if arguments.get("include_all_metadata") in ("1", "true") else ("metadata",)
        return {
            "messages": [{k: m[k] for k in m if k not in hidden} for m in messages[start:end]],
            "response_metadata": {"next_cursor": str(end) if end < len(messages) else ""},
        }

    def auth_test(self, arguments):
        return {"user_id": BOT_USER, "bot_id": BOT_ID, "team_id": TEAM}

    def apps_connections_open(self, arguments):
        return {"url": self.world.url.replace("http", "ws") + "/socket"}

    def users_info(self, arguments):
        if arguments["user"] not in self.world.users:
            raise Refusal("user_not_found")
        return {"user": self.world.users[arguments["user"]]}

    def conversations_open(self, arguments):
        return {"channel": {"id": self.world.direct_channel(arguments["users"])}}

    def conversations_history(self, arguments):
        return self._listing(
            self.world.thread(self._channel(arguments["channel"]))[::-1], arguments
        )

    def conversations_replies(self, arguments):
        channel, ts = self._channel(arguments["channel"]), arguments["ts"]
        root = self.world.message(channel, ts) | {"thread_ts": ts}
        return self._listing([root, *self.world.thread(channel, ts)], arguments)

    def chat_postMessage(self, arguments):
        unfurls = arguments.get("unfurl_links") or arguments.get("unfurl_media", True)
        channel, metadata = self._channel(arguments["channel"]), arguments.get("metadata")
        return {"ts": self._post(channel, arguments, metadata=metadata, unfurls=unfurls)["ts"]}

    def chat_postEphemeral(self, arguments, anywhere=False):
        channel = arguments["channel"] if anywhere else self._channel(arguments["channel"])
        return {"message_ts": self._post(channel, arguments, only_for=arguments["user"])["ts"]}

    def chat_update(self, arguments):
        message = self._own_message(arguments, "cant_update_message")
        text, blocks = arguments.get("text") or "", arguments.get("blocks") or []
        limits.check_message(text, blocks, is_update=True)
        message.update(text=text, blocks=blocks)
        return {"ts": message["ts"]}

    def chat_delete(self, arguments):
        self.world.messages.remove(self._own_message(arguments, "cant_delete_message"))
        return {}

    def views_open(self, arguments):
        if time.monotonic() > self.triggers.pop(arguments["trigger_id"], 0):
            raise Refusal("expired_trigger_id")
        limits.check_view(arguments["view"])
        self.views[arguments["trigger_id"]] = arguments["view"]
        return {}

    def files_info(self, arguments):
        return {"file": self.world.files[arguments["file"]]}

    def files_getUploadURLExternal(self, arguments):
        size, alt = int(arguments["length"]), arguments.get("alt_txt", "")
        if not size or len(alt) > 1000:
            raise Refusal("invalid_arguments")
        id = self.world.add_file(arguments["filename"], b"", size=size, alt_txt=alt)["id"]
        return {"file_id": id, "upload_url": f"{self.world.url}/upload/{id}"}

    def files_completeUploadExternal(self, arguments):
        files = [self.world.files[given["id"]] | given for given in json.loads(arguments["files"])]
        if any(len(self.world.data[file["id"]]) != file["size"] for file in files):
            raise Refusal("file_not_found")
        channel, thread_ts = self._channel(arguments["channel_id"]), arguments.get("thread_ts")
        text = arguments.get("initial_comment")
        self.world.add_message(channel, BOT_USER, thread_ts, text=text, files=files)
        return {"files": [{"id": file["id"], "title": file["title"]} for file in files]}
