"""What the bot says in chat about a report, a change to it, or an answer."""

import re

from agent.report.changes import Change, changes, describe
from agent.report.markdown import Markdown, bullets, paragraphs
from agent.report.model import Report, Section, Sentence
from agent.report.stories import masthead
from agent.report.tally import caveats, tally
from agent.text import clip, counted, escape
from agent.usage import Usage

# Discord takes 2,000 characters a message and splits at paragraphs; a report gets three.
MAX_CHARS = 4300
MAX_CHANGED_TEXT_CHARS = 2600
MAX_OPENING_CHARS = 600


def introduce(report: Report, usage: Usage, remarks: list[str]) -> str:
    """A new report: whole if it is short, or else its answer, key facts and outline."""
    linked, plain = Markdown(report, linked=True, typeset=False), Markdown(report, typeset=False)
    ending = paragraphs(
        bullets(escape(note) for note in [*caveats(report), *remarks]),
        f"*{tally(report)} · {counted(len(report.sources), 'source')} · {cost(usage)}*",
    )
    title = paragraphs(f"## {escape(report.title)}", report.subtitle and escape(report.subtitle))
    hint = "Reply `show 1` or `show all` to read on, ask a question, or say what to change."
    candidates = [
        paragraphs(title, read_out(linked, report.sections), ending),
        paragraphs(title, read_out(plain, report.sections), ending),
        paragraphs(title, _gist(linked, with_sources=True), ending, hint),
        paragraphs(title, _gist(plain, with_sources=True), ending, hint),
        paragraphs(title, _gist(plain, with_sources=False), ending, hint),
    ]
    return next((text for text in candidates if len(text) <= MAX_CHARS), candidates[-1])


def read_out(markdown: Markdown, sections: tuple[Section, ...] | list[Section]) -> str:
    """Sections in full, with the sources that they cite."""
    texts = [
        markdown.blocks(section)
        if section.role == "summary"
        else paragraphs(f"### {markdown.heading(section)}", markdown.blocks(section))
        for section in sections
    ]
    return paragraphs(*texts, references(markdown, [s for x in sections for s in x.sentences]))


def references(markdown: Markdown, sentences: list[Sentence]) -> str:
    sources = markdown.sources(sentences)
    sums = dict.fromkeys(line for sentence in sentences for line in sentence.arithmetic)
    calculated = f"{markdown.label('calculations')}: {'; '.join(sums)}" if sums else ""
    return paragraphs(
        sources and f"**{markdown.label('sources')}**",
        sources,
        *(f"*{escape(line)}*" for line in (calculated, markdown.legend(sentences)) if line),
    )


def announce_change(old: Report, new: Report, usage: Usage, remarks: list[str]) -> str:
    """What changed, with the new text where it is short enough to read in passing."""
    markdown = Markdown(new, linked=True, typeset=False)
    text = paragraphs(*(_changed_text(change, old, markdown) for change in changes(old, new)))
    if len(text) > MAX_CHANGED_TEXT_CHARS:
        text = "Reply `diff` to see every changed sentence, or `show all` to read it."
    legend = markdown.legend([s for s in new.sentences if markdown.sentence(s) in text])
    news = [note for note in caveats(new) if note not in caveats(old)]
    # However long the text, a picture never arrives without its credit or its label.
    pictures = [b for b in new.blocks() if b.kind == "picture" and b not in old.blocks()]
    return paragraphs(
        f"**Version {new.version}**",
        bullets(describe(old, new)),
        text,
        legend and f"*{escape(legend)}*",
        *(credit for picture in pictures if (credit := markdown.block(picture)) not in text),
        bullets(escape(note) for note in [*remarks, *news]),
        f"*{tally(new)} · {cost(usage)}*",
    )


def _changed_text(change: Change, old: Report, markdown: Markdown) -> str:
    """A rewritten section whole, or else the sentences that came or went, but none that moved."""
    section = change.new
    if section is None or section.fixed:
        return ""
    before, after = ({s.id for s in report.sentences} for report in (old, markdown.report))
    added = {sentence.id for sentence in change.added} - before
    gone = [sentence for sentence in change.gone if sentence.id not in after]
    if section.role == "body" and len(gone) > 1:
        text = markdown.blocks(section)
    elif added:
        text = markdown.blocks(section.without({s.id for s in section.sentences} - added))
    else:
        text = paragraphs(*(f"~~{escape(sentence.text)}~~" for sentence in gone))
    return text and f"### {markdown.heading(section)}\n\n{text}"


def opening(report: Report) -> str:
    """For the message that the thread hangs from."""
    if report.kind == "news":
        return masthead(report)
    summary = report.part("summary")
    answer = (
        " ".join(s.text for s in summary.sentences if s.verdict != "unchecked") if summary else ""
    )
    return paragraphs(
        f"**{escape(report.title)}** · version {report.version} · {counted(report.words, 'word')}",
        escape(clip(answer, MAX_OPENING_CHARS)),
    )


def cost(usage: Usage) -> str:
    minutes, seconds = divmod(max(round(usage.seconds), 1), 60)
    parts = [
        f"{minutes} min {seconds} s" if minutes else f"{seconds} s",
        counted(usage.tokens, "token") if usage.calls else "no model used",
        counted(usage.searches, "search", "searches") if usage.searches else "",
        f"${usage.usd:.{2 if usage.usd >= 0.1 else 4}f}" if usage.usd else "",
    ]
    return " · ".join(filter(None, parts))


def tells_cost(message: str) -> bool:
    """Whether it ends as an edit or an answer does, in a line with the `cost`."""
    return bool(re.search(r" · (?:\d+ min )?\d+ s · .*\*\s*\Z", message))


def _gist(markdown: Markdown, *, with_sources: bool) -> str:
    report = markdown.report
    summary, key_facts = report.part("summary"), report.part("key_facts")
    shown = [s for part in (summary, key_facts) if part for s in part.sentences]

    def headed(part: Section | None) -> str:
        return f"**{escape(part.heading)}**\n\n{markdown.blocks(part)}" if part else ""

    return paragraphs(
        markdown.blocks(summary) if summary else "",
        headed(key_facts),
        f"**{markdown.label('contents')}**",
        "\n".join(markdown.heading(section) for section in report.numbered),
        headed(report.part("open_questions")),
        references(markdown, shown) if with_sources else "",
    )
