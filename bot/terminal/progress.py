"""A running turn on standard error: redrawn in place on a terminal, line by line in a pipe."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from agent.messages import Progress, ShowProgress, Step
from agent.text import counted, one_line
from agent.usage import Usage
from bot.terminal import output

_MARKS = {"waiting": "·", "working": "›", "done": "✓", "failed": "✗"}
_STYLES = {"waiting": "dim", "working": "cyan", "done": "green", "failed": "red"}


def showing_progress() -> AbstractContextManager[ShowProgress]:
    return _in_place() if sys.stderr.isatty() else _line_by_line()


def spent(usage: Usage) -> str:
    parts = [
        f"{usage.seconds:.1f} s",
        usage.calls and counted(usage.calls, "model call"),
        usage.tokens and counted(usage.tokens, "token"),
        usage.searches and counted(usage.searches, "search", "searches"),
        usage.usd and f"${usage.usd:.{2 if usage.usd >= 0.1 else 4}f}",
    ]
    return ", ".join(str(part) for part in parts if part)


@contextmanager
def _line_by_line() -> Iterator[ShowProgress]:
    before: list[str] = []

    def show(progress: Progress) -> None:
        steps = (f"  {_step(step)}" for step in progress.steps)
        lines = [one_line(progress.headline), one_line(progress.note), *steps]
        for line in lines:
            if line and line not in before:
                output.note(line)
        before[:] = lines

    yield show


@contextmanager
def _in_place() -> Iterator[ShowProgress]:
    from rich.console import Console, Group
    from rich.live import Live
    from rich.spinner import Spinner
    from rich.text import Text

    spinner = Spinner("dots")

    def show(progress: Progress) -> None:
        spinner.text = Text(one_line(progress.headline) or "Starting", "bold")
        steps = (Text(f"  {_step(step)}", _STYLES[step.state]) for step in progress.steps)
        note = [Text(f"  {one_line(progress.note)}", "dim")] if progress.note else []
        live.update(Group(spinner, *steps, *note))

    with Live(console=Console(stderr=True), transient=True, refresh_per_second=10) as live:
        yield show


def _step(step: Step) -> str:
    detail = f": {step.detail}" if step.detail else ""
    return one_line(f"{_MARKS[step.state]} {step.label}{detail}")
