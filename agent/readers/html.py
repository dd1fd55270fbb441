"""HTML as lines of text. Of an attached file only what a browser would not show is left out."""

import re
from collections.abc import Iterator
from typing import Any

import lxml.html

from agent.readers.content import Content, Part, as_text, raised
from agent.readers.encoding import decode
from agent.readers.tables import spread, table_lines
from agent.text import clean

Element = Any

_CHARSET = re.compile(
    rb"""<(?:meta[^>]{0,200}charset|\?xml[^>]{0,50}encoding)=["']?([\w-]+)""", re.I
)
_UNSEEN = {"title", "script", "style", "template", "svg", "select", "nav", "annotation", "rt"}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "br", "button", "caption", "center", "dd"),
    *("details", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1"),
    *("h2", "h3", "h4", "h5", "h6", "header", "hr", "legend", "li", "main", "ol", "p", "pre"),
    *("section", "summary", "table", "td", "th", "tr", "ul"),
}
_HIDDEN = re.compile(r"display\s*:\s*none", re.I)
MAX_CELL_CHARS = 1500  # Longer cells belong to a table that only lays out the page.


def parse_html(data: bytes) -> Content:
    root = tree_of(data)
    return Content([Part(text_of(root))], title=as_text([root.findtext(".//title") or ""]))


def html_text(markup: str) -> str:
    """The text of a small piece of HTML, such as a feed's entry or a picture's credit."""
    return text_of(_tree(clean(markup).replace("<![CDATA[", "").replace("]]>", "")))


def tree_of(data: bytes, declared: str | None = None) -> Element:
    label = _CHARSET.search(data[:10_000])
    return _tree(decode(data, declared or (label[1].decode() if label else None)))


def _tree(text: str) -> Element:
    # Browsers show what follows these tags, and libxml2 would drop it.
    text = re.sub(r"(?i)</(?:body|html)\s*>", "", text)
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    return lxml.html.document_fromstring(text.encode() + b"<p>", parser)


def text_of(element: Element) -> str:
    return as_text("".join(_pieces(element)).split("\n"))


def _pieces(root: Element) -> Iterator[str]:
    # A stack, since unclosed tags nest deeper than Python recurses.
    stack = [root]
    while stack:
        item = stack.pop()
        if isinstance(item, str):
            yield item
        elif (
            not isinstance(item.tag, str)
            or item.tag in _UNSEEN
            or _HIDDEN.search(item.get("style", ""))
        ):
            continue
        elif item.tag == "pre":
            yield "\n" + "".join(item.itertext()) + "\n"
        elif item.tag == "sup":
            yield raised(_flat("".join(item.itertext())))
        elif item.tag == "table" and (lines := _table(item)):
            yield "\n".join(["", *lines, ""])
        else:
            edge = "\n" if item.tag in _BLOCKS else ""
            yield edge + _flat(item.text)
            stack.append(edge)
            for child in reversed(item):
                stack += _flat(child.tail), child


def _flat(text: str | None) -> str:
    return (text or "").replace("\n", " ")


def _table(table: Element) -> list[str]:
    """A table of data as lines; nothing for one that lays out the page."""
    rows = [row.xpath("td|th") for row in table.xpath("tr|*/tr")]
    if table.find(".//table") is not None or max(map(len, rows), default=0) < 2:
        return []
    cells = [[(text_of(c), _span(c, "colspan"), _span(c, "rowspan")) for c in row] for row in rows]
    if any(len(text) > MAX_CELL_CHARS for row in cells for text, _, _ in row):
        return []
    headed = len(rows[0]) > 1 and all(c.tag == "th" or not text_of(c) for c in rows[0])
    captions = [[text_of(caption)] for caption in table.findall("caption")]
    return list(table_lines([*captions, *spread(cells)], headed=headed))


def _span(cell: Element, name: str) -> int:
    value = cell.get(name, "").strip()
    return min(max(int(value), 1), 100) if value.isdecimal() and len(value) < 6 else 1
