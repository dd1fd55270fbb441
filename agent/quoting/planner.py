"""Planning and grading by the request's own words."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from agent import wording
from agent.assignments import Assignment, Grade, Plan
from agent.author import Outline
from agent.budgets import shape_for
from agent.documents import Passage
from agent.quoting.parts import MAX_HEADING_CHARS
from agent.quoting.subject import (
    files_meant,
    focus,
    ideas,
    is_about_the_whole,
    lookup,
    points,
    subject,
    sums_up_files,
    without_task,
)
from agent.report.model import Brief, Section
from agent.text import clip
from agent.turn import Turn

MAX_QUERY_CHARS = 300
ON_TOPIC_SHARE = 0.5  # Of the request's terms, which a source must have between its passages.
MOST_TOPIC_TERMS = 8
LEAST_SHARE_OF_BEST = 0.4

_PAPERS = re.compile(
    r"\b(?:(?:papers|studies|preprints)(?= (?:on|about|say|show|find)\b)|peer.reviewed)", re.I
)
_ASKS = re.compile(r"[?？؟]")
_NEXT_QUESTION = re.compile(
    r"(?<=[?？])\s*(?=\S)|;\s*|(?:,\s*(?:and\s+)?|\s+and\s+)(?=(?:how|what|why|when|where|which|who)\b)",
    re.I,
)


async def outline(
    turn: Turn, brief: Brief, overviews: Sequence[str], earlier: Sequence[str]
) -> Outline:
    """One section for each question in the request, or for each point that it lists."""
    said = "; ".join([brief.request, *brief.wishes])
    topic = wording.topic(said) or brief.request
    questions = [part.strip() for part in _NEXT_QUESTION.split(topic) if subject(part)]
    questions = (points(topic) if overviews else []) or questions
    whole = bool(overviews) and is_about_the_whole(wording.topic(brief.request))
    if whole or not 1 < len(questions) <= shape_for(brief.words).most_sections:
        questions = [topic]
    speaks_of_files = whole or sums_up_files(topic) or wording.speaks_of_files(topic)
    about_files = overviews and (speaks_of_files or brief.links)
    assignments = [
        Assignment(
            section=Section(id="", heading=_heading(question), scope=question),
            words=0,
            lookups=(lookup(focus(question) or question if about_files else question),),
            web="never" if about_files else "fallback" if overviews else "first",
            kind="papers" if _PAPERS.search(topic) else "web",
            # A later question may say only "they", so it is searched together with the first.
            queries=(_query(" ".join(dict.fromkeys([question, questions[0]]))),),
        )
        for question in questions
    ]
    brief = brief.but(recent_days=wording.recent_days(said))
    return Outline(brief=brief, assignments=tuple(assignments), whole_documents=whole)


async def grade(
    turn: Turn, plan: Plan, assignment: Assignment, candidates: Sequence[Passage]
) -> Grade:
    """Keep the passages with most of the question's words, from sources that are on the topic."""
    question, files = " ".join(assignment.lookups), plan.brief.files
    wanted = subject(question, files)
    not_meant = {file.digest for file in files} - {f.digest for f in files_meant(question, files)}
    topic = wanted | subject("" if assignment.web == "never" else " ".join(assignment.queries))
    found = [ideas(passage.text) for passage in candidates]
    by_source: defaultdict[str, set[str]] = defaultdict(set)
    for passage, words in zip(candidates, found, strict=True):
        source = passage.source
        by_source[source.id] |= words | ideas(f"{source.title} {source.file or ''}")
    needed = ON_TOPIC_SHARE * min(len(topic), MOST_TOPIC_TERMS)
    # A word that every candidate has names the subject, and tells no question from another.
    spread = Counter(term for words in found for term in words & wanted)
    worth = [
        sum(math.log((len(found) + 1) / (spread[term] + 0.5)) for term in words & wanted)
        * (len(by_source[passage.source.id] & topic) >= needed)
        * (passage.source.digest not in not_meant)
        for passage, words in zip(candidates, found, strict=True)
    ]
    is_narrow = (
        len(plan.outline) > 1 or assignment.task != "write" or _ASKS.search(plan.brief.request)
    )
    least = LEAST_SHARE_OF_BEST * max(worth, default=0) if is_narrow else 0
    relevant = tuple(at for at, each in enumerate(worth) if each > least)
    return Grade(relevant=relevant, enough=bool(relevant))


def _query(question: str) -> str:
    """Catalogues of papers want every word to match, and no paper says "what do studies say"."""
    if _PAPERS.search(question):
        words = without_task(_PAPERS.sub("", question)).split()
        question = " ".join(filter(ideas, words)) or question
    return clip(question, MAX_QUERY_CHARS)


def _heading(question: str) -> str:
    heading = clip(question[:1].upper() + question[1:], MAX_HEADING_CHARS).rstrip(".,")
    asks = re.match(
        r"(?:how|what|why|when|where|which|who)\b.* (?:is|are|was|were|do|does|did|can)\b",
        heading,
        re.I,
    )
    return f"{heading}?" if asks and heading[-1].isalnum() else heading
