"""Reading a message by rule: the plain English ways of asking for what needs no model."""

import re
from collections.abc import Callable, Sequence

from agent import wording
from agent.errors import FootnoteError
from agent.evidence.words import terms
from agent.quoting.subject import lookup
from agent.report.figure_names import FIGURE_WORDS, PICTURE_WORDS, PLACE_WORDS
from agent.report.model import Report
from agent.report.naming import sections_by_name
from agent.routes import Edit, Exchange, Operation, Route
from agent.turn import Turn

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_FILLER = r"\b(?:the|sections?|parts?|chapter|one|on|about|called|number)\b|[#\"“”']"
_SIZE = r"(?:about |around )?[\w,]+ (?:words?|sentences?|pages?)"
_AMOUNT = rf"(?: down| up)?(?: to {_SIZE}| a bit)?"
_WHOLE = re.compile(
    r"(?:it|this|everything|all|(?:the )?(?:whole |entire )?(?:report|thing|draft))?"
)
_SHORTER = (
    r"shorter|more concise|kürzer|plus court|más corto|короче"
    r"|(?:もっと)?短く\w*|(?:再|更)?短一?[点些]"
)
_LONGER = (
    r"longer|more detail(?:ed)?|länger|plus long|más largo|подробнее"
    r"|(?:もっと)?(?:長|詳し)く\w*|(?:再|更)?[长長]一?[点些]"
)
_REMOVE = r"remove|delete|drop|get rid of|take out"
_TOO = r"(?:is |['’]s )?(?:way |far |much |a bit |still )?too"
_ASKS_A_FAVOUR = re.compile(r"(?:please )?(?:can|could|would|will) you\b", re.I)
_TELL_ME = re.compile(
    r"(?:please |(?:can|could|would|will) you )*(?:tell me(?: more)?(?: about)?|explain) (.+)", re.I
)
_QUOTED = r"[\"“]((?:[^\"“”]|“[^”]*”)+)[\"”]"
_TITLE = rf"(?:{_QUOTED}|([^\"“”]+))"
# A quotation that is never closed runs to the end.
_IN_QUOTES = re.compile(r"[\"“„«][^\"“”»]*[\"“”»]?|(?<!\w)['‘].*?['’](?!\w)")
_NEXT_WISH = re.compile(
    r"\s*(?:[,;.]\s*(?:and |then )*|\b(?:and|then) )"
    r"(?=(?:shorten|expand|remove|delete|drop|move|merge|rename|retitle|make|cut|add)\b)",
    re.I,
)


class NeedsModel(FootnoteError):
    def __init__(self) -> None:
        super().__init__(
            "That needs a language model, so the draft is unchanged. Without one I follow plain "
            'requests: a question, "add a section on costs", or shorten, expand, remove, move, '
            'merge or rename, as in "shorten section 2". For the rest, start Footnote with '
            "OPENAI_API_KEY, GOOGLE_API_KEY, GROQ_API_KEY, ANTHROPIC_API_KEY or OLLAMA_HOST set."
        )


async def route(turn: Turn, report: Report, talk: Sequence[Exchange]) -> Route:
    message = turn.request.text.strip()
    if edits := _edits(message, report, exact=False):
        return Route(action="edit", edits=edits)
    if re.match(
        r"(?:now |please )?(?:research|new (?:report|topic)|write a report)\b", message, re.I
    ):
        return Route(action="research")
    if asked := _TELL_ME.fullmatch(message):
        return Route(action="answer", text=lookup(asked[1]))
    if _ASKS_A_FAVOUR.match(message):
        raise NeedsModel
    if re.search(r"[?？؟]\s*$|^(?:what|why|how|when|where|which|who)\b", message, re.I):
        return Route(action="answer", text=lookup(message))
    if turn.new_files or wording.links(message):
        return Route(action="edit", edits=(Edit(op="use_files"),))
    raise NeedsModel


def read_exactly(message: str, report: Report) -> Route | None:
    """The message's meaning, if every part of it names its section beyond doubt."""
    if message.rstrip().endswith("?") and not _ASKS_A_FAVOUR.match(message):
        return None
    edits = _edits(message, report, exact=True)
    return Route(action="edit", edits=edits) if edits else None


def _edits(message: str, report: Report, *, exact: bool) -> tuple[Edit, ...]:
    def find(name: str) -> str | None:
        return _section_named(name, report, exact=exact)

    edits = []
    for wish in _wishes(re.sub(r"^no, ", "", message, flags=re.I)):
        wish = re.sub(
            r"^(?:please |(?:can|could) you )+|,? please$",
            "",
            wish.strip(" .!?。"),
            flags=re.I,
        )
        if not (edit := _edit(wish, find, exact=exact)):
            return ()
        edits.append(edit)
    return tuple(edits)


