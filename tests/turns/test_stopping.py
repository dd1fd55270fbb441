import asyncio

from bot.service import open_service


async def test_threads_can_be_used_all_the_while_that_the_engine_stops(scripted):
    async def chore():
        while True:
            await asyncio.to_thread(int)

    async with open_service(chat=False, jobs=True):
        other_work = asyncio.create_task(chore())
    assert other_work.cancel(), other_work.exception()
