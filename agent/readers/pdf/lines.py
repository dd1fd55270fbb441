"""A page's lines of text and their places, from PDFium.

Asking for every character's box would cost several times the extraction itself, so each line is
sampled at a few characters, and measured only where a table, a column or a lost space is likely.
"""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import pairwise

import pypdfium2 as pdfium  # type: ignore[import-untyped]
from pypdfium2 import raw

from agent.readers.content import raised
from agent.readers.layout.columns import in_tiers, untangle_columns
from agent.readers.layout.line import Line, Word, as_cells
from agent.readers.layout.tables import label_rows
from agent.readers.pdf.spaces import Box, is_spread, is_tight, word_starts
from agent.text import CJK

# PDFium puts one of these in place of a hyphen that ends a line, and no line break after it.
_LINE = re.compile(r"[^\s\x02\ufffe][^\r\n\x02\ufffe]*[\x02\ufffe]?")
_WORD = re.compile(r"\S+")
_DIGITS = re.compile(r"[0-9][0-9.,]*[0-9]")
_SOFT_HYPHEN = re.compile(r"\xad(?=[^\S\r\n]*\S)")  # Within a line.
_ALEF_LAM = re.compile("[آأإا]ل")
_LATIN_THEN_ARABIC = re.compile("(?<=[A-Za-z])(?=[\u0621-\u064a])")
# Shaped Arabic letters, and CJK radicals.
_GLYPH_FORMS = re.compile("[\ufb50-\ufdff\ufe70-\ufefc\u2f00-\u2fdf]+")
_CJK = re.compile(f"[{CJK}]")


def characters(textpage: pdfium.PdfTextPage) -> str:
    """A page's text, in which each position is PDFium's index of that character."""
    count = textpage.count_chars()
    text: str = textpage.get_text_range(errors="surrogatepass") if count else ""
    if len(text) == count:
        return text
    codes = (raw.FPDFText_GetUnicode(textpage.raw, index) for index in range(count))
    return "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)


