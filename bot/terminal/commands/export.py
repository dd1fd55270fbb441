import asyncio
from argparse import ArgumentParser, Namespace
from pathlib import Path

from agent.errors import FootnoteError
from agent.report.exports import FORMATS, Exported, export
from agent.report.model import Report
from agent.settings import StateSettings
from agent.store import versions
from agent.store.database import Database, open_database
from bot.terminal import disk, options, output, threads


def configure(parser: ArgumentParser) -> None:
    options.add_thread(parser)
    parser.add_argument(
        "--format", choices=FORMATS, type=str.lower, help="by default PATH's extension, or md"
    )
    parser.add_argument(
        "--output",
        metavar="PATH",
        help="a file to write or replace, or a folder; by default a new file in the current folder",
    )
    parser.add_argument(
        "--version", type=options.positive, metavar="N", help="an earlier version of the report"
    )
    parser.add_argument("--evidence", action="store_true", help="append the cited passages")
    options.add_json(parser)


async def run(args: Namespace) -> int:
    extension = Path(args.output or "").suffix.lower().lstrip(".")
    format = args.format or (extension if extension in FORMATS else "md")
    async with open_database(StateSettings.read()) as db:
        await threads.require(db, args.thread)
        report = await _report(db, args.thread, args.version)
        exported = await export(db, report, format, evidence=args.evidence)
    path = await asyncio.to_thread(_save, exported, args.output or ".")
    for warning in exported.warnings:
        output.note(warning)
    if not args.format and path.suffix.lower() not in (f".{format}", "", ".txt", ".markdown"):
        output.note(f"{path.name} holds Markdown. The formats are: {', '.join(FORMATS)}.")
    if args.json:
        output.as_json(
            {"path": str(path), "version": report.version, "warnings": exported.warnings}
        )
    else:
        output.result(str(path))
    return 0


async def _report(db: Database, name: str, number: int | None) -> Report:
    thread = threads.thread_id(name)
    current = await versions.current(db, thread)
    if not current:
        raise FootnoteError(
            f'The thread "{name}" has no report yet. '
            f"If its turn was cut off, `{threads.command('resume', name)}` finishes it."
        )
    report = await versions.get(db, thread, current.draft, number) if number else current
    if not report:
        history = await versions.history(db, thread)
        last = max(entry.number for entry in history if entry.draft == current.draft)
        raise FootnoteError(f"There is no version {number}. The latest is version {last}.")
    return report


def _save(exported: Exported, place: str) -> Path:
    path = Path(place).expanduser()
    if path.is_dir() or place.endswith("/"):
        return disk.save_new(path, exported.name, exported.data)
    disk.save_over(path, exported.data)
    return path
