"""How many tokens a text takes, without a tokenizer."""

import math
import re

ENVELOPE_TOKENS = 60  # The chat template, and the request's own fields.
_DENSE = re.compile(r"[0-9!-/:-@\[-`{-~\n]")  # Digits and marks are often a token each.
_ENGLISH = re.compile(r"\b(?:the|and|of|that|with|for|are|from|it|you)\b", re.I)


def estimate_tokens(text: str, *, local: bool) -> int:
    """Estimate on the high side.

    Local models have small vocabularies: they need half as many tokens again for a language other
    than English, and spell other scripts out almost byte by byte.
    """
    if not local:
        ascii_chars, other_bytes = _sizes(text)
        return math.ceil(ascii_chars / 3.8 + other_bytes / 3)
    tokens = 0.0
    for line in text.splitlines(keepends=True):
        ascii_chars, other_bytes = _sizes(line)
        dense = len(_DENSE.findall(line))
        chars_per_token = 4 if len(_ENGLISH.findall(line)) > len(line) // 100 else 2.5
        tokens += (ascii_chars - dense) / chars_per_token + dense + other_bytes * 0.8
    return math.ceil(tokens)


def _sizes(text: str) -> tuple[int, int]:
    ascii_chars = len(text.encode("ascii", "ignore"))
    return ascii_chars, len(text.encode("utf-8", "replace")) - ascii_chars
