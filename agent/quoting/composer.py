"""Which quotations an assignment gets, and in which sections."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby

from more_itertools import map_reduce

from agent import wording
from agent.assignments import Assignment, Plan
from agent.budgets import shape_for
from agent.documents import Passage
from agent.quoting.chapters import Chapter, chapters_of
from agent.quoting.lines import Line, lines_of, with_asides_asked_for
from agent.quoting.parts import divided, heading, source_name, summed_up, words_in
from agent.quoting.picking import Quote, pick
from agent.quoting.subject import compares, is_about_the_whole, subject
from agent.report.model import Section

MOST_WORDS_UNDER_ONE_HEADING = 350
LEAST_SHARE_OF_BEST_ANSWER = 0.6  # A reply stops once it has answered; a section fills its length.

Composed = list[tuple[Section, list[Quote]]]


@dataclass(frozen=True)
class Composer:
    plan: Plan
    assignment: Assignment
    passages: Sequence[Passage]  # Those that were found for it.
    documents: Mapping[str, Sequence[Passage]]  # By source: the whole, where that is at hand.
    said: set[str]

    def report(self) -> Composed:
        """The sections of a new report: one for each point and file compared, or by chapter."""
        if len(self.plan.assignments) > 1:
            return self._by_source() if self._side_by_side else self.section()
        if self._is_summary:
            share = self.assignment.words // len(self._chapters)
            parts = [p for own in self._chapters.values() for p in summed_up(own, share, self.said)]
        else:
            parts = self._answers()
            total = sum(map(words_in, parts))
            if total <= MOST_WORDS_UNDER_ONE_HEADING and not self._side_by_side:
                return [(self.assignment.section, [*chain(*parts)])]
            most = shape_for(self.plan.brief.words).most_sections
            parts = [
                run
                for part in parts
                for run in divided(part, self._around(part), max(most * words_in(part) // total, 1))
            ]
        several = len({part[0].passage.source.id for part in parts}) > 1
        titles = [heading(part, self._around(part), name_source=several) for part in parts]
        return [(self._subsection(n, titles[n]), part) for n, part in enumerate(parts)]

    def section(self) -> Composed:
        """The quotations for one section. That of a summary grows from its own chapters."""
        section = self.assignment.section
        if self.assignment.task == "answer" and not self._side_by_side:
            return [(section, self._reply())]
        if not (self._is_summary and self.assignment.lookups):
            return [(section, [*chain(*self._answers())])]
        quoted = [sentence.text for sentence in section.sentences]
        lines = [
            line
            for chapter in chain(*self._chapters.values())
            if any(text in line.text for text in quoted for line in chapter.lines)
            for line in chapter.lines
        ]
        quotes = pick(lines, set(), self.assignment.words, self.said)
        return [(section, sorted(quotes, key=lambda quote: quote.position))]

    def _by_source(self) -> Composed:
        point = self.assignment.section.heading
        return [
            (self._subsection(n, f"{point}: {source_name(part)}"), part)
            for n, part in enumerate(self._answers())
        ]

    def _subsection(self, number: int, title: str) -> Section:
        return Section(id=f"{self.assignment.section.id}.{number}", heading=title)

    def _reply(self) -> list[Quote]:
        """The best sentences, best first."""
        words = self.assignment.words
        return pick(self._found_lines(), self._wanted, words, self.said, LEAST_SHARE_OF_BEST_ANSWER)

    def _answers(self) -> list[list[Quote]]:
        """The best sentences of the passages, by source and in each one's own order."""
        lines = self._found_lines()
        by_source = map_reduce(lines, lambda line: line.passage.source.id)
        pools = list(by_source.values()) if self._side_by_side and lines else [lines]
        share = self.assignment.words // len(pools)
        quotes = [quote for pool in pools for quote in pick(pool, self._wanted, share, self.said)]
        quotes.sort(key=lambda quote: (quote.passage.page or 0, quote.position))
        parts = map_reduce(quotes, lambda quote: quote.passage.source.id)
        return [parts[key] for key in by_source if key in parts]

    def _found_lines(self) -> list[Line]:
        """A caption or a reference is best told by what comes before it in its document."""
        known = {
            passage.id: list(own)
            for passage, own in groupby(chain(*self._lines.values()), lambda line: line.passage)
        }
        lines = [line for each in self.passages for line in known.get(each.id) or lines_of([each])]
        return with_asides_asked_for(lines, self._question)

    def _around(self, quotes: Sequence[Quote]) -> Sequence[Chapter]:
        return self._chapters.get(quotes[0].passage.source.id, [])

    @cached_property
    def _lines(self) -> dict[str, list[Line]]:
        return {key: lines_of(document) for key, document in self.documents.items()}

    @cached_property
    def _chapters(self) -> dict[str, list[Chapter]]:
        return {key: chapters_of(lines) for key, lines in self._lines.items()}

    @property
    def _question(self) -> str:
        return " ".join(self.assignment.lookups)

    @property
    def _wanted(self) -> set[str]:
        return set() if self.assignment.given else subject(self._question, self.plan.brief.files)

    @property
    def _is_summary(self) -> bool:
        topic = wording.topic(self.plan.brief.request)
        return bool(self.assignment.given and self.documents) and is_about_the_whole(topic)

    @property
    def _side_by_side(self) -> bool:
        """In a comparison every document gets its say."""
        brief, assignment = self.plan.brief, self.assignment
        asked = assignment.instruction if assignment.task == "answer" else brief.request
        return len(brief.files) + len(brief.links) > 1 and compares(asked)
