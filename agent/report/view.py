"""A report in the JSON shape that scripts rely on. Add keys freely; never rename one."""

from typing import Any

from agent.report.markdown import render
from agent.report.model import Report, Role, Section, Table

SENTENCE_KEYS = {"id", "verdict", "passages", "rests_on", "arithmetic"}


def as_json(report: Report) -> dict[str, Any]:
    def part(role: Role) -> dict[str, Any] | None:
        section = report.part(role)
        return _section(section) if section else None

    return {
        "version": report.version,
        "title": report.title,
        "language": report.brief.language,
        "markdown": render(report),
        "summary": part("summary"),
        "key_facts": part("key_facts"),
        "sections": [_section(section) for section in report.numbered],
        "open_questions": part("open_questions"),
        "passages": {
            key: {"source": passage.source.id, "page": passage.page, "text": passage.text}
            for key, passage in report.passages.items()
        },
        "sources": {
            source.id: {"number": n, "title": source.title, "url": source.url, "file": source.file}
            for n, source in report.sources.items()
        },
        "notes": list(report.notes),
        "removed": [removal.plain() for removal in report.removed],
    }


def _section(section: Section) -> dict[str, Any]:
    sentences = [
        {**sentence.model_dump(mode="json", include=SENTENCE_KEYS), "text": text}
        for block in section.blocks
        for sentence in block.sentences
        for text in (sentence.cells if isinstance(block, Table) else [sentence.text])
        if text
    ]
    return {"id": section.id, "heading": section.heading, "sentences": sentences}
