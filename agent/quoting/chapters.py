"""A document's own division into chapters."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from agent.evidence.passages import size
from agent.evidence.structure import PARAGRAPH_WORDS, RUNNING_TEXT
from agent.quoting.lines import NUMBERED, Line

APPENDICES = "Appendices"
LEAST_NUMBERED = 3
LEAST_NUMBERED_REACH = 0.4  # Of a document's lines; a numbered list reaches over far fewer.
LEAST_LABELLED_REACH = 0.2  # No list calls its entries "Chapter 1" or "Item 1".
MOST_TITLE_WORDS = 8

_ROMAN = {"I": 1, "V": 5, "X": 10}
_ABSTRACT = re.compile(r"(Abstract|ABSTRACT)\b\W")
_SUMS_UP = re.compile(
    r"(?:^|[:;] )(?:abstract|(?:executive |overall )?summary|conclusions?)(?:$|;| and\b)", re.I
)
_APPENDIX = re.compile(
    r"(?:appendix|annex|exhibit|schedule) [\dA-Z][\d.]*\b.{0,60}|signatures", re.I
)


@dataclass(eq=False)
class Chapter:
    title: str  # Empty for a stretch that no heading surely covers.
    lines: list[Line] = field(default_factory=list)

    @cached_property
    def words(self) -> int:
        return sum(size(line.text) for line in self.lines if line.kind == "text")


def chapters_of(lines: Sequence[Line]) -> list[Chapter]:
    """By the numbered headings if there are such, or else by the others. Failing both, by page."""
    numbered = _numbered(lines)
    seen = Counter(line.text for line in lines)
    chapters = [Chapter("")]
    for at, line in enumerate(lines):
        title = numbered.get(at, "") if numbered else _plain_title(lines, at)
        if not numbered and seen[title] >= RUNNING_TEXT:
            title = ""
        if numbered and at > max(numbered) and _APPENDIX.fullmatch(line.text):
            title = APPENDICES * (chapters[-1].title != APPENDICES)
        if abstract := _ABSTRACT.match(line.text) if not chapters[-1].title else None:
            title = abstract[1]
        current = chapters[-1]
        pages_on = (line.passage.page or 0) - ((current.lines or [line])[0].passage.page or 0)
        # An unnumbered heading is easily missed, so the last one is not trusted for long.
        reach = 0 if not current.title else len(lines) if numbered else 1
        if title or pages_on > reach:
            chapters.append(Chapter(_in_plain_case(title, lines[at + 1 : at + 40])))
        chapters[-1].lines.append(line)
    return [chapter for chapter in chapters if chapter.words]


def sums_up(title: str) -> bool:
    return bool(_SUMS_UP.search(title))


def _numbered(lines: Sequence[Line]) -> dict[int, str]:
    """The titles in the count that reaches furthest through the document, by their line."""
    counts: defaultdict[tuple[str, bool], list[dict[int, str]]] = defaultdict(list)
    reached: dict[int, int] = {}
    for at, line in enumerate(lines):
        if line.kind == "heading" and (found := NUMBERED.fullmatch(line.text)):
            reached[at] = number = _value(found["number"])
            alike = counts[(found["label"] or "").lower(), found["number"].isdigit()]
            steps = (0, 1, 2) if found["label"] else (1, 2)  # Item 1A follows Item 1.
            going_on = [count for count in alike if number - reached[max(count)] in steps]
            if going_on:
                going_on[-1][at] = found["title"]
            elif number <= 2:
                alike.append({at: found["title"]})
    long = [
        count
        for (label, _), alike in counts.items()
        for count in alike
        if len(count) >= LEAST_NUMBERED
        and _reach(count) >= (LEAST_LABELLED_REACH if label else LEAST_NUMBERED_REACH) * len(lines)
    ]
    return max(long, key=_reach, default={})


def _reach(count: dict[int, str]) -> int:
    return max(count) - min(count)


def _value(numeral: str) -> int:
    if numeral.isdigit():
        return int(numeral)
    digits = [_ROMAN[letter] for letter in numeral]
    return sum(-d if d < after else d for d, after in zip(digits, [*digits[1:], 0], strict=True))


def _plain_title(lines: Sequence[Line], at: int) -> str:
    """Short lines are also names, addresses and labels. A heading has a paragraph below it."""
    line, below = lines[at], lines[min(at + 1, len(lines) - 1)]
    is_title = (
        line.kind == "heading"
        and size(line.text) <= MOST_TITLE_WORDS
        and line.text[0].isalpha()
        and line.text[-1].isalnum()
        and below.kind == "text"
        and not below.is_cut
        and not below.text[0].islower()
        and size(below.text) >= PARAGRAPH_WORDS
    )
    return line.text if is_title else ""


def _in_plain_case(title: str, below: Sequence[Line]) -> str:
    """A title in capitals is written as a sentence, but for what its text keeps in capitals."""
    if not title.isupper():
        return title
    acronyms = {
        word
        for line in below
        if line.kind == "text" and not line.text.isupper()
        for word in re.findall(r"\b[A-Z]{2,5}\b", line.text)
    }
    plain = re.sub(r"\w+", lambda word: word[0] if word[0] in acronyms else word[0].lower(), title)
    return plain[0].upper() + plain[1:]
