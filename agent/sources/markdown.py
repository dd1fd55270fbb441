"""A page's own words, from the Markdown that a search service made of all of it.

This works line by line rather than with a parser, because services also send plain text, in which
a line is a paragraph and `2*3*4` is arithmetic.
"""

import html
import re
from collections.abc import Iterator
from itertools import groupby

from agent.readers.tables import table_lines
from agent.sources.fields import MAX_DOCUMENT_CHARS
from agent.text import clean, count_words, one_line

_TARGET = r"\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}+\)"
_IMAGE = re.compile(rf"!\[[^\[\]\n]{{0,500}}\]{_TARGET}")
_NOTE_MARK = re.compile(rf"\[\\?\[[^\[\]\n]{{1,20}}\]\]{_TARGET}|\[\[edit\]{_TARGET}\]")
_LINK = re.compile(rf"\[([^\[\]\n]{{0,500}})\]{_TARGET}")
_BARE_LINK = re.compile(r"(?:\[[^\]]{1,100}\]: )?<?https?://\S+(?: \".*\")?")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})[^`~]*$")
_BLOCK_MARK = re.compile(r"(?:> )*(?:#{1,6} |[*+•-] )?")
_NUMBERED = re.compile(r"\d{1,3}[.)] ")
_RULE = re.compile(r"[-=*_|:+ ]+")
_INLINE_MARK = re.compile(r"[`*_\\<&\]]")
_CODE_SPAN = re.compile(r"`([^`]{1,500})`")
_EMPHASIS = re.compile(r"(?<![0-9A-Za-z*\\])(\*{1,3})(?=[^\s*])([^*]{1,1000})(?<=[^\s\\])\1")
_UNDERSCORED = re.compile(r"(?<![\w\\/])_(?=[^\s_{])([^_]{1,1000})(?<=[^\s\\])_(?!\w)")
_ESCAPE = re.compile(r"(?<!\\)\\([`*_\[\]()#+.!|<>~$-])")
_ENTITY = re.compile(r"&#?\w{2,8};")
_FURNITURE = re.compile(
    r"(?:skip|jump) to (?:main )?(?:content|navigation|search)|(?:main )?menu|advertisement"
    r"|(?:sign|log) ?(?:in|up)|subscribe|share(?: this(?: \w+)?)?|back to top|read more"
    r"|(?:accept|reject|manage)(?: all)? cookies|(?:we|this (?:web)?site) uses? cookies.{0,250}"
    r"|.{0,100}all rights reserved\.?",
    re.IGNORECASE,
)
# Hard-wrapped text breaks its lines at about this width.
_WRAPPED_CHARS = range(50, 121)
_MAX_COLUMNS = 50


def page_text(markdown: str) -> str:
    """One line for each paragraph, heading, list item or table row; code stays as it is."""
    lines, chars = [], 0
    for line in filter(str.strip, _lines(clean(markdown))):
        lines.append(line)
        chars += len(line)
        if chars > MAX_DOCUMENT_CHARS:  # No more would be kept.
            break
    return "\n".join(lines)


def _lines(text: str) -> Iterator[str]:
    for kind, run in groupby(_labelled(text), key=lambda line: line[0]):
        block = [line for _, line in run]
        if kind == "code":
            yield from block
        else:
            yield from _rows(block) if kind == "table" else map(_prose, _unwrapped(block))


def _labelled(text: str) -> Iterator[tuple[str, str]]:
    fence = ""
    for line in text.split("\n"):
        mark = _FENCE.match(line)
        if mark and mark[1].startswith(fence):
            fence = "" if fence else mark[1]
            yield "prose", ""
        elif fence:
            yield "code", line.rstrip()
        else:
            line = _spaced(line)
            yield "table" if line.startswith("|") else "prose", line


def _spaced(text: str) -> str:
    is_tidy = "  " not in text and text.isprintable()  # The usual case, and much quicker.
    return text.strip() if is_tidy else " ".join(text.split())


def _unwrapped(lines: list[str]) -> list[str]:
    joined: list[list[str]] = []
    last = ""
    for line in lines:
        unfinished = len(last) in _WRAPPED_CHARS and last[-1] not in ".!?:" and last[0] != "#"
        if unfinished and line[:1].islower():
            joined[-1].append(line)
        else:
            joined.append([line])
        last = line
    return [" ".join(pieces) for pieces in joined]


def _prose(line: str) -> str:
    is_heading = line.startswith("#")
    line = line[mark.end() :] if (mark := _BLOCK_MARK.match(line)) else line
    line = _NOTE_MARK.sub("", _IMAGE.sub("", line)) if "[" in line else line
    if _RULE.fullmatch(line) or _BARE_LINK.fullmatch(line):
        return ""
    if _is_navigation(line) and not is_heading:
        return ""
    text = _inline(line)
    return "" if _FURNITURE.fullmatch(text) else text


def _is_navigation(line: str) -> bool:
    """Whether a line is links with hardly a word between them."""
    if not _LINK.search(line):
        return False
    rest, links = _LINK.subn(" ", _NUMBERED.sub("", line))
    words = count_words(rest)
    states_something = re.search(r"\d|[.!?。]\s*$", rest)
    return words == 0 or (words <= min(links, 3) and not states_something)


def _inline(text: str) -> str:
    if not _INLINE_MARK.search(text):
        return _spaced(text)
    pieces = _CODE_SPAN.split(_LINK.sub(r"\1", text))
    for index in range(0, len(pieces), 2):
        plain = _UNDERSCORED.sub(r"\1", _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", pieces[index])))
        plain = _ESCAPE.sub(r"\1", plain.replace("<br>", " "))
        pieces[index] = _ENTITY.sub(lambda entity: html.unescape(entity.group()), plain)
    return one_line("".join(pieces))


def _rows(lines: list[str]) -> Iterator[str]:
    headed = len(lines) > 2 and bool(_RULE.fullmatch(lines[1])) and any(_cells(lines[0]))
    # Without headings, a table may be a menu.
    rows = (line for line in lines if not _RULE.fullmatch(line) and (headed or _prose(line)))
    return table_lines(map(_cells, rows), headed=headed)


def _cells(line: str) -> list[str]:
    bare = _NOTE_MARK.sub("", _IMAGE.sub("", line)).removeprefix("|").removesuffix("|")
    return [_inline(cell) for cell in re.split(r"(?<!\\)\|", bare, maxsplit=_MAX_COLUMNS)]
