"""Connect to Slack in Socket Mode."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler

from agent.store.database import Database
from bot.chat.platform import Inbox, PlatformError
from bot.chat.reception import Reception
from bot.slack import checks
from bot.slack.api import TIMEOUT_SECONDS, open_api
from bot.slack.listeners import build_app
from bot.slack.outgoing import SlackPlatform
from bot.slack.settings import SlackSettings
from bot.slack.workspace import Workspace

log = logging.getLogger(__name__)


@asynccontextmanager
async def connect(
    settings: SlackSettings, db: Database, inbox: Inbox
) -> AsyncIterator[SlackPlatform]:
    async with open_api(settings) as api:
        identity = await checks.identity(api)
        # Asked for here, because Bolt would try a bad token for ever.
        socket_url = await checks.socket_url(api, settings)
        for remedy in checks.missing_scopes(identity).values():
            log.warning(remedy)
        workspace = Workspace(api, identity["team_id"], identity["user_id"])
        reception = Reception(db, inbox, settings.access(workspace.team))
        assert settings.slack_app_token
        socket = AsyncSocketModeHandler(
            build_app(workspace, reception), settings.slack_app_token.get_secret_value()
        ).client
        socket.wss_uri = socket_url

        def is_connected() -> bool:
            return bool(socket.current_session and not socket.current_session.closed)

        try:
            try:
                await asyncio.wait_for(socket.connect(), TIMEOUT_SECONDS)  # type: ignore[no-untyped-call]
            except TimeoutError:
                raise PlatformError(
                    "Slack's socket did not open. Check that the network allows WebSockets."
                ) from None
            yield SlackPlatform(workspace, reception.access, is_connected)
        finally:
            await socket.close()  # type: ignore[no-untyped-call]
            await reception.close()
