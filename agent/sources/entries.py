"""From the bytes of an RSS or Atom feed to its entries."""

import io
import re
import sys
from calendar import timegm
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any
from urllib.parse import parse_qs, urljoin, urlsplit

import feedparser  # type: ignore[import-untyped]

from agent.documents import Document
from agent.readers.encoding import decode
from agent.readers.html import html_text, tree_of
from agent.sources.fields import document, paragraphs, text_at, web_source
from agent.sources.urls import host_of, is_on_site, web_url
from agent.text import clean, clip, one_line

MAX_ENTRIES = 200
_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_THROUGH_DECLARATION = re.compile(r"\A(?:(?!<(?:rss|feed|rdf)).){0,2000}?<\?xml\s[^>]*>", re.DOTALL)
_HIGH_REFERENCES = re.compile(r"(?:&#(?:[1-9]\d{4,20}|x[1-9a-f][\da-f]{3,20});)+", re.IGNORECASE)
_FEED_TYPE = re.compile(r"application/(?:rss|atom)\+xml", re.IGNORECASE)


def parse_feed(data: bytes, url: str, charset: str | None = None) -> tuple[Document, ...] | None:
    """The entries in the feed's order, or None if this is not a feed that can be read."""
    headers = {"content-location": url, "content-type": "application/xml; charset=utf-8"}
    try:
        feed = feedparser.parse(
            io.BytesIO(_as_utf8(data, charset)),  # A string would be opened as a path or a URL.
            response_headers=headers,
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except (ValueError, OverflowError, LookupError, AssertionError):
        return None  # It trips over some malformed markup.
    if not feed.entries and (feed.bozo or not feed.get("version")):
        return None
    publisher = one_line(_text(feed.feed.get("title_detail"))) or host_of(url)
    found = (_entry(entry, publisher) for entry in feed.entries[:MAX_ENTRIES])
    return tuple(filter(None, found))


def advertised_feed(page: bytes, url: str) -> str | None:
    """The feed that a web page names in its head, for people who give a site's address."""
    for link in tree_of(page[:200_000]).iterfind(".//link[@href]"):
        if _FEED_TYPE.search(link.get("type", "")):
            with suppress(ValueError):
                return web_url(urljoin(url, link.get("href").strip()))
    return None


def _as_utf8(data: bytes, charset: str | None) -> bytes:
    """Servers often send a default charset, so the feed's own word comes first."""
    declared = _DECLARED_ENCODING.search(data[:300])
    text = decode(data, declared[1].decode() if declared else charset)
    # Blank lines or a server's warnings often come before the declaration, which XML forbids.
    text = _THROUGH_DECLARATION.sub("", text).strip()
    return _HIGH_REFERENCES.sub(_characters, text).encode()


def _characters(references: re.Match[str]) -> str:
    """Some feeds write an emoji as its two UTF-16 halves, which makes the parser give up."""
    numbers = references.group().lower().replace("&#", "").split(";")[:-1]
    codes = [int(number[1:], 16) if number[0] == "x" else int(number) for number in numbers]
    return clean("".join(chr(code) if code <= sys.maxunicode else "\ufffd" for code in codes))


def _text(detail: Any) -> str:
    value = text_at(detail, "value")
    return html_text(value) if "html" in text_at(detail, "type") else paragraphs(value)


def _entry(entry: Any, feed_title: str) -> Document | None:
    bodies = [*entry.get("content", []), entry.get("summary_detail")]
    text = max(map(_text, bodies), key=len) or html_text(text_at(entry, "summary"))
    title = one_line(_text(entry.get("title_detail"))) or clip(text, 100)
    if not title:
        return None
    url = web_url(entry.get("link")) or next(
        filter(None, (web_url(each.get("href")) for each in entry.get("enclosures", []))), None
    )
    outlet = text_at(entry, "source", "title")  # An aggregator names who it took the story from.
    if url and is_on_site(url, "google.com/url"):  # Google Alerts wraps each link.
        url = web_url(parse_qs(urlsplit(url).query).get("url", [url])[0])
        outlet = host_of(url or "")
    authors = (clip(text_at(author, "name"), 100) for author in entry.get("authors", []))
    source = web_source(url, title, _published(entry)).but(
        publisher=clip(outlet or feed_title, 100), authors=tuple(filter(None, authors))
    )
    return document(source, text or title)


def _published(entry: Any) -> datetime | None:
    for name in ("published_parsed", "updated_parsed", "created_parsed"):
        if when := dict(entry.items()).get(name):  # The entry's own lookup warns of missing dates.
            with suppress(ValueError, OverflowError, OSError):
                return datetime.fromtimestamp(timegm(when), UTC)
    return None
