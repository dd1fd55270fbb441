"""Keep a courier running for each connected platform."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from agent.store.database import Database
from bot.chat.courier import Courier, Timing
from bot.chat.platform import Platform


@dataclass(frozen=True)
class Platforms:
    """The connected platforms. There are none when no token is set."""

    couriers: Sequence[Courier]

    @property
    def names(self) -> list[str]:
        return [courier.platform.name for courier in self.couriers]

    def wake(self) -> None:
        """Look for progress and outcomes now, without waiting for the next poll."""
        for courier in self.couriers:
            courier.wake()


@asynccontextmanager
async def run_couriers(
    db: Database, platforms: Sequence[Platform], timing: Timing
) -> AsyncIterator[Platforms]:
    couriers = [Courier(db, platform, timing) for platform in platforms]
    tasks = [asyncio.create_task(courier.run()) for courier in couriers]
    try:
        yield Platforms(couriers)
    finally:
        for courier in couriers:
            courier.stop()
        await asyncio.gather(*tasks)
