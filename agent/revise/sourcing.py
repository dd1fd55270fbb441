"""Edits to what a report rests on: dropping a source, and bringing in a file or a link."""

import asyncio
import re

from agent import wording
from agent.assignments import Task
from agent.documents import Source
from agent.evidence.words import terms
from agent.quoting.subject import ideas, subject
from agent.report.model import Report, Section, Sentence
from agent.research.material import deal, read_material, topic_of
from agent.revise.arranging import heading
from agent.revise.revision import Revision, Unclear
from agent.routes import Edit
from agent.store import evidence

NEW_MATERIAL_WORDS = 1500
MOST_SECTIONS = 3
WORDS_PER_PASSAGE = 45
RELATED_SHARE = 0.4  # Of a section's topic words, for new material to belong under its heading.
WORK_IN = (
    "Add what these new passages contribute to this part. If they contradict the present text, "
    "say that the sources differ."
)


async def drop_source(revision: Revision, edit: Edit) -> None:
    report = revision.report
    source = _source_meant(revision, edit)
    revision.rebrief(
        dropped_sources=[*report.brief.dropped_sources, source.id],
        files=[file for file in report.brief.files if file.digest != source.digest],
        links=[link for link in report.brief.links if link != source.url],
    )

    def without_it(sentence: Sentence) -> list[Sentence]:
        others = [p.id for p in report.cited_by(sentence) if p.source.id != source.id]
        if len(others) == len(sentence.passages):
            return [sentence]
        # What its other sources alone bear out is for the critic to say.
        return [_in_doubt(sentence).but(passages=others)] * bool(others)

    for section in report.body:
        changed = section.with_sentences(without_it)
        if changed != section:
            changed = _without_orphans(changed)
            revision.replace(section, changed)
            if any(sentence.verdict == "unchecked" for sentence in changed.sentences):
                revision.assign(changed, "recheck", changed.words, "")
    revision.renew += [
        sentence.id
        for part in revision.frame
        for sentence in part.sentences
        if any(passage.source.id == source.id for passage in report.cited_by(sentence))
    ]


def title_remarks(old: Report, new: Report) -> list[str]:
    """Say if the title speaks of what went with a source. It may be the user's, so it stays."""
    if new.title != old.title or set(new.brief.dropped_sources) <= set(old.brief.dropped_sources):
        return []
    gone = _mentioned(old) - _mentioned(new)
    words = [word for word in re.findall(r"\w+", new.title) if gone & subject(word)]
    if not words or new.kind != "research":
        return []
    listed = ", ".join(f"“{word}”" for word in dict.fromkeys(words))
    return [
        f"The title still says {listed}, but the text no longer does. "
        'Say "change the title to …" for another.'
    ]


async def use_files(revision: Revision, edit: Edit) -> None:
    turn, brief = revision.turn, revision.report.brief
    links = wording.links(turn.request.text)
    files = turn.new_files or tuple(f for f in turn.files if f not in brief.files and not links)
    if not files and not links:
        raise Unclear("Which file or link should I work in? Attach it here, or paste its address.")
    material = await read_material(turn, files, links)
    revision.remarks += material.notes
    if not material.documents:
        return
    wanted = {document[0].source.id for document in material.documents if document}
    revision.rebrief(
        files=[*dict.fromkeys([*brief.files, *material.files])],
        links=[*dict.fromkeys([*brief.links, *links])],
        dropped_sources=[key for key in brief.dropped_sources if key not in wanted],
    )
    passages = await asyncio.to_thread(material.cover, NEW_MATERIAL_WORDS)
    await evidence.hold(
        turn.db, turn.request.thread, revision.report.draft, [*passages, *material.linked]
    )

    named = [section for section in revision.named(edit) if section.role == "body"]
    words = {term for passage in passages for term in terms(passage.text)}
    body = sorted(revision.report.body, key=lambda section: -_share_in(section, words))
    related = [section for section in body if _share_in(section, words) >= RELATED_SHARE]
    sections = (named if "all" not in edit.sections else []) or related[:MOST_SECTIONS]
    if not sections and passages:
        sections = [revision.new_section(heading(passages[0].source.title))]
        revision.insert(sections[0], 0)
    instruction = f"{WORK_IN} The user wrote: {turn.request.text}"
    for section, hand in zip(sections, deal(passages, [*map(topic_of, sections)]), strict=True):
        if hand:
            more = min(WORDS_PER_PASSAGE * (len(hand) + 1), 300)
            task: Task = "extend" if section.blocks else "write"
            revision.assign(section, task, more, instruction, given=[p.id for p in hand])


def _mentioned(report: Report) -> set[str]:
    texts = [*(s.text for s in report.sentences), *(s.title for s in report.sources.values())]
    return ideas(" ".join(texts))


def _source_meant(revision: Revision, edit: Edit) -> Source:
    sources = revision.original.sources
    if edit.number in sources:
        return sources[edit.number]
    name = edit.text.strip().casefold()
    named = [
        s for s in sources.values() if name and name in f"{s.title} {s.url} {s.file}".casefold()
    ]
    if len(named) != 1:
        raise Unclear('Which source should I drop? Say "sources" to see their numbers.')
    return named[0]


def _without_orphans(section: Section) -> Section:
    """A judgement goes with the last of its grounds, and is checked again if it loses any."""
    present = {sentence.id for sentence in section.sentences}

    def settle(sentence: Sentence) -> list[Sentence]:
        if present >= set(sentence.rests_on):
            return [sentence]
        return [_in_doubt(sentence)] * bool(present & set(sentence.rests_on))

    return section.with_sentences(settle)


def _in_doubt(sentence: Sentence) -> Sentence:
    """Under a new id, so that what rests on it is refreshed too."""
    meant_as = "inferred" if sentence.verdict == "inferred" else sentence.meant_as
    return sentence.but(id=f"{sentence.id}r", verdict="unchecked", meant_as=meant_as)


def _share_in(section: Section, words: set[str]) -> float:
    topic = set(terms(topic_of(section)))
    return len(topic & words) / max(len(topic), 1)
