"""The Bolt app: what is acknowledged, and when."""

import logging
import re

from slack_bolt import BoltResponse
from slack_bolt.async_app import AsyncAck, AsyncApp
from slack_bolt.authorization import AuthorizeResult

from bot.chat.patience import patiently
from bot.chat.platform import PlatformError
from bot.chat.reception import ACK_SECONDS, Reception
from bot.slack import form
from bot.slack.api import Json, library_log
from bot.slack.errors import calling_slack
from bot.slack.incoming import from_command, from_event, from_press
from bot.slack.workspace import Workspace

log = logging.getLogger(__name__)

ANYTHING = re.compile("")


def build_app(workspace: Workspace, reception: Reception) -> AsyncApp:
    # Bolt's own authorization calls Slack at the first event, which lets later ones overtake it.
    async def authorize() -> AuthorizeResult:
        return AuthorizeResult(
            enterprise_id=None,
            team_id=workspace.team,
            bot_user_id=workspace.bot_user,
            bot_token=workspace.api.client.token,
        )

    app = AsyncApp(
        client=workspace.api.client,
        authorize=authorize,
        logger=library_log,
        process_before_response=True,  # A listener runs before its envelope is acknowledged.
    )

    @app.event(ANYTHING)
    async def on_event(event: Json) -> BoltResponse:
        """Slack sends an event again until it is acknowledged, so that waits for the store."""
        is_message = event["type"] in ("message", "app_mention")
        if is_message and workspace.is_from_a_person(event):
            taken = await reception.receive(from_event(workspace, event))
            return BoltResponse(status=200 if taken else 500)
        return BoltResponse(status=200)

    # Commands, forms and presses come only once, and show an error unless acknowledged in time.
    @app.command("/research")
    async def on_research(ack: AsyncAck, command: Json) -> None:
        if command.get("text", "").strip():
            incoming = from_command(workspace, "research", command, command)
            await reception.receive(incoming, within=ACK_SECONDS)
            await ack()
        else:
            await ack(await open_form(command))

    async def open_form(command: Json) -> str:
        try:
            sender = await patiently(from_command(workspace, "research", command, command).sender)
            if refusal := reception.access.refusal(sender):
                return refusal
            with calling_slack():
                await workspace.api.client.views_open(
                    trigger_id=command["trigger_id"], view=form.view(command)
                )
        except PlatformError as error:
            log.warning("Could not open the form: %s", error)
            return f"I could not open the form. {error} Try again, or type `/research TOPIC`."
        return ""

    @app.command("/news")
    async def on_news(ack: AsyncAck, command: Json) -> None:
        await reception.receive(from_command(workspace, "news", command, command), ACK_SECONDS)
        await ack()

    @app.view(form.CALLBACK_ID)
    async def on_form(ack: AsyncAck, view: Json) -> None:
        if faults := form.faults(view):
            await ack(response_action="errors", errors=faults)
        else:
            await reception.receive(form.from_form(workspace, view), within=ACK_SECONDS)
            await ack()

    @app.action(ANYTHING)
    async def on_press(ack: AsyncAck, body: Json) -> None:
        await reception.receive(from_press(workspace, body), within=ACK_SECONDS)
        await ack()

    return app
