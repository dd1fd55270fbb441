"""What a request is about, as far as its words tell."""

import re
from collections.abc import Iterable, Sequence

from agent import wording
from agent.documents import StoredFile
from agent.evidence.words import terms
from agent.report.model import Sentence

MOST_MISSED_WORDS = 5

# Words about the task, which say nothing about its subject.
_TASK_TERMS = frozenset(
    terms(
        "summarise summarize summary overview explain describe compare comparison review research "
        "report tell write give show please quick brief briefly main key points findings attached "
        "attachment pdf file document paper above say says words use using based according much "
        "many make"
    )
)
# People ask with one of these words what a source answers with another. The first stands for all.
_KINDRED = (
    "cost price expensive cheap",
    "decision decide",
    "fig figure",
    "noise loud quiet decibel",
    "change increase decrease rise rose fall fell grew growth decline",
)
_KIN = {term: terms(words)[0] for words in _KINDRED for term in terms(words)}
(CHANGE,) = terms("change")
# The stemmer leaves "noisy" and "risky" a letter longer than their nouns. "Party" is no "part".
_ADJECTIVE = re.compile(r"(?<=[a-z]{3}[dfhkpsz])i$")
_THE_FILES = re.compile(
    r"\b(?:this|these|both|my|the (?:attached|uploaded|two|three|(?=pdf|file|document|paper)))"
    r"(?:\s*\b(?!(?:on|in|for|by|with|about|and|regarding|says?|focus\w*)\b)[\w-]+){0,3}",
    re.I,
)
_SUMS_UP = re.compile(r"\W*(?:please |(?:can|could) you )*(?:(summar)|compar|review)", re.I)
_ABOUT_THE_WHOLE = re.compile(
    r"\b(?:tl;?dr|gist|takeaways?|differ(?:ences?(?: between)?)?)\b", re.I
)
_SINGLES_OUT = re.compile(
    r"\b(?:says? (?:about|on)|focus(?:s?ing|ed)? on"
    r"|(?:section|chapter|part)(?: on| about|(?! \d)))\b",
    re.I,
)
_MANNER = re.compile(
    r"\b(?:for (?:(?:an?|my|our) [\w-]+(?: years? old)?|me|us)|in [\d,]+ words)\b", re.I
)


def ideas(text: str) -> set[str]:
    """The text's terms, with one term for all words of a kind."""
    return set(map(_idea, terms(text)))


def subject(text: str, files: Sequence[StoredFile] = ()) -> set[str]:
    """The ideas asked about. A word in every file's name says which document, not which passage."""
    asked = set(map(_idea, set(terms(wording.without_addresses(text))) - _TASK_TERMS))
    names = [_name(file) for file in files_meant(text, files)]
    return (asked - set.intersection(*names) if names else asked) or asked


def files_meant(text: str, files: Sequence[StoredFile]) -> Sequence[StoredFile]:
    """The files that a text mentions, if it gives one by a proper name. Otherwise all."""

    def mentioned(words: Iterable[str]) -> list[StoredFile]:
        said = ideas(" ".join(word for word in words if word[0].isalpha())) - _TASK_TERMS
        return [file for file in files if said & _name(file)]

    is_named = mentioned(word for word in text.split() if word[0].isupper())
    return mentioned(text.split()) if is_named and not compares(text) else files


def without_task(question: str) -> str:
    words = wording.without_addresses(question).split()
    rest = " ".join(word for word in words if not terms(word) or set(terms(word)) - _TASK_TERMS)
    return rest if terms(rest) else question


def lookup(question: str) -> str:
    """The question as it is looked up: without words about the task, with nouns for adjectives."""
    plain = without_task(question)
    stems = sorted(ideas(plain) - set(terms(plain)))
    # The search stems them again, and would take the "s" of "nois" for a plural's.
    return " ".join([plain, *(stem if terms(stem) == [stem] else f"{stem}e" for stem in stems)])


def focus(topic: str) -> str:
    """What a request to sum up or compare some files singles out in them. Often nothing."""
    rest = topic
    for no_subject in (_THE_FILES, _MANNER, _SINGLES_OUT, _ABOUT_THE_WHOLE):
        rest = no_subject.sub("", rest)
    return rest if subject(rest) else ""


def points(topic: str) -> list[str]:
    """The things in a list such as "compare these on rent, deposit and notice"."""
    listed = re.sub(r"^.*?(?::|\b(?:on|regarding|in terms of)\b)", "", topic, count=1)
    is_list = "," in listed or (compares(topic) and " and " in listed)
    if not _SUMS_UP.match(topic) or listed == topic or not is_list:
        return []
    return [each.strip(" .") for each in re.split(r",(?: and)? | and ", listed) if subject(each)]


def is_about_the_whole(topic: str) -> bool:
    """Whether a request that comes with files is about all that is in them."""
    narrows = _THE_FILES.search(topic) or _SINGLES_OUT.search(topic) or points(topic)
    if asks_for_summary(topic) and not narrows:
        return True  # As in "summarise the judgment".
    opening = _SUMS_UP.match(topic)
    points_at_files = opening or wording.speaks_of_files(topic) or _ABOUT_THE_WHOLE.search(topic)
    return not subject(topic) or (bool(points_at_files) and not focus(topic))


def sums_up_files(topic: str) -> bool:
    """Whether it asks to sum up or compare the files, whatever it calls them: "these leases"."""
    return asks_for_summary(topic) or bool(_SUMS_UP.match(topic) and _THE_FILES.search(topic))


def asks_for_summary(topic: str) -> bool:
    return bool((opening := _SUMS_UP.match(topic)) and opening[1])


def compares(topic: str) -> bool:
    return bool(re.search(r"\bcompar(?:e|ison)\b|\bdiffer", topic, re.I))


def unmet(question: str, answer: str) -> list[str]:
    """The question's words that the answer lacks, if they are half of its subject or more."""
    asked = subject(question)
    lacking = asked - ideas(answer)
    words = [word for word in re.findall(r"[\w-]+", question) if ideas(word) & lacking]
    return list(dict.fromkeys(words)) if 2 * len(lacking) >= len(asked) else []


def doubt(question: str, quoted: Sequence[Sentence], files: Sequence[StoredFile]) -> str:
    """Matching words cannot tell an answer from a near miss, so the reader is told of the signs."""
    words = unmet(question, " ".join([*(s.text for s in quoted), *(file.name for file in files)]))
    listed = ", ".join(f"“{word}”" for word in words[:MOST_MISSED_WORDS])
    return listed and f"This may not be the answer: no quotation mentions {listed}."


def _name(file: StoredFile) -> set[str]:
    return ideas(file.name.rpartition(".")[0])


def _idea(term: str) -> str:
    root = _ADJECTIVE.sub("", term) if term.endswith("i") else term
    return _KIN.get(root, root)