class PageText:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self._textpage = page.get_textpage()
        self._handle = self._textpage.raw
        self._rect = raw.FS_RECTF()
        self._font_name = ctypes.create_string_buffer(128)
        self._spans: dict[Line, list[tuple[int, int]]] = {}
        self._word_starts: set[int] = set()  # Those with no space before them.
        self._bounds = page.get_bbox()
        self.text = characters(self._textpage)
        found = _LINE.finditer(self.text)
        self._found = [(line.start(), line.start() + len(line[0].rstrip())) for line in found]
        self._turns = 0
        self._vertical = self._is_vertical()
        self._turns = 1 if self._vertical else self._quarter_turns()
        left, bottom, right, top = self._bounds
        self.upright = not self._turns
        self.height: float = right - left if self._turns % 2 else top - bottom

    def lines(self) -> list[Line]:
        """The lines in reading order, with table rows marked and given their headings."""
        self.text = _DIGITS.sub(self._as_printed, self.text)
        self.text = _SOFT_HYPHEN.sub(self._as_drawn, self.text)
        self.text = _ALEF_LAM.sub(self._as_ligature, self.text)
        lines: list[Line] = []
        for line in (line for span in self._found for line in self._lines_in(*span)):
            if lines and _continues(lines[-1], line):
                self._extend(lines[-1], line)
            else:
                lines.append(line)
        if self._vertical:
            return in_tiers(lines)
        lines = untangle_columns(lines, self._cells)
        label_rows(lines, self._cells)
        if not self.text.isascii():
            for line in lines:
                line.text = _GLYPH_FORMS.sub(_plain_form, _LATIN_THEN_ARABIC.sub(" ", line.text))
        return lines

    def unmapped_share(self) -> float:
        """The share of lines in a font that does not say which letters its shapes are."""
        sample = self._found[:: len(self._found) // 12 + 1]
        unmapped = sum(raw.FPDFText_HasUnicodeMapError(self._handle, at) == 1 for at, _ in sample)
        return unmapped / max(1, len(sample))

    def _box(self, index: int) -> Box:
        rect = self._rect
        raw.FPDFText_GetLooseCharBox(self._handle, index, rect)
        left, bottom, right, top = self._bounds
        if self._turns == 0:
            return rect.left, top - rect.top, rect.right, top - rect.bottom
        if self._turns == 1:
            return -rect.top, right - rect.right, -rect.bottom, right - rect.left
        if self._turns == 2:
            return -rect.right, rect.bottom - bottom, -rect.left, rect.top - bottom
        return rect.bottom, rect.left - left, rect.top, rect.right - left

    def _quarter_turns(self) -> int:
        sample = self._found[:: len(self._found) // 7 + 1]
        angles = (raw.FPDFText_GetCharAngle(self._handle, start) for start, _ in sample)
        turns = [round(angle / (math.pi / 2)) % 4 for angle in angles]
        return max(range(4), key=turns.count)

    def _is_vertical(self) -> bool:
        if not _CJK.search(self.text[:300]) or self._quarter_turns():
            return False
        balance = 0.0
        for start, end in self._found:
            first, last = self._box(start), self._box(end - 1)
            balance += abs(last[1] - first[1]) - abs(last[0] - first[0])
        return balance > 0

    def _lines_in(self, start: int, end: int) -> list[Line]:
        """Usually one, but PDFium sometimes gives only a space where a line ends."""
        first, last = self._box(start), self._box(end - 1)
        if _level(first, last):
            return [self._line(start, end, first, last)]
        lines, before = [], start
        for word in _WORD.finditer(self.text, start, end):
            if not _level(first, box := self._box(word.start())):
                lines.append(self._line(start, before + 1, first, self._box(before)))
                start, first = word.start(), box
            before = word.end() - 1
        return [*lines, self._line(start, end, first, last)]

    def _line(self, start: int, end: int, first: Box, last: Box) -> Line:
        middle = (start + end) // 2
        while self.text[middle].isspace():  # A space that PDFium added has no box.
            middle -= 1
        boxes = [first, self._box(middle), last]
        _, top, _, bottom = sorted(boxes, key=lambda box: box[3] - box[1])[1]
        left, right = min(box[0] for box in boxes), max(box[2] for box in boxes)
        if self._looks_tight(start, end, first, last):
            self._find_word_starts(start, end)
        text = " ".join(self.text[a:b] for a, b in self._parted(start, end))
        line = Line(_hyphenated(text), left, top, right, max(bottom, top + 1))
        line.font = self._font(start), self._font(end - 1)
        self._spans[line] = [(start, end)]
        return line

    def _looks_tight(self, start: int, end: int, first: Box, last: Box) -> bool:
        """Both ends are tried, since one tight pair may only be kerned."""
        return (
            end - start > 3
            and is_tight(first, self._box(start + 1))
            and is_tight(self._box(end - 2), last)
        )

    def _find_word_starts(self, start: int, end: int) -> None:
        boxes = [self._box(at) for at in range(start, end)]
        self._word_starts.update(start + at for at in word_starts(self.text[start:end], boxes))

    def _parted(self, start: int, end: int) -> Iterable[tuple[int, int]]:
        """A span, cut where a space is missing."""
        if not self._word_starts:
            return [(start, end)]
        return pairwise(
            [start, *sorted(self._word_starts.intersection(range(start + 1, end))), end]
        )

    def _extend(self, line: Line, more: Line) -> None:
        touching = more.left - line.right < 0.1 * line.size and more.size >= 0.85 * line.size
        if len(more.text) > len(line.text):
            line.top, line.bottom = more.top, more.bottom
        line.text += more.text if touching and not more.text[0].isdigit() else " " + more.text
        line.right, line.font = more.right, (line.font[0], more.font[1])
        self._spans[line] += self._spans.pop(more)

    def _font(self, index: int) -> bytes:
        raw.FPDFText_GetFontInfo(self._handle, index, self._font_name, 128, None)
        return self._font_name.value

    def _cells(self, line: Line) -> Sequence[Word]:
        if not line.cells:
            words = []
            found = (
                word for span in self._spans[line] for word in _WORD.finditer(self.text, *span)
            )
            for start, end in (part for word in found for part in self._parted(*word.span())):
                first, last = self._box(start), self._box(end - 1)
                if last[0] < first[0]:  # Right to left.
                    first, last = last, first
                words.append((_hyphenated(self.text[start:end]), first[0], last[2]))
            line.cells = as_cells(words, line.size)
        return line.cells

    def _as_printed(self, number: re.Match[str]) -> str:
        """Keep a power, a footnote's mark or the next cell from becoming one more digit."""
        start, cut = number.span()
        first, last = self._box(start), self._box(cut - 1)
        if is_spread(first, last, cut - start):
            self._find_word_starts(start, cut)
        _, top, _, bottom = first
        while cut > start + 1 and top < last[3] < bottom - 0.25 * (bottom - top):
            cut -= 1
            last = self._box(cut - 1)
        return self.text[start:cut] + raised(self.text[cut : number.end()])

    def _as_drawn(self, hyphen: re.Match[str]) -> str:
        """Some fonts give their ordinary hyphen as a soft one. A true one takes no room."""
        left, bottom, right, top = self._textpage.get_charbox(hyphen.start())
        return "-" if right - left > 2 * (top - bottom) > 0 else hyphen[0]

    def _as_ligature(self, pair: re.Match[str]) -> str:
        """PDFium reverses the two letters of a lam-alef ligature, which share one box."""
        return pair[0][::-1] if self._box(pair.start()) == self._box(pair.end() - 1) else pair[0]


def _level(one: Box, other: Box) -> bool:
    shared = min(one[3], other[3]) - max(one[1], other[1])
    return shared >= 0.3 * min(one[3] - one[1], other[3] - other[1])


def _continues(line: Line, more: Line) -> bool:
    """PDFium also breaks lines at raised text, and between some cells of a row."""
    shared = min(line.bottom, more.bottom) - max(line.top, more.top)
    return shared > 0.5 * min(line.size, more.size) and more.left > line.right - 0.3 * line.size


def _hyphenated(text: str) -> str:
    return text[:-1] + "-" if text[-1] in "\x02\ufffe" else text


def _plain_form(letters: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", letters[0])
