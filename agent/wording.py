"""What code can read from a request's own words, with a model or without.

These also bound what a model may decide: it cannot, say, send a file's content to a search
service unless the request mentions the web.
"""

import re
from typing import Literal

from agent.report.model import Depth

WORDS_PER_PAGE = 450
_SMALL_NUMBERS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "ten": 10}
_AMOUNT = r"(?<![\d.,])(\d{1,2}[,. \u202f]\d{3}|\d{2,5}|\d(?:\.\d)?k)"
_WORDS = re.compile(
    rf"{_AMOUNT}[ -]?(?:words?\b|wörter|worte|mots|palabras|palavras|parole|woorden|ord\b|słów"
    r"|kelime|kata\b|từ|слов|слів|كلمة|מילים|शब्द|단어|คำ|語|词|(字|文字))",
    re.I,
)
_PAGES = re.compile(
    rf"\b(?:(?:in|to|about|at most) (\d\d?|{'|'.join(_SMALL_NUMBERS)}) pages?\b"
    rf"|(\d\d?|{'|'.join(_SMALL_NUMBERS)})-page(?:r\b| (?:report|brief|summary|overview|memo)))",
    re.I,
)
_SENTENCES = re.compile(rf"\b(?:to|in) (\d\d?|{'|'.join(_SMALL_NUMBERS)}) sentences?\b", re.I)
_LINK = re.compile(r"https?://[^\s<>\"“”，。]+")
_DOMAIN = r"((?:[a-z0-9-]+\.)+[a-z]{2,})"
_KNOWN_SITES = ("wikipedia", "arxiv", "reddit", "quora", "youtube")
_ONLY_SITE = re.compile(rf"(?:(?<![-\w])site:|\bonly (?:use |from |on |search )*){_DOMAIN}", re.I)
_NOT_SITE = re.compile(
    rf"(?:-site:|\b(?:not from|exclude|excluding|avoid|don'?t use|do not use) ){_DOMAIN}", re.I
)
_WEB = re.compile(
    r"\b(?:web\w*|online|internet\w*|en ligne|en línea|netz)\b"
    r"|интернет|в сети|الإنترنت|الويب|ネット|ウェブ|网[上络页]|联网|인터넷|웹",
    re.I,
)
_NO_WEB = re.compile(
    r"\b(?:no|without (?:using|searching)|without(?= the web)"
    r"|(?:do not|don'?t|never) (?:use|search|check|go)"
    r"|stay off|turn off) (?:the |any )?(?:web|internet|online)"
    r"(?= search| source| research|\s*$|[,.;:!)]| and\b| for\b)|--no-web|\bweb off\b",
    re.I,
)
_FILE_NOUN = r"(?:pdf|file|document|doc|paper|contract|spreadsheet|deck|slide|filing|10-?k)s?"
_FILES = re.compile(
    rf"\b(?:attached|uploaded|enclosed) (?:\w+ )?(?:{_FILE_NOUN}|reports?)\b"
    rf"|\b(?:this|these|my)(?: two| three)? {_FILE_NOUN}\b|\bthe (?:pdfs?|attachments?|attached)\b"
    r"(?! (?:format|standard|spec|theory|style))"
    r"|\bthese(?: two| three)?(?: annual| quarterly)? reports\b"
    rf"|\b{_FILE_NOUN} (?:above|attached|I (?:\w+ed|sent))"
    r"|^\W*(?:summari[sz]e|explain|review|compare) (?:this|these|it|them)\W*$"
    r"|\b(?:im anhang|angehängt\w*|beigefügt\w*|ci-joints?|pièces? jointes?|adjunt[oa]s?|em anexo"
    r"|in allegato)\b|во вложении|прикрепл[её]нн|المرفق|添付|この(?:PDF|資料|文書)|附件|这份|첨부",
    re.I,
)
_DEPTH = re.compile(
    r"\b(quick|deep)(?: depth| research| report| dive| overview)\b(?! (?:is|agents?|tools?))"
    r"|^(quick|deep)[:,]|\bdepth[:= ]+(quick|deep)\b",
    re.I,
)
_DRAFT_EDIT = re.compile(
    r"(?:please )?(?:(?:shorten|expand|remove|delete|move|merge|rewrite|rename|split) "
    r"(?:sections? \d+|the (?:\w+ section|summary|conclusion))\b.{0,60}"
    r"|make it (?:shorter|longer)\W*)",
    re.I,
)
_PLAN_FIRST = re.compile(
    r"\b(?:plan|outline) first\b|\bshow me (?:the|your) (?:plan|outline)\b", re.I
)
_DAYS = {"day": 1, "week": 7, "month": 31, "year": 365}
_RECENT = re.compile(
    rf"\b(?:from|published (?:in|within)) the (?:last|past) (\d{{1,3}}|{'|'.join(_SMALL_NUMBERS)})?"
    rf" ?({'|'.join(_DAYS)})s?\b|\brecent (?:sources|material|articles|results)\b",
    re.I,
)
# A wish about the report itself, with the words that lead into it.
_INSTRUCTION = re.compile(
    r"(?:\b(?:and|but|in|with|use|using|only|about|around|under|at most|please) )*(?:"
    + "|".join(
        f"(?:{wish.pattern})"
        for wish in (_WORDS, _PAGES, _NOT_SITE, _ONLY_SITE, _NO_WEB, _RECENT, _PLAN_FIRST)
    )
    + r")(?: (?:search(?:es)?|sources?|research|only|please|or (?:less|fewer))\b)*"
    r"(?=\s*(?:[,.;:!?)]|$|and\b))",
    re.I,
)


