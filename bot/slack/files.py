"""Download what people attach. The token goes to Slack's file host and nowhere else."""

from contextlib import suppress
from functools import partial

import aiohttp
from yarl import URL

from agent.readers.limits import check_size
from bot.chat.incoming import Attachment
from bot.chat.platform import GoneError, PlatformError, RejectedError
from bot.slack.api import Json, SlackApi
from bot.slack.errors import calling_slack, lacking


async def attachments(api: SlackApi, files: list[Json]) -> tuple[Attachment, ...]:
    whole = [await _complete(api, file) for file in files if file.get("mode") != "tombstone"]
    return tuple(
        Attachment(_name(file), file.get("size") or 0, partial(_download, api, file))
        for file in whole
    )


def is_file_host(url: str, api_url: str) -> bool:
    """`files.slack.com` for the API at `slack.com`; a proxy for the API may serve the files too."""
    api = URL(api_url)
    try:
        file = URL(url)
    except ValueError:
        return False
    same_service = (file.scheme, file.port) == (api.scheme, api.port)
    on_slack = (file.scheme, file.host, file.port) == ("https", "files.slack.com", 443)
    return on_slack or (same_service and file.host in (api.host, f"files.{api.host}"))


async def _complete(api: SlackApi, file: Json) -> Json:
    """In channels shared with another company a file arrives as little more than its id."""
    if file.get("file_access") == "check_file_info":
        with suppress(GoneError, RejectedError), calling_slack():
            file = (await api.client.files_info(file=file["id"]))["file"]
    return file


async def _download(api: SlackApi, file: Json) -> bytes:
    name, url = _name(file), file.get("url_private_download") or file.get("url_private")
    if not url:
        raise RejectedError(f"Slack does not let me open {name}. Upload a copy of it here.")
    if file.get("is_external") or not is_file_host(url, api.client.base_url):
        raise RejectedError(f"{name} is kept outside Slack. Upload the file itself.")
    # aiohttp drops this header when a redirect leaves the host.
    headers = {"Authorization": f"Bearer {api.client.token}"}
    data = bytearray()
    try:
        async with api.http.get(url, headers=headers, proxy=api.client.proxy) as response:
            response.raise_for_status()
            is_page = response.content_type == "text/html"
            if is_page and (response.history or file.get("mimetype") == "application/pdf"):
                raise RejectedError(
                    f"Slack sent its sign-in page instead of {name}. {lacking('files:read')}"
                )
            async for chunk in response.content.iter_any():
                data += chunk
                check_size(name, len(data))
    except (aiohttp.ClientError, TimeoutError):
        raise PlatformError(
            f"{name} could not be downloaded from Slack. Attach it again."
        ) from None
    return bytes(data)


def _name(file: Json) -> str:
    return str(file.get("name") or file.get("title") or "an attachment")
