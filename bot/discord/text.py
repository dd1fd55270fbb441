"""Between Discord's Markdown and ours. Discord has no tables, and no escapes inside links."""

import re
import unicodedata
from collections.abc import Mapping

from bot.chat import markup
from bot.chat.markup import BARE_URL, CODE_SPAN, ESCAPE, LINK, ZERO_WIDTH, Block
from bot.chat.splitting import split

MAX_MESSAGE_CHARS = 2000
MAX_TABLE_COLUMNS = 56  # A wider code block wraps in a thread's panel.

_INLINE = re.compile(rf"{ESCAPE}|{CODE_SPAN}|{LINK}|(?P<bare>{BARE_URL})")
_SMALL_HEADING = re.compile(r"(?m)^#{4,6} +(.*)")
_RULE = re.compile(r"(?m)^(?:-{3,}|\*{3,}|_{3,})$")
_HARD_BREAK = re.compile(r"(?m)(?<!\\)((?:\\\\)*)\\$")
_MENTION = re.compile(r"@(?=everyone|here)|<(?=@|#\d)")
_LABEL_LOOKALIKES = str.maketrans("*_~`|\\<", "∗ˍ∼ˋ∣∖‹")
_TAG = re.compile(r"<(?P<sign>@[!&]?|#)(?P<id>\d+)>|<a?(?P<emoji>:\w+:)\d+>")


def to_discord(markdown: str) -> list[str]:
    return split(markup.rewrite(markdown, _block), MAX_MESSAGE_CHARS)


def without_previews(text: str) -> str:
    return re.sub(rf"{BARE_URL}(?<![.,:;!?\"'`)\]\\])", r"<\g<0>>", text)


def from_discord(text: str, own_ids: set[int], names: Mapping[int, str]) -> str:
    """What someone typed, without the mention of the bot and with links as bare addresses."""
    for own in own_ids:
        text = re.sub(rf"<@[!&]?{own}>[,:]? *", "", text)
    text = _TAG.sub(
        lambda tag: tag["emoji"] or tag["sign"][0] + names.get(int(tag["id"]), "unknown"), text
    )
    text = re.sub(rf"<({BARE_URL})>", r"\1", text)
    return markup.unformat(re.sub(r"\[([^\[\]\n]+)\](\(https?://)", r"\1 \2", text))


def _block(block: Block) -> str:
    if block.kind == "code":
        return _fenced(block.lines[1:-1], language=block.lines[0].strip("`~ "))
    if block.kind == "table":
        return _table([markup.cells(row) for row in (block.lines[0], *block.lines[2:])])
    text = _SMALL_HEADING.sub(r"**\1**", _HARD_BREAK.sub(r"\1", block.text))
    return _inline(_RULE.sub("─" * 20, text))


def _fenced(lines: list[str], language: str = "") -> str:
    # Any three backticks end a block here, however long its fence.
    code = re.sub("``(?=`)", f"``{ZERO_WIDTH}", "\n".join(lines))
    return f"```{language}\n{code}\n```"


def _inline(text: str) -> str:
    """Mentions are switched off for every message. They should not look like mentions either."""
    text = _INLINE.sub(_span, text)
    return re.sub(
        rf"{CODE_SPAN}|{BARE_URL}|(?P<mention>{_MENTION.pattern})",
        lambda span: span[0] + ZERO_WIDTH * bool(span["mention"]),
        text,
    )


def _span(span: re.Match[str]) -> str:
    if span["bare"]:
        # Only what would otherwise become part of the address; `\[` may start a citation.
        return re.sub(r"\\([_~*&])", r"\1", span[0])
    if span["url"] is None:
        return span[0]
    url = markup.unescape(span["url"].strip("<>"))
    url = url.replace("(", "%28").replace(")", "%29").replace(" ", "%20")
    label = markup.plain(span["label"])
    if not label or label == markup.unescape(span["url"].strip("<>")):
        return url
    if "://" in label or "@" in label:  # Discord does not let these mask a link.
        return f"{span['label']} ({url})"
    if not re.fullmatch(r"(?:[^\[\]]|\[[^\[\]]*\])*", label):
        label = label.replace("[", "(").replace("]", ")")
    label = re.sub(r"(?<![^\W_])_|_(?![^\W_])|[*`\\<]|~~|\|\|", _lookalike, label)
    return f"[{label}]({url})"


def _lookalike(mark: re.Match[str]) -> str:
    return mark[0].translate(_LABEL_LOOKALIKES)


def _table(rows: list[list[str]]) -> str:
    """A grid where it is narrow enough and has no links to lose; otherwise a list for each row."""
    count = max(map(len, rows))
    rows = [row + [""] * (count - len(row)) for row in rows]
    seen = [[markup.plain(cell) for cell in row] for row in rows]
    widths = [max(_width(row[column]) for row in seen) for column in range(count)]
    has_links = any(span["url"] for row in rows for c in row for span in _INLINE.finditer(c))
    if len(rows) == 1 or (not has_links and sum(widths) + 2 * (count - 1) <= MAX_TABLE_COLUMNS):
        seen.insert(1, ["─" * width for width in widths])
        return _fenced([_padded(row, widths) for row in seen])
    return "\n\n".join(_inline(_listed(rows[0], row)) for row in rows[1:])


def _padded(row: list[str], widths: list[int]) -> str:
    padded = (cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True))
    return "  ".join(padded).rstrip()


def _listed(header: list[str], row: list[str]) -> str:
    title = ": ".join(filter(None, [header[0], row[0]])).replace("**", "")
    facts = [
        f"- {name}: {cell}" if name else f"- {cell}"
        for name, cell in zip(header[1:], row[1:], strict=True)
        if cell
    ]
    return "\n".join([f"**{title}**"] * bool(title) + facts)


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    return len(text) + wide - sum(bool(unicodedata.combining(char)) for char in text)
