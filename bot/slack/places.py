"""The ids that Footnote gives to Slack's people, channels, threads and messages."""

from typing import NamedTuple

from agent.store.threads import Thread
from bot.chat.incoming import ThreadKind


class Place(NamedTuple):
    """A channel, or a thread in it."""

    team: str
    channel: str
    thread_ts: str | None = None

    @property
    def direct(self) -> bool:
        return self.channel.startswith("D")

    @property
    def channel_id(self) -> str:
        return f"slack:{self.team}:{self.channel}"

    @property
    def thread_id(self) -> str:
        return f"{self.channel_id}:{self.thread_ts or 'top'}"

    def message_id(self, ts: str) -> str:
        """It holds the place, because some messages are answered where they were written."""
        return f"{self.channel_id}:{'' if self.thread_ts == ts else self.thread_ts or ''}:{ts}"

    def of_message(self, message_id: str) -> "Place":
        """Where in this channel a message was written; here, if it was not, as with a command."""
        if not message_id.startswith(f"{self.channel_id}:"):
            return self
        return self._replace(thread_ts=message_id.split(":")[3] or None)

    def person_id(self, user: str) -> str:
        return f"slack:{self.team}:{user}"

    def thread(self, owner: str, kind: ThreadKind, opening: str = "") -> Thread:
        address = {
            "team": self.team,
            "channel": self.channel,
            "thread_ts": self.thread_ts or "",
            "opening": opening,
            "kind": "direct" if self.direct else kind,
        }
        return Thread(
            id=self.thread_id,
            platform="slack",
            owner=owner,
            channel=self.channel_id,
            address=address,
        )


def user_of(person_id: str) -> str:
    return person_id.rpartition(":")[2]
