"""All that the terminal prints. Outside text loses its control characters here."""

import io
import json
import sys
from typing import Any

from agent.text import clean


def prepare() -> None:
    for stream in (sys.stdout, sys.stderr, sys.stdin):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def result(text: str) -> None:
    print(clean(text), flush=True)


def note(text: str) -> None:
    print(clean(text), file=sys.stderr, flush=True)


def markdown(text: str, *, as_note: bool = False) -> None:
    """Laid out on a terminal, and as it is in a pipe or a file."""
    stream = sys.stderr if as_note else sys.stdout
    if not stream.isatty():
        print(clean(text.rstrip("\n")), file=stream, flush=True)
        return
    from rich.console import Console
    from rich.markdown import Markdown

    console = Console(file=stream)
    console.print(Markdown(clean(text), hyperlinks=False), width=min(console.width, 100))


def as_json(value: dict[str, Any]) -> None:
    print(json.dumps(value), flush=True)  # All ASCII, so controls are escaped too.


def failure_as_json(thread: str | None, status: str, message: str) -> None:
    """In the shape of a turn, so that a script reads every ending the same way."""
    from agent.usage import Usage

    answer = {"thread": thread, "status": status, "message": clean(message)}
    as_json({**answer, "report": None, "usage": Usage().plain(), "files": []})
