"""Ranking the passages of some files by words and by meaning together."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from agent.documents import Passage
from agent.evidence.bm25 import Match, Scores, best, match, scaled
from agent.evidence.indexed import Indexed, Vectors
from agent.evidence.words import terms

MEANING_SHARE = 0.35
NAMED_FILE_BONUS = 0.25
SAME_PAGE_DISCOUNT = 0.7  # For each better passage from the same page.
CANDIDATES_PER_RESULT = 10

# A query concerns the files if a passage has this share or number of its terms, or is this close.
# Lenient, since missing a user's document is the worse mistake.
RELATED_SHARE, RELATED_TERMS, RELATED_COSINE = 0.3, 3, 0.3

_PAGE_NUMBER = re.compile(
    r"(?:\b(?:pages?|pp?\.|slides?|seite|folie|p[áa]gina|diapositiva|страниц\w|стр\.)\s*|第\s*(?=\d+\s*[页頁]))"
    r"(\d{1,4})(?:\s*(?:[-–]|to)\s*(\d{1,4}))?(?![.,]?\d)|(?<!\d)(\d{1,4})\s*ページ",
    re.I,
)
_END_PAGE = re.compile(r"\b(?:(first|cover|title|front)|last|final) (?:page|slide)\b", re.I)


def search(query: str, vector: Vectors | None, within: Sequence[Indexed], k: int) -> list[Passage]:
    files = list({each.content.digest: each for each in within if each.passages}.values())
    if not files:
        return []
    wanted = terms(query)
    # A word that is in the name of every file says which document is meant, not which passage.
    subject = [term for term in wanted if all(term in each.name_terms for each in files)]
    words = match(wanted, [each.content.index for each in files], minor=subject)
    cosines = _cosines(vector, files)
    scores = _fused(words.scores, cosines) * _related(words, len(set(wanted)), cosines)
    sizes = [len(each.passages) for each in files]
    named = [
        len(each.name_terms.intersection(wanted)) / (len(each.name_terms) or 1) for each in files
    ]
    scores *= 1 + NAMED_FILE_BONUS * np.repeat(named, sizes)
    scores += _on_named_pages(query, files)

    firsts = [0, *accumulate(sizes)]
    ranked: dict[str, tuple[float, Passage]] = {}
    taken: Counter[int] = Counter()
    for at in best(scores, k * CANDIDATES_PER_RESULT):
        file = bisect_right(firsts, at) - 1
        passage, context = files[file].passages[at - firsts[file]], words.contexts[at]
        key = f"{file} {passage.text}"  # What a file repeats is shown once.
        if key not in ranked:
            ranked[key] = (scores[at] * SAME_PAGE_DISCOUNT ** taken[context], passage)
            taken[context] += passage.page is not None
    return [passage for _, passage in sorted(ranked.values(), key=lambda pair: -pair[0])[:k]]


def _cosines(vector: Vectors | None, files: Sequence[Indexed]) -> Scores:
    """Not a number for the passages that have no vector yet."""
    return np.concatenate(
        [
            np.full(len(each.passages), np.nan)
            if vector is None or each.content.vectors is None
            else np.einsum("ij,j->i", each.content.vectors, vector)  # `@` would wake BLAS threads.
            for each in files
        ],
        dtype=float,
    )


def _fused(words: Scores, cosines: Scores) -> Scores:
    """Scores, not ranks: a clear match by words is not outvoted by a model that is guessing."""
    known = ~np.isnan(cosines)
    if not known.any():
        return words
    meaning = words.copy()
    usual = min(float(np.median(cosines[known])), float(cosines[known].max()) - 0.1)
    meaning[known] = scaled(np.maximum(cosines[known] - usual, 0))
    return (1 - MEANING_SHARE) * words + MEANING_SHARE * meaning


def _related(words: Match, wanted: int, cosines: Scores) -> Scores:
    """1 for the passages that may be returned, and 0 for all if none is about the query."""
    close = cosines >= RELATED_COSINE
    enough = min(RELATED_SHARE * wanted, RELATED_TERMS)
    if close.any() or words.shared.max() >= enough:
        return (close | (words.shared > 0)).astype(float)
    return np.zeros(len(cosines))


def _on_named_pages(query: str, files: Sequence[Indexed]) -> Scores | float:
    """1 for the passages on a page that the query asks for: "page 12", "the last slide"."""
    numbers: set[int] = set()
    for first, last, japanese in _PAGE_NUMBER.findall(query):
        numbers.update(range(int(first or japanese), int(last or first or japanese) + 1))
    ends = {0 if opening else -1 for opening in _END_PAGE.findall(query)}
    if not numbers and not ends:
        return 0.0
    return np.array(
        [
            passage.page is not None
            and (
                passage.page in numbers or any(passage.page == each.passages[e].page for e in ends)
            )
            for each in files
            for passage in each.passages
        ],
        dtype=float,
    )
