"""Waiting for something that another task or process brings about."""

import asyncio
import inspect


async def until(condition, seconds=60):
    """Poll a condition, which may be a coroutine function, and return its first true value."""
    async with asyncio.timeout(seconds):
        while True:
            value = condition()
            if value := await value if inspect.isawaitable(value) else value:
                return value
            await asyncio.sleep(0.01)
