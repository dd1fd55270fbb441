from argparse import ArgumentParser, Namespace
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext

from agent.commands.settings import ShareSettings
from agent.settings import StateSettings
from agent.store.database import open_database
from bot import platforms
from bot.service import run_until_cancelled
from bot.turns.inbox import StoredInbox
from bot.web.settings import BrowserSettings


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--no-jobs",
        action="store_false",
        dest="jobs",
        help="on PostgreSQL, leave all turns to `footnote worker` processes",
    )


async def run(args: Namespace) -> int:
    browser, sharing = BrowserSettings.read(), ShareSettings.read()
    has_pages = browser.footnote_web or bool(sharing.footnote_public_url)
    async with _pages(browser, sharing) if has_pages else nullcontext():
        await run_until_cancelled(chat=platforms.any_wanted() or not has_pages, jobs=args.jobs)
    return 0


@asynccontextmanager
async def _pages(browser: BrowserSettings, sharing: ShareSettings) -> AsyncIterator[None]:
    from bot.terminal.commands.web import announced_pages
    from bot.web.serving import public_pages

    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        db = await enter(open_database(StateSettings.read()))
        if sharing.footnote_public_url:
            await enter(public_pages(db, sharing))
        if browser.footnote_web:
            await enter(announced_pages(db, StoredInbox(db), browser.footnote_web_port))
        yield