def _wishes(message: str) -> list[str]:
    """Words in quotation marks are text to be used, and never a further wish."""
    masked = _IN_QUOTES.sub(lambda quoted: "_" * len(quoted[0]), message)
    cuts = [0, *(at for gap in _NEXT_WISH.finditer(masked) for at in gap.span()), len(message)]
    return [message[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def _edit(wish: str, find: Callable[[str], str | None], *, exact: bool) -> Edit | None:
    def match(pattern: str) -> re.Match[str] | None:
        return re.fullmatch(pattern, wish, re.I)

    def on(op: Operation, *names: str, number: int = 0, text: str = "") -> Edit | None:
        sections = [found for name in names if (found := find(name))]
        is_clear = len(sections) == len(names) and (
            op in ("shorten", "expand", "remove_figure") or "all" not in sections
        )
        return Edit(op=op, sections=tuple(sections), number=number, text=text) if is_clear else None

    words = wording.words_asked(wish) or 0
    if match(r"work (?:it|them|this|the \w+) in(?:to the report)?|(?:use|add) (?:it|th\w+ files?)"):
        return None if exact and "work" not in wish.lower() else Edit(op="use_files")
    if match(r"check (?:it )?again|recheck"):
        return Edit(op="recheck")
    if found := match(rf"(?:{_REMOVE}) source \[?(\d+)\]?"):
        return Edit(op="drop_source", number=int(found[1]))
    if found := match(rf"(?:shorten|condense|trim) ?(.*?){_AMOUNT}|cut (.*?)(?: down)? to {_SIZE}"):
        return on("shorten", found[1] or found[2] or "", number=words, text=wish)
    if found := match(rf"(?:make )?(.*?) ?(?:a bit |much )?(?:{_SHORTER})"):
        return on("shorten", found[1], text=wish)
    if found := match(rf"(.*?) ?{_TOO} (?:(long|wordy)|short|brief)"):
        return on("shorten", found[1], text=wish) if found[2] else on("expand", found[1])
    if found := match(
        rf"(?:expand|lengthen|extend) ?(.*?){_AMOUNT}"
        rf"|(?:make )?(.*?) ?(?:a bit |much )?(?:{_LONGER})"
    ):
        return on("expand", found[1] or found[2] or "", number=words)
    if words and match(r"make (?:it|the report) (?:about |around )?[\d,]+ words(?: long)?"):
        return Edit(op="length", number=words)
    if found := match(
        rf"(?:{_REMOVE}) ((?:(?:all|the|that|this) )+(?:(?:{PLACE_WORDS}) )?"
        rf"(?:{FIGURE_WORDS})s?|(?:{FIGURE_WORDS}) \d+)( (?:of|on|about|showing) .+?)?"
        r"(?: (?:from|in) (.+))?"
    ):
        # "The figures" may be numbers, and "the table of contents" is no table.
        is_open = exact and (found[2] or "figure" in found[1].lower())
        places, which = filter(None, [found[3]]), found[1] + (found[2] or "")
        return None if is_open else on("remove_figure", *places, text=which)
    if not exact and (
        found := match(
            rf"(?:add|insert|include) (?:(?:an?|the) (?:{PICTURE_WORDS}|figure) "
            r"(?:of|on|about|showing) (.+?)|(fig(?:ure|\.)? ?\d+))"
            r"(?: from (?:the|my) (?:pdf|file|paper))?(?: (?:to|in) ((?:the )?(?:\w+ )?"
            r"(?:section|part)\b.*))?"
        )
    ):
        return on("add_picture", *filter(None, [found[3]]), text=found[1] or found[2])
    if found := match(rf"(?:{_REMOVE}|cut) (.+)"):
        return on("remove", found[1]) or on("remove", *re.split(r",? and |, ", found[1]))
    if found := match(
        r"(?:move|put) (.+?) (?:to (?:the )?)?(top|start|beginning|first|end|bottom|last)"
    ):
        return on(
            "move", found[1], number=99 if found[2].lower() in ("end", "bottom", "last") else 1
        )
    if found := match(r"(?:move|put) (.+?) (before|above|after|below|to position|to) (.+)"):
        mover, mark = find(found[1]) or "", find(found[3]) or ""
        if mover.isdigit() and mark.isdigit():
            beside = not found[2].lower().startswith("to")
            after = found[2].lower() in ("after", "below")
            place = int(mark) + after - (beside and int(mover) < int(mark))
            return on("move", found[1], number=max(place, 1))
    if found := match(r"(?:merge|combine) (.+?) (?:and|with) (.+)"):
        return on("merge", found[1], found[2])
    if found := match(
        r"(?:(?:change the title|(?:rename|retitle) (?:it|the report)) to|call (?:it|the report)"
        rf"(?= [\"“])) {_TITLE}"
    ):
        return None if exact else Edit(op="retitle", sections=("title",), text=found[1] or found[2])
    if found := match(rf"(?:rename|retitle) (.+?) (?:to|as) {_TITLE}"):
        return None if exact and found[3] else on("retitle", found[1], text=found[2] or found[3])
    if found := match(rf"add (?:this |the sentence )?(?:to (.+?):? )?{_QUOTED}(?: to (.+))?"):
        return on("dictate", found[1] or found[3] or "last", text=found[2])
    if not exact and (found := match(r"add (?:a section|a part|something) (?:on|about) (.+)")):
        return Edit(op="add_section", text=found[1][0].upper() + found[1][1:], new_facts=True)
    return None


def _section_named(name: str, report: Report, *, exact: bool) -> str | None:
    """A section's name for an `Edit`, from its number, its ordinal or words of its heading."""
    name = name.strip().lower()
    if _WHOLE.fullmatch(name):
        # "Shorter" alone may be about the last change, which takes a model to tell.
        return None if exact and name in ("", "it", "this") else "all"
    sections = sections_by_name(report)
    bare = " ".join(re.sub(_FILLER, " ", name).split())
    numbered = re.fullmatch(r"(\d+)(?:st|nd|rd|th)?", bare)
    if numbered or bare in _ORDINALS or bare == "last":
        if exact and re.search(r"\bone\b", name):
            return None
        if bare == "last":
            return str(len(report.body))
        return numbered[1] if numbered else str(_ORDINALS.index(bare) + 1)
    wanted = set(terms(bare))
    headed = [
        key
        for key, section in sections.items()
        if wanted
        and (
            wanted == set(terms(section.heading))
            or bare == section.role.replace("_", " ")
            or (not exact and wanted <= set(terms(section.heading)))
        )
    ]
    return headed[0] if len(headed) == 1 else None
