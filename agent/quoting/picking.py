"""Which of a source's sentences are worth quoting."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import dataclass, replace

from agent.documents import Passage
from agent.evidence.checks import has_link
from agent.evidence.passages import is_row
from agent.quoting.lines import LEAD_IN, Line, is_prose
from agent.quoting.subject import CHANGE, ideas
from agent.text import count_words, split_sentences, stands_alone

LEAST_WORDS, MOST_WORDS = 5, 70
NEIGHBOUR_SHARE = 0.3  # A sentence gains from those beside it, so that quotations come in runs.
LEAST_SHARE_OF_BEST = 0.2
HEADING_SHARE = 0.6
RANK_DECAY = 0.03
OPENING_WORDS = 2  # A sentence that opens with what was asked about is about it.
OPENING_BONUS = 1.3
ROW_SHARE = 0.8  # A sentence is easier to read than a row that says the same.
FULL_WORDS = 14  # A shorter sentence says too little to stand for a text.
REPEAT_SHARE = 0.75  # Of two sentences' ideas, held in common.
SIGNPOST_SHARE = 0.4

_ENDS_WELL = re.compile(r"""[.!。！؟।]["'”’»)」]*(?:\[\d+\])*$""")
_ENDS_EARLY = re.compile(r"(?:\.\.\.|\b\d+ (?!May|Ju[nl])[A-Z][a-z]{1,3}\.)$")  # Or in a citation.
_REFERENCE_MARK = re.compile(r"\[\d+(?:[,–-] ?\d+)*\]|\bFN\d+")
# It speaks of the document, and not of its subject.
_SIGNPOST = re.compile(
    r"\b(?:Sections?|Fig(?:ures?|\.)|Tables?|Notes?|Items?|Appendix|Chapters?|[Pp]ages?) [\dIVX]+\b"
    r"|\b[Tt]h(?:is|e following|e next) (?:\w+ )?(?:section|chapter|table|chart)s?\b|^See\b"
    r"|\b(?:described|discussed|shown|listed|set forth) (?:below|above)\b|\bas follows\b"
    r"|(?i:all rights reserved|forward-looking|incorporated (?:herein )?by reference|check mark)"
    r"|\bthe registrant\b|\bof the following\b"
)


@dataclass(frozen=True)
class Quote:
    line: Line
    position: int  # Among all the sentences that were weighed with it.
    text: str
    ideas: frozenset[str]
    worth: float = 0

    @property
    def passage(self) -> Passage:
        return self.line.passage

    @property
    def stands_alone(self) -> bool:
        return stands_alone(self.text)


def pick(
    lines: Sequence[Line],
    wanted: set[str],
    words: int,
    said: Collection[str],
    least_share: float = LEAST_SHARE_OF_BEST,
) -> list[Quote]:
    """The best sentences not yet said, best first, up to a number of words."""
    quotes = {quote.position: quote for quote in _weigh(list(_sentences(lines)), wanted)}
    best = max((quote.worth for quote in quotes.values()), default=0)
    chosen: dict[str, Quote] = {}
    for quote in sorted(quotes.values(), key=lambda quote: -quote.worth):
        if words <= 0 or (wanted and quote.worth < best * least_share):
            break
        previous = quotes.get(quote.position - 1)
        leans = not quote.stands_alone and previous and previous.passage is quote.passage
        run = [previous, quote] if leans and previous else [quote]
        if run[0].stands_alone or run[0].text in chosen or (wanted and not chosen):
            if any(_repeats(quote, other) for other in chosen.values()):
                continue
            for part in run:
                if part.text not in chosen and part.text not in said:
                    chosen[part.text] = part
                    words -= count_words(part.text)
    return list(chosen.values())


