"""Split Markdown into messages, each of which is sound Markdown on its own."""

import re
from collections import deque

from bot.chat.markup import BARE_URL, CODE_SPAN, ESCAPE, LINK, Block, blocks

_UNBREAKABLE = re.compile(rf"{ESCAPE}|{CODE_SPAN}|{LINK}|{BARE_URL}|\*\*[^*\n]{{1,200}}\*\*")
_HEADING = re.compile(r"#{1,6} .*|\*\*[^\n]*\*\*:?")
# Best first. A citation stays with the sentence before it.
_BREAKS = [
    re.compile(r"\n(?! )"),
    re.compile(r"\n"),
    re.compile(r"[.!?…][\"'”’)]* (?!\\?\[)|[。！？]"),
    re.compile(r" (?!\\?\[)"),
    re.compile(r"."),
]


def length(text: str) -> int:
    """In UTF-16 units, the strictest way in which a platform counts characters."""
    return len(text.encode("utf-16-le", "replace")) // 2


def fit(text: str, limit: int) -> str:
    """The longest start of `text` whose `length` is within the limit."""
    return text[:limit].encode("utf-16-le", "replace")[: 2 * limit].decode("utf-16-le", "ignore")


def split(markdown: str, limit: int, max_blocks: int = 1000) -> list[str]:
    waiting = deque(blocks(markdown))
    messages = []
    while waiting:
        taken: list[Block] = []
        room = limit
        while waiting and len(taken) < max_blocks and length(waiting[0].text) <= room:
            taken.append(waiting.popleft())
            room -= length(taken[-1].text) + 2
        if waiting and len(taken) < max_blocks and _is_worth_cutting(waiting[0], room, limit):
            head, rest = _cut(waiting.popleft(), room)
            taken.append(head)
            waiting.appendleft(rest)
        elif waiting and len(taken) > 1 and _HEADING.fullmatch(taken[-1].text):
            waiting.appendleft(taken.pop())
        messages.append("\n\n".join(block.text for block in taken))
    return [message.rstrip() for message in messages if message.strip()]


def _is_worth_cutting(block: Block, room: int, limit: int) -> bool:
    """Prose is cut rather than waste much of a message; code and tables only if they must be."""
    return room > limit // 3 and (block.kind == "prose" or length(block.text) > limit)


def _cut(block: Block, room: int) -> tuple[Block, Block]:
    if block.kind == "prose":
        head, rest = _cut_prose(block.text, room)
        cut_in_a_line = not block.text.removesuffix(rest).endswith("\n")
        if cut_in_a_line and re.match(r"> .{2}", head.rpartition("\n")[2]):
            rest = f"> {rest}"  # Or the rest of a quotation would pass for the bot's own words.
        return Block("prose", head.split("\n")), Block("prose", rest.split("\n"))
    if block.kind == "code":
        before, body, after = block.lines[:1], block.lines[1:-1], block.lines[-1:]
    else:
        before, body, after = block.lines[:2], block.lines[2:], []
    body_room = room - length("\n".join([*before, *after])) - 1
    text = "\n".join(body)
    head = fit(text, max(body_room, 0) + 1).rpartition("\n")[0]
    if head:
        rest = text[len(head) + 1 :]
    elif block.kind == "code" and body_room > 1:
        head = fit(text, body_room)
        rest = text[len(head) :]
    else:
        return _cut(Block("prose", block.lines), room)
    return (
        Block(block.kind, [*before, *head.split("\n"), *after]),
        Block(block.kind, [*before, *rest.split("\n"), *after]),
    )


def _cut_prose(text: str, room: int) -> tuple[str, str]:
    end = len(fit(text, room))
    inside = {
        position
        for span in _UNBREAKABLE.finditer(text[: 2 * end])
        for position in range(span.start() + 1, span.end())
    }
    for earliest in (end // 2, 0):
        for pattern in _BREAKS:
            breaks = [b.end() for b in pattern.finditer(text, earliest, end + 2)]
            if usable := [at for at in breaks if at <= end and at not in inside]:
                return text[: usable[-1]].rstrip(), text[usable[-1] :]
    return text[:end], text[end:]
