"""Slack's failures, put in our terms."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError, SlackClientError

from bot.chat.platform import GoneError, PlatformError, RejectedError

GONE = {
    *("channel_not_found", "is_archived", "message_not_found", "thread_not_found"),
    *("user_not_found", "file_not_found", "file_deleted"),
}
CLOSED_TO_POSTS = {
    *("not_in_channel", "restricted_action", "restricted_action_read_only_channel"),
    *("restricted_action_thread_only_channel", "restricted_action_non_threadable_channel"),
}
REJECTED = {
    *CLOSED_TO_POSTS,
    *("msg_too_long", "msg_blocks_too_long", "invalid_blocks", "invalid_arguments"),
    *("cant_update_message", "cant_delete_message", "edit_window_closed"),
    *("file_uploads_disabled", "file_uploads_except_images_disabled", "file_type_not_allowed"),
    *("file_upload_size_restricted", "storage_limit_reached", "user_not_in_channel"),
    *("access_denied", "not_visible"),
}


@contextmanager
def calling_slack() -> Iterator[None]:
    try:
        yield
    except SlackApiError as error:
        code = error_code(error)
        if code == "missing_scope":
            raise RejectedError(lacking(_answer(error).get("needed", "it needs"))) from error
        kind = GoneError if code in GONE else RejectedError if code in REJECTED else PlatformError
        raise kind(f"Slack answered {code or 'with a server error'}.") from error
    except (SlackClientError, aiohttp.ClientError, TimeoutError) as error:
        raise PlatformError(f"Slack could not be reached ({type(error).__name__}).") from None


def error_code(error: BaseException | None) -> str:
    """Slack's name for a failure, or for the one behind a `PlatformError`."""
    if isinstance(error, SlackApiError):
        return str(_answer(error).get("error", ""))
    return error_code(error.__cause__) if error else ""


def lacking(scope: str) -> str:
    return (
        f"The Slack app lacks the scope {scope}. Whoever runs Footnote can add it under "
        "OAuth & Permissions, then reinstall the app."
    )


def _answer(error: SlackApiError) -> dict[str, Any]:
    data = getattr(error.response, "data", None)
    return data if isinstance(data, dict) else {}
