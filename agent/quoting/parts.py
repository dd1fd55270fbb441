"""Dividing quotations into sections, under the headings that their documents give them."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import groupby, pairwise
from typing import TypeVar

from agent.links import without_links
from agent.quoting.chapters import APPENDICES, Chapter, sums_up
from agent.quoting.picking import Quote, pick
from agent.text import clip, count_words

T = TypeVar("T")

MAX_HEADING_CHARS = 80
MAX_SOURCE_CHARS = 40  # Before a chapter's title.
LEAST_SECTION_WORDS = 95
MOST_SECTIONS = 20
APPENDIX_SHARE = 0.1
SCRAP_SHARE = 0.04  # Of the chapter that the average word is in.


def summed_up(chapters: Sequence[Chapter], words: int, said: Collection[str]) -> list[list[Quote]]:
    """Quotations from all along a document, a section's worth in each list."""
    most = min(max(words // LEAST_SECTION_WORDS, 1), MOST_SECTIONS)
    total = sum(chapter.words for chapter in chapters)
    usual = sum(chapter.words**2 for chapter in chapters) / max(total, 1)
    weights = {
        chapter: max(chapter.words, total / most * sums_up(chapter.title))
        * (APPENDIX_SHARE if chapter.title == APPENDICES else 1)
        for chapter in chapters
        if sums_up(chapter.title) or total <= words or chapter.words >= SCRAP_SHARE * usual
    }
    runs = _joined([[chapter] for chapter in weights], list(weights.values()), most)
    # A long chapter gets more words than a short one, but not in proportion.
    shares = [math.sqrt(sum(weights[chapter] for chapter in run)) for run in runs]
    parts = []
    for at, run in enumerate(runs):
        lines = [line for chapter in run for line in chapter.lines]
        own = words if total <= words else round(words * shares[at] / sum(shares[at:]))
        quotes = pick(lines, set(), own, said)
        parts.append(sorted(quotes, key=lambda quote: quote.position))
        words -= words_in(quotes)
    return list(filter(None, parts))


def divided(quotes: Sequence[Quote], chapters: Sequence[Chapter], most: int) -> list[list[Quote]]:
    """One source's quotations by chapter, in at most so many sections."""
    chapter_of = {id(line): chapter for chapter in chapters for line in chapter.lines}
    runs = [list(run) for _, run in groupby(quotes, lambda quote: chapter_of.get(id(quote.line)))]
    return _joined(runs, [words_in(run) for run in runs], most)


def heading(quotes: Sequence[Quote], chapters: Sequence[Chapter], *, name_source: bool) -> str:
    """The titles of the chapters quoted from. Of many, the one most quoted, and the pages."""
    title_of = {id(line): chapter.title for chapter in chapters for line in chapter.lines}
    titles = Counter(title_of.get(id(quote.line), "") for quote in quotes)
    first, last = quotes[0].passage, quotes[-1].passage
    pages = first.place + (f"–{last.label or last.page}" if last.page != first.page else "")
    if not any(titles):
        source = clip(without_links(first.source.title), MAX_HEADING_CHARS)
        return ", ".join(filter(None, [source, pages]))
    title = without_links("; ".join(titles))
    if "" in titles or (len(titles) > 1 and len(title) > MAX_HEADING_CHARS):
        main = max(filter(None, titles), key=lambda each: titles[each])
        title = f"{clip(without_links(main), MAX_HEADING_CHARS)}, and more"
        title += f" ({pages})" * bool(pages)
    title = clip(title, MAX_HEADING_CHARS + MAX_SOURCE_CHARS)
    return f"{source_name(quotes)}: {title}" if name_source else title


def source_name(quotes: Sequence[Quote]) -> str:
    return clip(without_links(quotes[0].passage.source.title), MAX_SOURCE_CHARS)


def words_in(quotes: Sequence[Quote]) -> int:
    return sum(count_words(quote.text) for quote in quotes)


def _joined(runs: list[list[T]], weights: list[float], most: int) -> list[list[T]]:
    """Join the lightest neighbours until few enough are left."""
    while len(runs) > most:
        sums = list(map(sum, pairwise(weights)))
        at = sums.index(min(sums))
        runs[at : at + 2], weights[at : at + 2] = [runs[at] + runs[at + 1]], [sums[at]]
    return runs
