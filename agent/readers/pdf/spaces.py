"""The spaces that PDFium misses: in tightly set headings, and between a table's lone digits.

Where a file only moves on instead of drawing a space, PDFium judges the gap without the spacing
that the file puts between all its characters.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from agent.text import UNSPACED

Box = tuple[float, float, float, float]  # Left, top, right, bottom.

# In line heights. An ordinary space is about a fifth.
LEAST_OVERLAP = 0.01
LEAST_SPACE = 0.1
SURE_SPACE = 1  # No letter spacing is this wide.
_NEEDS_NO_SPACE = re.compile(rf"[\s{UNSPACED}\u3000-\u303f\uff00-\uff65]")


def is_tight(one: Box, following: Box) -> bool:
    """Whether a character is set into the one before it."""
    return one[0] < following[0] and _gap(one, following) < -LEAST_OVERLAP


def is_spread(first: Box, last: Box, digits: int) -> bool:
    """Whether a number's ends stand further apart than the digits between them explain."""
    return last[0] - first[2] > (digits - 2) * (first[2] - first[0]) + SURE_SPACE * _height(first)


def word_starts(text: str, boxes: Sequence[Box]) -> list[int]:
    """The places in a text at which a word starts with no space before it."""
    gaps = {
        at: _gap(*pair)
        for at, pair in enumerate(pairwise(boxes), 1)
        if not _NEEDS_NO_SPACE.search(text, at - 1, at + 1)
    }
    usual = sorted(gaps.values())[len(gaps) // 2] if gaps else 0
    space = max(0, usual + LEAST_SPACE) if usual < -LEAST_OVERLAP else SURE_SPACE
    return [at for at, gap in gaps.items() if gap > space]


def _gap(one: Box, following: Box) -> float:
    return (following[0] - one[2]) / _height(one)


def _height(box: Box) -> float:
    return max(box[3] - box[1], 1)
