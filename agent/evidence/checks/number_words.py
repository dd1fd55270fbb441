"""Number words by language, spelled out from the Unicode CLDR rules when first needed.

They are read only in a text's own languages, since "once" and "elf" are numbers elsewhere.
"""

import re
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

from agent.evidence.checks.spelling import WORD, fold, visible
from agent.evidence.checks.vocabulary import LOCAL_SCALES, SCALES

MAX_PHRASE_WORDS = 4  # quatre-vingt-dix-neuf

# Han numerals are read character by character. Korean and Thai ones are too like other words.
_NOT_SPELLED = ("zh", "ko", "th")
# These write 250 and 3,000 as one word.
_COMPOUNDING = ("de", "nl", "it")
# Inflections and spellings that the rules leave out.
_ENDINGS = {
    "ar": {"ون": ["ين"], "ة": [""], "ان(?= |$)": ["ين"], "(?<=ا)(?= عشر)": ["ي"], "^ال(?!ف)": [""]},
    "hi": {"व[ाीे]ं?$": ["वां", "वीं", "वें"]},
}
_SCALE_WORDS = [(re.compile(pattern), factor) for factor, pattern in SCALES.items()]
_ARABIC_PREFIX = re.compile(r"^[وفبل]?(?:ال)?(?=[ا-ي]{3})")


class Spelled(NamedTuple):
    value: int
    ordinal: bool


@cache
def lexicon(languages: tuple[str, ...]) -> dict[str, Spelled]:
    """Phrases, their words parted by single spaces, and what they stand for."""
    return {key: value for name in reversed(languages) for key, value in _spell(name).items()}


@cache
def _spell(language: str) -> dict[str, Spelled]:
    if language in _NOT_SPELLED:
        return {}
    from unicode_rbnf.engine import RbnfEngine, RbnfError

    engine = RbnfEngine.for_language(language)
    found: dict[str, Spelled] = {}
    for rules in sorted(engine.rulesets):  # Cardinals come first, and win over like ordinals.
        ordinal = rules.startswith("spellout-ordinal")
        if not (ordinal or rules.startswith("spellout-cardinal") or rules == "spellout-numbering"):
            continue
        values = [*range(1, 32)] if ordinal else [*range(100), *range(100, 1000, 100)]
        if ordinal and language == "en":
            values += range(32, 100)
        if rules == "spellout-numbering" and language in _COMPOUNDING:
            values += [*range(101, 1000), *range(1000, 100_001, 1000)]
        for value in values:
            with suppress(RbnfError):
                text = fold(visible("".join(engine.iter_format_number(value, rules))))
                parts = WORD.findall(text)
                if value < 100 or len(parts) == 1:  # "Two hundred" is a number and a scale.
                    found.setdefault(" ".join(parts), Spelled(value, ordinal))
    for ending, others in _ENDINGS.get(language, {}).items():
        for other in others:
            forms = {re.sub(ending, other, key): value for key, value in found.items()}
            found = forms | found
    return found


def without_prefix(word: str) -> str:
    """Arabic joins "and", "with" and "the" to the next word."""
    return _ARABIC_PREFIX.sub("", word)


@lru_cache(maxsize=16384)
def scale_of(word: str, languages: tuple[str, ...]) -> int | None:
    for language in languages:
        if factor := LOCAL_SCALES.get(language, {}).get(word):
            return factor
    return next((factor for pattern, factor in _SCALE_WORDS if pattern.fullmatch(word)), None)
