"""Check Slack's tokens and scopes, and say how to mend them."""

from collections.abc import Awaitable, Callable
from functools import partial

from slack_sdk.web.async_slack_response import AsyncSlackResponse

from agent.errors import FootnoteError
from agent.settings import SettingsError, comma_list
from bot.chat.patience import patiently
from bot.chat.platform import PlatformError
from bot.slack.api import SlackApi, open_api
from bot.slack.errors import calling_slack, error_code, lacking
from bot.slack.settings import SlackSettings

SCOPES = (
    *("app_mentions:read", "channels:history", "chat:write", "commands", "files:read"),
    *("files:write", "groups:history", "im:history", "im:write", "mpim:history", "users:read"),
)
BAD_TOKEN = (
    *("invalid_auth", "not_authed", "account_inactive", "token_revoked", "token_expired"),
    *("not_allowed_token_type", "missing_scope"),
)
GET_BOT_TOKEN = "Copy the Bot User OAuth Token (xoxb-) from the app's OAuth & Permissions page."
GET_APP_TOKEN = (
    "Make an app-level token (xapp-) with the scope connections:write on the app's Basic "
    "Information page."
)


async def identity(api: SlackApi) -> AsyncSlackResponse:
    if not api.client.token:
        raise SettingsError(f"SLACK_BOT_TOKEN is not set. {GET_BOT_TOKEN}")
    if api.client.token.startswith("xapp-"):
        raise SettingsError(
            f"SLACK_BOT_TOKEN holds the token that belongs in SLACK_APP_TOKEN. {GET_BOT_TOKEN}"
        )
    reply = await _with_token("SLACK_BOT_TOKEN", GET_BOT_TOKEN, api.client.auth_test)
    if not reply.get("bot_id"):
        raise SettingsError(f"SLACK_BOT_TOKEN is not a bot's token. {GET_BOT_TOKEN}")
    return reply


async def socket_url(api: SlackApi, settings: SlackSettings) -> str:
    if not settings.slack_app_token:
        raise SettingsError(f"SLACK_APP_TOKEN is not set. {GET_APP_TOKEN}")
    token = settings.slack_app_token.get_secret_value()
    if token.startswith("xoxb-"):
        raise SettingsError(
            f"SLACK_APP_TOKEN holds the token that belongs in SLACK_BOT_TOKEN. {GET_APP_TOKEN}"
        )
    call = partial(api.client.apps_connections_open, app_token=token)
    return str((await _with_token("SLACK_APP_TOKEN", GET_APP_TOKEN, call))["url"])


def missing_scopes(identity: AsyncSlackResponse) -> dict[str, str]:
    """Each scope that the token is known to lack, with the remedy."""
    headers = {name.lower(): value for name, value in identity.headers.items()}
    granted = comma_list(headers.get("x-oauth-scopes", ",".join(SCOPES)))
    return {scope: lacking(scope) for scope in SCOPES if scope not in granted}


async def probe(settings: SlackSettings) -> dict[str, str | None]:
    findings: dict[str, str | None] = {"Slack bot token": None, "Slack app token": None}
    async with open_api(settings) as api:
        try:
            missing = missing_scopes(await identity(api))
            findings |= {f"Slack scope {scope}": missing.get(scope) for scope in SCOPES}
        except FootnoteError as error:
            findings["Slack bot token"] = str(error)
        try:
            await socket_url(api, settings)
        except FootnoteError as error:
            findings["Slack app token"] = str(error)
    return findings


async def _with_token(
    setting: str, remedy: str, call: Callable[[], Awaitable[AsyncSlackResponse]]
) -> AsyncSlackResponse:
    async def attempt() -> AsyncSlackResponse:
        try:
            with calling_slack():
                return await call()
        except PlatformError as error:
            if (code := error_code(error)) in BAD_TOKEN:
                raise SettingsError(f"Slack refused {setting} ({code}). {remedy}") from None
            raise PlatformError(f"{error} Check the network and SLACK_BASE_URL.") from None
        except ValueError:
            raise SettingsError(f"{setting} holds characters that no token has. {remedy}") from None

    return await patiently(attempt)
