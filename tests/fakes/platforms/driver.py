"""What a test can do on either platform."""

from contextlib import AsyncExitStack
from dataclasses import dataclass, field

from agent.store import deliveries
from bot.chat.courier import Timing
from bot.chat.serving import run_couriers
from tests.fakes.waiting import until

# Progress is off unless a test asks for it, so that a slow machine shows the same messages.
BRISK = Timing(poll_seconds=0.01, quiet_seconds=60, edit_gap_seconds=0, first_retry_seconds=0.01)


@dataclass
class Shown:
    """One of the bot's messages, as a person sees it."""

    text: str
    buttons: list[str]
    files: dict[str, bytes]
    alts: list[str]
    pings: bool
    previews: bool
    source: object = field(repr=False, compare=False)


class Driver:
    """People are `al` (who acts unless `by` says otherwise), `bo` and `root`, an administrator.

    A place is what `command`, `mention`, `converse` and `dm` return, or `channel` itself. Files
    are (name, bytes) pairs. An action returns once the bot has taken the message in.
    """

    name: str

    def __init__(self, db, inbox, timing):
        self.db, self.inbox, self.timing = db, inbox, timing
        self.settings = {}
        self._running = AsyncExitStack()

    async def start(self):
        self.platform = await self._connect(self._running)
        couriers = run_couriers(self.db, [self.platform], self.timing)
        self.platforms = await self._running.enter_async_context(couriers)

    async def stop(self):
        await self._running.aclose()

    async def restart(self, inbox=None, timing=None, **settings):
        """Settings are named without their platform, such as `allowed_users`."""
        await self.stop()
        self.inbox, self.timing = inbox or self.inbox, timing or self.timing
        self.settings |= {f"{self.name}_{name}": str(value) for name, value in settings.items()}
        await self.start()

    async def idle(self, seconds=20):
        """Wait until every stored turn has been answered and posted."""

        async def all_delivered():
            return not await deliveries.pending(self.db, self.name)

        await until(all_delivered, seconds)

    def texts(self, place, viewer="al"):
        return [shown.text for shown in self.shown(place, viewer)]

    async def press(self, place, label, by="al"):
        """Press the latest button with this label."""
        message = [shown for shown in self.shown(place, by) if label in shown.buttons][-1]
        await self._press(message.source, label, by)