def split_command(text: str) -> tuple[Literal["research", "news"] | None, str]:
    """`/research` or `/news` and what follows it, where no platform has taken them apart."""
    if not (found := re.match(r"\s*/(?:(news)|research)(?:\s+|$)", text, re.I)):
        return None, text
    return "news" if found[1] else "research", text[found.end() :]


def words_asked(text: str) -> int | None:
    if found := _WORDS.search(text):
        amount = found[1].lower()
        count = float(amount[:-1]) * 1000 if "k" in amount else int(re.sub(r"\D", "", amount))
        return round(count / 2 if found[2] else count)  # Two characters count as a word.
    if found := _PAGES.search(text):
        pages = (found[1] or found[2]).lower()
        return (_SMALL_NUMBERS.get(pages) or int(pages)) * WORDS_PER_PAGE
    return None


def sentences_asked(text: str) -> int | None:
    found = _SENTENCES.search(text)
    return (_SMALL_NUMBERS.get(found[1].lower()) or int(found[1])) if found else None


def depth_asked(text: str) -> Depth | None:
    found = _DEPTH.search(text)
    if not found:
        return None
    return "quick" if "quick" in found.group().lower() else "deep"


def links(text: str) -> list[str]:
    found = []
    for link in _LINK.findall(text):
        link = link.rstrip(".,;:!?'")
        while link.endswith(")") and link.count(")") > link.count("("):
            link = link[:-1].rstrip(".,;:!?'")
        found.append(link)
    return list(dict.fromkeys(found))


def without_addresses(text: str) -> str:
    """The text without its links and `site:` terms, which are no part of a topic."""
    return " ".join(re.sub(r"-?\bsite:\S+", "", _LINK.sub("", text)).split())


def topic(text: str) -> str:
    """The text without addresses and wishes such as "no web" or "in 300 words"."""
    plain = without_addresses(text)
    rest = re.sub(r"\s*\(?\0(?:[\s,;]*\0)*\)?", "\0", _INSTRUCTION.sub("\0", plain))
    if "\0" not in rest:
        return plain
    rest = re.sub(r"^\0\W*|[,;:]\0|(?<=[.?!])\0[.!]?|\0", "", rest)
    return rest.strip(" ,;:") or plain


def recent_days(text: str) -> int | None:
    """How old sources may be, as in "from the last two weeks"."""
    if not (found := _RECENT.search(text)):
        return None
    count = (found[1] or "1").lower()
    return (_SMALL_NUMBERS.get(count) or int(count)) * _DAYS[(found[2] or "year").lower()]


def only_sites(text: str) -> list[str]:
    return [site.lower() for site in _ONLY_SITE.findall(text)]


def excluded_sites(text: str) -> list[str]:
    return [site.lower() for site in _NOT_SITE.findall(text)]


def names_site(text: str, site: str) -> bool:
    """Whether the text names a site, by its domain or, for the best known, by its name."""
    text, name = text.lower(), site.partition(".")[0]
    return bool(re.fullmatch(_DOMAIN, site)) and (name if name in _KNOWN_SITES else site) in text


def may_set_limits(text: str) -> bool:
    """Whether the text speaks of the web or of any site, in whatever language."""
    return bool(re.search("|".join([_DOMAIN, *_KNOWN_SITES]), text, re.I)) or mentions_web(text)


def mentions_web(text: str) -> bool:
    return bool(_WEB.search(text))


def forbids_web(text: str) -> bool:
    return bool(_NO_WEB.search(text))


def asks_for_web(text: str) -> bool:
    asked = re.search(r"\b(?:search|use|check|turn on) the (?:web|internet)\b", text, re.I)
    return bool(asked) and not forbids_web(text)


def speaks_of_files(text: str) -> bool:
    return bool(_FILES.search(text))


def edits_a_draft(text: str) -> bool:
    return bool(_DRAFT_EDIT.fullmatch(text.strip()))


def wants_plan_first(text: str) -> bool:
    return bool(_PLAN_FIRST.search(text))
