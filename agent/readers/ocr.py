"""Text from pictures of text, by the Tesseract program when it is installed.

RapidOCR recovered a few more words (99.5% against 97.1% of one page), but took nearly three times
the processor time and seven times the memory, and its bundled models know only Latin and Chinese.
"""

from __future__ import annotations

import contextlib
import io
import os
import re
import shutil
import subprocess
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from agent.readers.layout.line import Line, Word
from agent.readers.layout.tables import label_rows

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 12_000_000
RUN_SECONDS = 100  # For one run of Tesseract.
MAX_DEFAULT_LANGUAGES = 4  # Each one slows every page.
# Mean confidence, of 100. Upside-down text and unknown scripts come out far below it.
MIN_PAGE_CONFIDENCE = 70
MIN_LINE_CONFIDENCE = 50
NEEDS_OCR = "Attach a copy with selectable text, or install Tesseract for OCR."
_NOT_LANGUAGES = {"osd", "snum", "equ"}


def usable_languages(wanted: str) -> str:
    """Tesseract's language argument; empty when OCR is off or not installed."""
    program = shutil.which("tesseract")
    if not program or wanted.strip().lower() == "off":
        return ""
    installed = _installed_languages(program)
    chosen = re.findall(r"[^\s,+]+", wanted)
    if missing := [language for language in chosen if language not in installed]:
        from agent.settings import SettingsError

        raise SettingsError(
            f"FOOTNOTE_OCR_LANGUAGES: Tesseract has no {', '.join(missing)}. Install the language, "
            f"or choose among {', '.join(installed)}."
        )
    return "+".join(chosen or installed[: 1 if len(installed) > MAX_DEFAULT_LANGUAGES else None])


@cache
def _installed_languages(program: str) -> list[str]:
    try:
        listing = subprocess.run([program, "--list-langs"], capture_output=True, timeout=10).stdout
    except (OSError, subprocess.TimeoutExpired):
        return []
    names = set(listing.decode(errors="replace").partition("\n")[2].split()) - _NOT_LANGUAGES
    return sorted(names, key=lambda name: (name != "eng", name))


class Ocr(NamedTuple):
    languages: str
    on_progress: Callable[[], None] = lambda: None

    def pages(self, pictures: list[Image]) -> list[tuple[list[Line] | None, int]]:
        """Each picture's lines, whichever way up it is, and its height. None if illegible."""
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(len(pictures)) as pool:
            return list(pool.map(self._page, pictures))

    def _page(self, picture: Image) -> tuple[list[Line] | None, int]:
        lines = None
        with contextlib.suppress(OSError, subprocess.SubprocessError):
            for degrees in _likely_turns(picture):
                self.on_progress()
                upright = picture.rotate(-degrees, expand=True)
                if lines := self._recognise(upright):
                    picture = upright
                    break
        label_rows(lines or [], lambda line: line.cells)
        self.on_progress()
        return lines, picture.height

    def _recognise(self, picture: Image) -> list[Line] | None:
        table = _tesseract(picture, "-l", self.languages, "-c", "tessedit_create_tsv=1")
        found: dict[tuple[str, ...], list[tuple[Word, int, int, float]]] = {}
        for row in table.split("\n")[1:]:
            cells = row.rstrip("\r").split("\t")
            if len(cells) == 12 and cells[11].strip():
                left, top, width, height = map(int, cells[6:10])
                word = Word(cells[11].strip(), left, left + width)
                entry = (word, top, top + height, float(cells[10]))
                found.setdefault(tuple(cells[2:5]), []).append(entry)
        lines = []
        scores: list[float] = []
        for entries in found.values():
            words, tops, bottoms, confidences = zip(*entries, strict=True)
            scores += confidences
            if sum(confidences) / len(confidences) >= MIN_LINE_CONFIDENCE:
                lines.append(Line.of_words(words, min(tops), max(bottoms)))
        if scores and sum(scores) / len(scores) < MIN_PAGE_CONFIDENCE:
            return None
        # Text on its side is recognised, but its lines are not where the layout expects them.
        if sum(line.size > line.right - line.left for line in lines) > len(lines) / 2 and (
            "_vert" not in self.languages
        ):
            return None
        return _with_even_heights(lines)


def _with_even_heights(lines: list[Line]) -> list[Line]:
    """Ink is shorter on a line without tall letters, which must not pass for another type size."""
    usual = sorted(line.size for line in lines)[len(lines) // 2] if lines else 0
    for line in lines:
        if 0.65 * usual < line.size < 1.3 * usual:
            line.bottom = line.top + usual
    return lines


def _likely_turns(picture: Image) -> list[int]:
    """Asked first, since recognising a page that is upside down takes several times as long."""
    try:
        report = _tesseract(picture, "--psm", "0", "-c", "min_characters_to_try=20")
    except subprocess.CalledProcessError:  # Too little text, or no data for orientation.
        return [0]
    turn = re.search(r"Rotate: (\d+)", report)
    return list(dict.fromkeys([int(turn[1]) if turn else 0, 0]))


def _tesseract(picture: Image, *options: str) -> str:
    pixels = io.BytesIO()
    picture.save(pixels, "PPM")
    return subprocess.run(
        ["tesseract", "stdin", "stdout", *options],
        input=pixels.getvalue(),
        capture_output=True,
        check=True,
        timeout=RUN_SECONDS,
        env={**os.environ, "OMP_THREAD_LIMIT": "1"},  # Pages run side by side instead.
    ).stdout.decode(errors="replace")
