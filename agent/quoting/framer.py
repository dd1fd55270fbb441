"""A summary and key facts made of the body's own best sentences.

It is also what a report gets when a model wrote the body but could not write these.
"""

from collections.abc import Sequence

from more_itertools import interleave_longest, map_reduce

from agent import wording
from agent.assignments import Frame
from agent.budgets import shape_for
from agent.links import without_links
from agent.quoting.chapters import sums_up
from agent.quoting.subject import asks_for_summary, is_about_the_whole, subject
from agent.report.frame import FRAME_ROLES, frame_section, plain_title
from agent.report.model import Report, Section, Sentence
from agent.report.naming import likeliest_sentence
from agent.text import stands_alone
from agent.turn import Turn

LEAST_SENTENCES_TO_SUM_UP = 8  # A shorter body is its own summary.
LEAST_SUMMARY_SENTENCES, MOST_SUMMARY_SENTENCES = 2, 3


async def frame(turn: Turn, report: Report) -> Frame:
    language = report.brief.language
    best = list(interleave_longest(*map(_best_first, report.body)))
    if len(best) < LEAST_SENTENCES_TO_SUM_UP:
        return Frame(title=_title(report), sections=())
    count = min(max(len(report.body), LEAST_SUMMARY_SENTENCES), MOST_SUMMARY_SENTENCES)
    summary = list(interleave_longest(*map(_best_first, _leading(report))))[:count]
    longest_first = sorted(report.body, key=lambda section: -section.words)
    rest = [s for s in interleave_longest(*map(_best_first, longest_first)) if s not in summary]
    key_facts = rest[: min(shape_for(report.brief.words).key_facts, len(best) // 5)]
    key_facts.sort(key=best.index)
    sections = (
        frame_section("summary", [*map(_copy, summary)], language),
        frame_section("key_facts", [*map(_copy, key_facts)], language),
    )
    return Frame(title=_title(report), sections=sections)


async def refresh(turn: Turn, report: Report, stale: Sequence[str]) -> Frame:
    """Put the most alike sentence of the body in the place of each stale one."""
    parts = [section for section in report.sections if section.role in FRAME_ROLES]
    used = {key for part in parts for sentence in part.sentences for key in sentence.rests_on}
    spare = [s for section in report.body for s in _best_first(section) if s.id not in used]

    def renew(old: Sentence) -> list[Sentence]:
        if old.id not in stale:
            return [old]
        if not (new := likeliest_sentence(spare, old.text)):
            return []
        spare.remove(new)
        return [_copy(new)]

    sections = [
        part.without(stale) if part.role == "conclusion" else part.with_sentences(renew)
        for part in parts
    ]
    return Frame(title=report.title, sections=tuple(sections))


def _title(report: Report) -> str:
    """The request without its instructions. One that only points at a link takes its title."""
    topic = wording.topic(report.brief.request)
    if report.brief.links and not report.brief.files and not subject(topic):
        names = dict.fromkeys(without_links(source.title) for source in report.sources.values())
        topic = ": ".join(filter(None, [topic.rstrip(":."), ", ".join(names)]))
    if report.brief.files and asks_for_summary(topic) and not subject(topic):
        topic = "Summary"
    files = () if topic.endswith("?") and subject(topic) else report.brief.files
    return plain_title(report.brief.but(request=topic or report.brief.request, files=files))


def _leading(report: Report) -> Sequence[Section]:
    """The sections for the answer up front: of files summed up, each one's own summary or start."""
    brief = report.brief
    if not (brief.files or brief.links) or not is_about_the_whole(wording.topic(brief.request)):
        return report.body
    cited = [section for section in report.body if section.passages]
    by_source = map_reduce(cited, lambda section: report.passages[section.passages[0]].source.id)
    return [max(own, key=lambda section: sums_up(section.heading)) for own in by_source.values()]


def _best_first(section: Section) -> list[Sentence]:
    prose = [s for b in section.blocks if b.kind in ("paragraph", "list") for s in b.sentences]
    facts = [s for s in prose if s.passages and s.verdict != "inferred" and stands_alone(s.text)]
    order = {key: n for n, key in enumerate(section.key_facts)}
    return sorted(facts, key=lambda sentence: order.get(sentence.id, len(order)))


def _copy(sentence: Sentence) -> Sentence:
    return sentence.but(id=f"f{sentence.id}", rests_on=(sentence.id,))
