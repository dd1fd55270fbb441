"""Who may use the bot, and where it may read the standing documents."""

from collections.abc import Collection
from dataclasses import dataclass

from agent.messages import Person
from agent.store.threads import Thread
from bot.chat.platform import GoneError

DIRECT = "dm"  # Stands for direct messages in a list of channels.


@dataclass(frozen=True)
class Sender:
    """Someone who wrote, and where. Apart from `person` and `workspace`, ids are the platform's."""

    person: Person
    workspace: str
    user: str
    channel: str  # `DIRECT` in a direct message; a thread's parent in a thread.
    homes: Collection[str]  # The workspaces or servers through which they might be let in.
    guest: bool = False
    roles: Collection[str] = ()


@dataclass(frozen=True)
class Access:
    """One platform's allow-lists. Only `homes` lets nobody in when it is empty."""

    prefix: str  # Of the settings' names.
    home_noun: str
    homes: Collection[str]
    channels: Collection[str]
    users: Collection[str]
    admins: Collection[str]
    data_channels: Collection[str]
    roles: Collection[str] = ()
    guests: Collection[str] = ()

    def refusal(self, sender: Sender) -> str | None:
        """Why this person may not use the bot here, in Markdown; None if they may."""
        if sender.user not in self.guests:
            if not any(home in self.homes for home in sender.homes):
                home = next(iter(sender.homes), None)
                return _refusal(
                    f"I only work for members of approved {self.home_noun}s.",
                    f"`{home}`" if home else f"a {self.home_noun} of yours",
                    f"{self.prefix}_ALLOWED_{self.home_noun.upper()}S",
                )
            if sender.guest:
                reason = f"I only work for full members of this {self.home_noun}."
                return _refusal(reason, f"`{sender.user}`", f"{self.prefix}_ALLOWED_GUESTS")
            if (self.users or self.roles) and not self._is_listed(sender):
                roles = f", or a role of yours to `{self.prefix}_ALLOWED_ROLES`" * bool(self.roles)
                reason = "You are not among the people I work for."
                return _refusal(reason, f"`{sender.user}`", f"{self.prefix}_ALLOWED_USERS", roles)
        if self.channels and sender.channel not in self.channels:
            place = "direct messages" if sender.channel == DIRECT else "this channel"
            reason = f"I am not set up to work in {place}."
            return _refusal(reason, f"`{sender.channel}`", f"{self.prefix}_ALLOWED_CHANNELS")
        return None

    def insist(self, sender: Sender) -> None:
        """Before acting for someone who asked long ago, and may not be let in any more."""
        if self.refusal(sender):
            raise GoneError("Whoever asked for this is no longer let in there.")

    def person(self, sender: Sender) -> Person:
        return sender.person.but(admin=sender.person.admin or sender.user in self.admins)

    def may_read_data(self, thread: Thread) -> bool:
        """Goes by where the answer will be seen, not by where a button was pressed."""
        direct = thread.address.get("kind") == "direct"
        channel = DIRECT if direct else thread.channel.rpartition(":")[2]
        return not self.data_channels or channel in self.data_channels

    def _is_listed(self, sender: Sender) -> bool:
        return sender.user in self.users or any(role in self.roles for role in sender.roles)


def _refusal(reason: str, what: str, setting: str, otherwise: str = "") -> str:
    return f"{reason} Whoever runs Footnote can add {what} to `{setting}`{otherwise}."
