"""Sections made of source sentences, in the order that their sources have them."""

import asyncio
from collections.abc import Sequence
from itertools import groupby

from agent import wording
from agent.assignments import Assignment, Plan, Written
from agent.documents import Passage
from agent.evidence.passages import is_row
from agent.quoting.composer import Composer
from agent.quoting.parts import words_in
from agent.quoting.picking import Quote
from agent.quoting.router import NeedsModel
from agent.report.model import Prose, Section, Sentence
from agent.report.trimming import trimmed
from agent.store import evidence
from agent.text import short_id
from agent.turn import Turn

KEY_FACTS = 3
LEAST_PARAGRAPH_WORDS = 35


async def write(
    turn: Turn, plan: Plan, assignment: Assignment, passages: Sequence[Passage]
) -> Written:
    section = assignment.section
    if assignment.task == "rewrite" and assignment.words < section.words:
        sentences = wording.sentences_asked(assignment.instruction)
        return Written(sections=(trimmed(section, assignment.words, sentences),))
    if assignment.task == "recheck":
        return Written(sections=(section,))
    if assignment.task not in ("write", "extend", "answer"):
        raise NeedsModel
    draft = turn.report if turn.report and turn.report.draft == plan.draft else None
    others = draft.sentences if draft and assignment.task != "answer" else []
    said = {sentence.text for sentence in [*section.sentences, *others]}
    is_report = not draft and assignment.task == "write"
    documents = await _documents(turn, plan, passages, with_links=is_report)
    composer = Composer(plan, assignment, passages, documents, said)
    composed = await asyncio.to_thread(composer.report if is_report else composer.section)
    cited = (quote.passage for _, quotes in composed for quote in quotes)
    await evidence.hold(turn.db, turn.request.thread, plan.draft, cited)
    answering = not assignment.given
    return Written(sections=tuple(_filled(*each, answering=answering) for each in composed))


async def _documents(
    turn: Turn, plan: Plan, passages: Sequence[Passage], *, with_links: bool
) -> dict[str, Sequence[Passage]]:
    """The whole of the user's files and links that the passages are from, by source."""
    digests = {passage.source.digest for passage in passages}
    files = [file for file in (*plan.brief.files, *plan.background) if file.digest in digests]
    opened = [await turn.library.open(file) for file in files]
    held = plan.held if with_links else ()  # Only a new report holds just its links, in order.
    linked = await evidence.held(turn.db, turn.request.thread, plan.draft, held)
    return {
        **{indexed.source.id: indexed.passages for indexed in opened},
        **{key: list(own) for key, own in groupby(linked, lambda passage: passage.source.id)},
    }


def _filled(section: Section, quotes: Sequence[Quote], *, answering: bool) -> Section:
    def sentence(quote: Quote) -> Sentence:
        key = short_id("c", section.id, quote.text)
        return Sentence(id=key, text=quote.text, verdict="quoted", passages=(quote.passage.id,))

    runs: list[list[Quote]] = []
    for _, same in groupby(quotes, lambda quote: quote.line):
        paragraph, last = list(same), runs[-1] if runs else []
        as_rows = {is_row(run[0].text) for run in (last, paragraph) if run}
        if last and (
            as_rows == {True} or (as_rows == {False} and words_in(last) < LEAST_PARAGRAPH_WORDS)
        ):
            last += paragraph
        else:
            runs.append(paragraph)
    blocks = [
        Prose(
            kind="list" if is_row(run[0].text) else "paragraph", sentences=tuple(map(sentence, run))
        )
        for run in runs
    ]
    best = [quote for quote in quotes if quote.stands_alone]
    # With no question to answer, what a document says first is the best guide to it.
    best.sort(key=lambda quote: -quote.worth if answering else 0)
    key_facts = section.key_facts or [sentence(quote).id for quote in best[:KEY_FACTS]]
    return section.but(blocks=[*section.blocks, *blocks], key_facts=key_facts)
