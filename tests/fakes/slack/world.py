"""What a Slack workspace holds."""

import itertools
import mimetypes
import time

TEAM, BOT_USER, BOT_ID = "T1", "UBOT", "B1"


class Refusal(Exception):
    """An `ok: false` answer."""

    def __init__(self, error, **fields):
        super().__init__(error)
        self.answer = {"ok": False, "error": error, **fields}


class World:
    def __init__(self):
        self.url = ""
        self.users = {}
        self.channels = {}  # Id -> whether the bot is a member.
        self.closed = {}  # Channel -> the error that a post there gets, such as `is_archived`.
        self.messages = []  # Of all channels, oldest first. An ephemeral one has `only_for`.
        self.files = {}
        self.data = {}
        self._ticks = itertools.count(1)
        self._epoch = int(time.time())

    def next_ts(self):
        return f"{self._epoch}.{next(self._ticks):06}"

    def add_user(self, name, **fields):
        user = {"id": f"U{name.upper()}", "name": name, "team_id": TEAM, **fields}
        self.users[user["id"]] = user | {"profile": {"display_name": name, "real_name": name}}
        return user["id"]

    def add_channel(self, name, bot_is_member=True):
        self.channels[f"C{name.upper()}"] = bot_is_member
        return f"C{name.upper()}"

    def direct_channel(self, user):
        self.channels[f"D{user}"] = True
        return f"D{user}"

    def add_file(self, name, data, **fields):
        id = f"F{next(self._ticks)}"
        self.data[id] = data
        self.files[id] = {
            "id": id,
            "name": name,
            "title": name,
            "size": len(data),
            "mimetype": mimetypes.guess_type(name)[0] or "application/octet-stream",
            "url_private_download": f"{self.url}/files/{id}",
            **fields,
        }
        return self.files[id]

    def add_message(self, channel, user, thread_ts=None, **fields):
        message = {"type": "message", "channel": channel, "user": user, "ts": self.next_ts()}
        message |= {"thread_ts": thread_ts} if thread_ts else {}
        message |= {"bot_id": BOT_ID} if user == BOT_USER else {}
        self.messages.append(message | {key: value for key, value in fields.items() if value})
        return self.messages[-1]

    def message(self, channel, ts):
        for message in reversed(self.messages):
            if (message["channel"], message["ts"]) == (channel, ts) and "only_for" not in message:
                return message
        raise Refusal("message_not_found")

    def thread(self, channel, thread_ts=None, viewer=None):
        """The replies in a thread, or a channel's top-level messages, as `viewer` sees them."""
        here = [
            message
            for message in self.messages
            if (message["channel"], message.get("thread_ts")) == (channel, thread_ts)
        ]
        if thread_ts and all("only_for" in message for message in here):
            return []  # Ephemeral messages alone do not make a thread that can be opened.
        return [message for message in here if message.get("only_for", viewer) == viewer]
