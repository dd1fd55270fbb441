"""A report as a file to keep or forward."""

import asyncio
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module

from agent.errors import FootnoteError
from agent.record import Record
from agent.report.model import Picture, Report
from agent.store import files
from agent.store.database import Database

# File systems allow 255 bytes, and the version and the extension need some.
MAX_STEM_BYTES = 150
MAX_STEM_CHARS = 70


@dataclass(frozen=True)
class Format:
    module: str  # Has `render(job: Job) -> bytes`, and is imported when first used.
    media_type: str


FORMATS: Mapping[str, Format] = {
    "md": Format("markdown", "text/markdown; charset=utf-8"),
    "pdf": Format("pdf", "application/pdf"),
    "docx": Format(
        "word", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
    ),
    "html": Format("html", "text/html; charset=utf-8"),
    "bib": Format("bibtex", "application/x-bibtex; charset=utf-8"),
}


class Exported(Record):
    name: str
    data: bytes
    warnings: tuple[str, ...] = ()


@dataclass
class Job:
    """All that a format needs, and where it leaves its warnings."""

    report: Report
    evidence: bool = False
    pictures: dict[str, bytes] = field(default_factory=dict)  # By digest.
    warnings: list[str] = field(default_factory=list)


async def export(db: Database, report: Report, format: str, *, evidence: bool = False) -> Exported:
    """Render a report. `evidence` adds the cited passages, word for word, as an appendix."""
    format = format.lower()
    if format not in FORMATS:
        raise FootnoteError(f"I can't export as {format}. Choose one of: {', '.join(FORMATS)}.")
    job = await prepare(db, report, evidence=evidence)
    data = await asyncio.to_thread(_render, FORMATS[format], job)
    warnings = tuple(dict.fromkeys(job.warnings))
    return Exported(name=file_name(report, format), data=data, warnings=warnings)


async def prepare(db: Database, report: Report, *, evidence: bool = False) -> Job:
    job = Job(report, evidence)
    for block in report.blocks():
        if isinstance(block, Picture):
            try:
                job.pictures[block.image.digest] = await files.load(db, block.image)
            except FootnoteError:
                continue  # The formats that show pictures warn of it.
    return job


def file_name(report: Report, extension: str) -> str:
    """Such as "heat-pumps-in-old-houses-v2.pdf", in the title's own script."""
    title = unicodedata.normalize("NFKC", report.title).lower()
    kept = "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in title)
    whole = "-".join(kept.split())
    stem = whole[:MAX_STEM_CHARS].encode()[:MAX_STEM_BYTES].decode(errors="ignore")
    if stem != whole:
        stem = re.sub(r"-[^-]{0,20}$", "", stem)
    return f"{stem or 'report'}-v{report.version}.{extension}"


def _render(format: Format, job: Job) -> bytes:
    data: bytes = import_module(f"{__name__}.{format.module}").render(job)
    return data
