"""The bot's messages as HTML. Neither markup nor pictures get through, and only safe links."""

import re
from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markupsafe import Markup

_LINKABLE = re.compile(r"https?://[^\s/]|/threads/", re.I)
_ONLY_AN_ADDRESS = re.compile(r"https?://[^\s<>\\]+")
_CITATION = re.compile(r"(?<![A-Za-z_])\[[1-9]\d{0,2}(?:, [\w., –-]{1,24})?\]")


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(_LINKABLE.match(url))


def to_html(markdown: str) -> Markup:
    return Markup(_PARSER.render(markdown))


def _link_lone_addresses(state: StateCore) -> None:
    for token in state.tokens:
        if token.type == "inline" and _ONLY_AN_ADDRESS.fullmatch(token.content):
            token.content = f"<{token.content}>"


def _open_link(renderer: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    link = tokens[index]
    if not str(link.attrs["href"]).startswith("/"):
        link.attrs.update(target="_blank", rel="noopener noreferrer")
    return str(renderer.renderToken(tokens, index, *rest))


def _mark_citations(renderer: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    return _CITATION.sub(r'<small class="marker">\g<0></small>', escapeHtml(tokens[index].content))


def _open_in_own_direction(renderer: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    tokens[index].attrs["dir"] = "auto"
    return str(renderer.renderToken(tokens, index, *rest))


_PARSER = _Parser("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")
_PARSER.core.ruler.after("block", "lone_addresses", _link_lone_addresses)
_PARSER.add_render_rule("link_open", _open_link)
_PARSER.add_render_rule("text", _mark_citations)
for _block in ("paragraph", "heading", "list_item"):
    _PARSER.add_render_rule(f"{_block}_open", _open_in_own_direction)
