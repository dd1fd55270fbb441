"""The main text of a fetched page, without its menus, adverts and comments."""

import logging
import re
from typing import Any
from warnings import filterwarnings

from agent.readers.content import Content, Part, as_text
from agent.readers.encoding import is_binary
from agent.readers.errors import UnreadableFile
from agent.readers.html import text_of, tree_of
from agent.readers.limits import MB

# Pages are read in a thread, which cannot be killed, so the work is bounded by size instead.
MAX_PAGE_BYTES = 5 * MB
MAX_ELEMENTS = 30_000
MAX_ASIDE_CHARS = 600
_CAPTIONS = (
    "//figcaption | //*[self::p or self::span or self::div]"
    "[contains(@class, 'caption') or contains(@class, '-credit') or @class='credit']"
)
_NUMBERED_FIGURE = re.compile(r"\w+\.? ?\d+[.:]|(?i:fig|table|chart)")
_CUT_SHORT = re.compile(r"(?:…|\.\.\.)[^.…]{0,25}$")
_NOTHING = "has no text to read; it may need a browser. Save it as a PDF and attach that."
_AS_HTML = {
    "head": "h2",
    "item": "li",
    "lb": "br",
    "list": "ul",
    "quote": "blockquote",
    "row": "tr",
}

logging.getLogger("trafilatura").setLevel(logging.CRITICAL)  # It would name the pages it fails on.


def main_text(data: bytes, url: str, declared: str | None) -> Content:
    if is_binary(data):
        raise UnreadableFile(url, "is not a web page. Download it and attach it.")
    root = tree_of(data[:MAX_PAGE_BYTES], declared)
    titles = root.xpath("//meta[@property='og:title']/@content") or root.xpath("//title/text()")
    surplus = list(root.iter())[MAX_ELEMENTS:]
    for element in reversed(surplus):
        element.getparent().remove(element)
    _drop_asides(root)
    _write_out(root)
    text = _extract(root, url)
    if not text:
        raise UnreadableFile(url, _NOTHING)
    cut = bool(surplus) or len(data) > MAX_PAGE_BYTES
    warnings = ["Only the first part of this very long page was read."] if cut else []
    return Content([Part(text)], title=as_text(map(str, titles[:1])), warnings=warnings)


def _extract(root: Any, url: str) -> str:
    # Its downloader is never used, yet on import it warns that it lacks a proxy library.
    filterwarnings("ignore", "SOCKS support in urllib3")
    import trafilatura

    found = trafilatura.bare_extraction(root, url=url, include_comments=False)
    return text_of(_as_html(found.body)) if isinstance(found, trafilatura.settings.Document) else ""


def _drop_asides(root: Any) -> None:
    """Remove what would be cited as the page's own word: photo captions, other pages' teasers."""
    for caption in root.xpath(_CAPTIONS):
        text = caption.text_content().strip()
        if len(text) < MAX_ASIDE_CHARS and not _NUMBERED_FIGURE.match(text):
            caption.drop_tree()
    for listing in root.xpath("//*[count(*[.//a[@href]]) > 2]"):
        texts = [item.text_content().strip() for item in listing]
        teasers = [text for text in texts if _CUT_SHORT.search(text[-30:])]
        if len(teasers) > max(2, len(texts) / 2):
            for item, text in zip(list(listing), texts, strict=True):
                if len(text) < MAX_ASIDE_CHARS and item.find(".//a") is not None:
                    item.drop_tree()


def _write_out(root: Any) -> None:
    """Turn powers and tables into text first: trafilatura keeps neither height nor merged cells."""
    for power in root.findall(".//sup"):
        power.text, power[:] = text_of(power), []
    for table in root.xpath("//table[not(.//table)][tr/th or */tr/th]"):
        lines = text_of(table).split("\n")
        table.tag, table.text, table[:] = "div", None, []
        for line in lines:
            table.append(table.makeelement("p"))
            table[-1].text = line


def _as_html(body: Any) -> Any:
    for element in body.iter():
        if element.tag == "cell":
            element.tag = "th" if element.get("role") == "head" else "td"
        elif element.tag == "code" and "\n" in (element.text or ""):
            element.tag = "pre"
        else:
            element.tag = _AS_HTML.get(element.tag, element.tag)
    return body