def _weigh(quotes: Sequence[Quote], wanted: set[str]) -> Iterator[Quote]:
    """Worth comes from the question's rarer words, and from the words the evidence dwells on."""
    spread = Counter(idea for quote in quotes for idea in quote.ideas)
    rarity = {idea: math.log(1 + len(quotes) / (spread[idea] + 0.5)) for idea in wanted}

    def match(found: Set[str]) -> float:
        """All of a question's words together count for more than its rarest alone."""
        shared = wanted & found
        return sum(rarity[idea] for idea in shared) * (1 + len(shared) / (len(wanted) or 1)) / 2

    asked = [match(quote.ideas) for quote in quotes]
    rank, under_heading, since_heading, in_line = -1, 0.0, 0, 0
    for at, quote in enumerate(quotes):
        before = quotes[at - 1] if at else None
        if not before or before.passage is not quote.passage:
            rank += 1
            if wanted:  # Passages that were looked up do not follow one another.
                under_heading, since_heading = 0.0, 0
        in_line = in_line + 1 if before and before.line is quote.line else 0
        if quote.line.kind == "heading":
            under_heading, since_heading = asked[at], 0
            continue
        if (quote.line.is_cut and not in_line) or not _is_quotable(quote.text, bool(asked[at])):
            continue
        is_signpost = _SIGNPOST.search(quote.text)
        if is_signpost and not asked[at]:
            continue
        since_heading += 1
        central = sum(math.log(spread[idea]) for idea in quote.ideas) / (len(quote.ideas) + 4)
        if wanted:
            beside = max(asked[max(at - 1, 0) : at + 2])
            opens = wanted & ideas(" ".join(quote.text.split()[:OPENING_WORDS])) - {CHANGE}
            worth = max(asked[at], under_heading)
            worth += NEIGHBOUR_SHARE * beside + HEADING_SHARE * match(ideas(quote.line.under))
            if not worth:
                continue
            worth += central / 2
            worth += (1 + under_heading / 2) / since_heading
            worth *= OPENING_BONUS if opens else 1
            worth *= (ROW_SHARE if is_row(quote.text) else 1) / (1 + RANK_DECAY * rank)
        else:
            # A text says what matters at its start, under each heading, and first in a paragraph.
            worth = math.sqrt(central) + 0.5 / since_heading + 0.3 / (1 + in_line) + 2 / (3 + at)
            worth *= math.sqrt(min(count_words(quote.text) / FULL_WORDS, 1))
        # A source's own reference marks would be mistaken for the report's.
        worth /= 1 + 2 * len(_REFERENCE_MARK.findall(quote.text))
        yield replace(quote, worth=worth * (SIGNPOST_SHARE if is_signpost else 1))


def _sentences(lines: Sequence[Line]) -> Iterator[Quote]:
    found = (
        (line, LEAD_IN.sub("", text))
        for line in lines
        if line.kind != "aside"
        for text in split_sentences(line.text)
    )
    for at, (line, text) in enumerate(found):
        # The headings that the reader put after a row are not what the row is about.
        yield Quote(line, at, text, frozenset(ideas(re.sub(r" \[.*: .*\]$", "", text))))


def _is_quotable(text: str, is_asked_for: bool) -> bool:
    if not text or has_link(text) or count_words(text) > MOST_WORDS:
        return False
    if is_row(text):  # A bare "Total" does not say of what.
        return is_asked_for and not re.match(r"(?:Total|Other)\W+\d", text)
    is_cut = text[0].islower() or text[0] in "(,;" or _ENDS_EARLY.search(text)
    is_whole = _ENDS_WELL.search(text) and not is_cut
    return count_words(text) >= LEAST_WORDS and bool(is_whole) and (is_asked_for or is_prose(text))


def _repeats(quote: Quote, other: Quote) -> bool:
    same_source = quote.passage.source.id == other.passage.source.id
    shared = quote.ideas & other.ideas
    differing_figure = any(idea[0].isdigit() for idea in quote.ideas - other.ideas)
    is_alike = len(shared) > REPEAT_SHARE * len(quote.ideas | other.ideas)
    return same_source and is_alike and not differing_figure
