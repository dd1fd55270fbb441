"""Printed lines and where they stand. Coordinates run rightwards and down, with text upright."""

from collections.abc import Sequence
from typing import NamedTuple, Self

CELL_GAP = 0.6  # In line heights. A space between words is about a quarter.


class Word(NamedTuple):
    text: str
    left: float
    right: float


class Line:
    __slots__ = ("bottom", "cells", "font", "in_table", "is_row", "left", "right", "text", "top")

    def __init__(self, text: str, left: float, top: float, right: float, bottom: float) -> None:
        self.text = text
        self.left, self.top, self.right, self.bottom = left, top, right, bottom
        self.cells: Sequence[Word] = ()  # Its stretches between wide gaps, if measured.
        self.font: tuple[object, object] = (None, None)  # Of the first and the last character.
        self.is_row = False  # Never joined to the next line.
        self.in_table = False  # Never taken for a running header.

    @classmethod
    def of_words(cls, words: Sequence[Word], top: float, bottom: float) -> Self:
        left, right = min(word.left for word in words), max(word.right for word in words)
        line = cls(" ".join(word.text for word in words), left, top, right, bottom)
        line.cells = as_cells(words, bottom - top)
        return line

    @property
    def size(self) -> float:
        return self.bottom - self.top


def as_cells(words: Sequence[tuple[str, float, float]], size: float) -> list[Word]:
    """Merge the words that only a space divides."""
    if not words:
        return []
    letter = sum(end - start for _, start, end in words) / sum(len(word[0]) for word in words)
    # In a fixed-width font a space is as wide as a letter.
    cells, gap = [], max(CELL_GAP * size, min(1.3 * letter, size))
    text, left, right = words[0]
    for more, start, end in words[1:]:
        if start - right < gap and left - end < gap:
            text, left, right = f"{text} {more}", min(left, start), max(right, end)
        else:
            cells.append(Word(text, left, right))
            text, left, right = more, start, end
    return [*cells, Word(text, left, right)]


def overlap(one: Word | Line, other: Word | Line) -> float:
    """The width that two things share; negative when they stand apart."""
    return min(one.right, other.right) - max(one.left, other.left)
