"""Freely licensed pictures from Wikimedia Commons."""

import re
from typing import Any

import aiohttp

from agent.readers.html import html_text
from agent.sources.fields import dig, text_at
from agent.sources.keywords import keywords
from agent.sources.model import FoundPicture
from agent.sources.settings import SourceSettings
from agent.sources.urls import web_url
from agent.sources.wikimedia import MAX_QUERY_CHARS, Wiki
from agent.text import clip

MAX_CANDIDATES = 30
THUMBNAIL_PIXELS = 960  # Only a few standard widths are served.
# Thumbnails of all these are JPEG or PNG.
_TYPES = ("image/jpeg", "image/png", "image/svg+xml", "image/tiff")
_WITHOUT_CREDIT = re.compile(r"public domain|pd(?:[ -].*)?|cc0(?: 1\.0)?", re.IGNORECASE)
_WITH_CREDIT = re.compile(r"cc[ -]by(?:-sa)?[ -]\d\.\d(?:[ -][a-z]{2,3})?", re.IGNORECASE)


class Commons:
    name = "Wikimedia Commons"

    def __init__(self, settings: SourceSettings, session: aiohttp.ClientSession) -> None:
        self._base_url = settings.commons_base_url
        self._wiki = Wiki(self.name, "COMMONS_BASE_URL", settings, session)

    async def pictures(self, text: str, limit: int) -> list[FoundPicture]:
        if limit < 1 or not (words := keywords(text, 6, MAX_QUERY_CHARS)):
            return []
        pages = await self._wiki.pages(
            self._base_url,
            None,
            generator="search",
            gsrsearch=" ".join(words),
            gsrnamespace=6,
            gsrlimit=min(limit + 10, MAX_CANDIDATES),  # Some will be films, or not free.
            prop="imageinfo",
            iiprop="url|mime|extmetadata",
            iiurlwidth=THUMBNAIL_PIXELS,
        )
        return [picture for page in pages if (picture := _picture(page))][:limit]


def _picture(page: Any) -> FoundPicture | None:
    info = (dig(page, "imageinfo") or [None])[0]

    def field(name: str, max_chars: int) -> str:
        return clip(html_text(text_at(info, "extmetadata", name, "value")), max_chars)

    licence, author = field("LicenseShortName", 60), field("Artist", 200)
    usable = _WITHOUT_CREDIT.fullmatch(licence) or (_WITH_CREDIT.fullmatch(licence) and author)
    page_url, image_url = web_url(dig(info, "descriptionurl")), web_url(dig(info, "thumburl"))
    if not (usable and page_url and image_url and dig(info, "mime") in _TYPES):
        return None
    title = re.sub(r"^File:|\.\w{3,4}$", "", text_at(page, "title")).replace("_", " ")
    return FoundPicture(
        title=clip(title, 200),
        description=field("ImageDescription", 500),
        author=author or "Unknown author",
        licence=licence,
        page_url=page_url,
        image_url=image_url,
    )
