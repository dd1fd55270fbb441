"""Between Slack's markup and ours."""

import re
from collections.abc import Mapping
from typing import Any

from agent.text import clip
from bot.chat import markup
from bot.chat.markup import CODE_SPAN, ESCAPE, ZERO_WIDTH, Block
from bot.chat.platform import PostedButton
from bot.chat.splitting import split

# Markdown blocks take 12,000 characters, and a whole message about 13,200.
MAX_MESSAGE_CHARS = 11_000
MAX_BLOCKS = 40  # Slack may make a block of each paragraph, and a message takes 50.
MAX_NOTIFICATION_CHARS = 300
MAX_BUTTON_CHARS = 75

USER_MENTION = re.compile(r"<@(\w+)(?:\|[^<>]*)?>")
_CONTROL = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
_PING = re.compile(
    r"<(?=\\?(?:[@#][A-Z]|!(?i:channel|here|everyone|group|subteam|date)))"
    r"|(?<!\w)@(?=(?i:channel|here|everyone)\b)"
)
_SOFT_BREAK = re.compile(r"(?m)^(?!#+ )(.*[^ \\\n])\n(?! *(?:[-*+]|\d+[.)]|#+) )")
_ESCAPE_OR_CODE = re.compile(rf"{ESCAPE}|{CODE_SPAN}")


def to_slack(markdown: str) -> list[str]:
    """Markdown blocks take standard Markdown, but there is no switch that turns mentions off."""
    defused = _PING.sub(rf"\g<0>{ZERO_WIDTH}", markup.rewrite(markdown, _block))
    return split(defused, MAX_MESSAGE_CHARS, MAX_BLOCKS)


def content(text: str, buttons: tuple[PostedButton, ...] = ()) -> dict[str, Any]:
    """The arguments that show a text from `to_slack` as a message."""
    blocks: list[dict[str, Any]] = [{"type": "markdown", "text": text}]
    if buttons:
        blocks.append({"type": "actions", "elements": [_button(button) for button in buttons]})
    return {"text": notification(text), "blocks": blocks}


def notification(text: str) -> str:
    """A message's start as plain text. It has to be short: an edit takes only 4,000 bytes."""
    start = re.sub(r"(?m)^#+ ", "", text[: 10 * MAX_NOTIFICATION_CHARS])
    seen = clip(markup.plain(start), MAX_NOTIFICATION_CHARS) or "…"
    return _PING.sub(rf"\g<0>{ZERO_WIDTH}", quote(seen))


def quote(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def from_slack(text: str, bot_user: str, names: Mapping[str, str]) -> str:
    """What someone typed, without the mention of the bot and with links as bare addresses."""
    text = re.sub(rf"<@{bot_user}(?:\|[^<>]*)?>[,:]?[ \xa0]*", "", text)
    text = _CONTROL.sub(lambda control: _typed(control[1], control[2], names), text)
    return markup.unformat(text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"))


def _typed(target: str, label: str | None, names: Mapping[str, str]) -> str:
    if target[0] == "@":
        return "@" + (names.get(target[1:]) or label or "someone")
    if target[0] == "#":
        return "#" + (label or "channel")
    if target[0] == "!":
        return label or "@" + target[1:].partition("^")[0]
    if not target.startswith("http"):
        return label or target
    if label and target.partition("://")[2].rstrip("/") == label.rstrip("/"):
        # Slack links anything like a host name, such as the file name "notes.md".
        return target if "/" in label or label.startswith("www.") else label
    return f"{label} ({target})" if label and label != target else target


def _block(block: Block) -> str:
    if block.kind == "code":
        return block.text
    text = _ESCAPE_OR_CODE.sub(_angle_bracket, block.text)
    # Standard Markdown joins lines that Discord keeps apart, such as a headline and its story.
    return _SOFT_BREAK.sub(r"\1  \n", text) if block.kind == "prose" else text


def _angle_bracket(span: re.Match[str]) -> str:
    """Slack gives `<` a meaning of its own, which a backslash is not known to take away."""
    return f"<{ZERO_WIDTH}" if span[0] == r"\<" else span[0]


def _button(button: PostedButton) -> dict[str, Any]:
    label = {"type": "plain_text", "text": clip(button.label, MAX_BUTTON_CHARS)}
    return {"type": "button", "text": label, "action_id": button.id}
