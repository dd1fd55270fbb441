"""The wording of a turn's progress message."""

from agent.messages import Step
from agent.store.deliveries import Pending
from agent.text import clip, escape

MARKS = {"waiting": "○", "working": "◐", "done": "✓", "failed": "✗"}
MAX_STEPS = 14
MAX_LINE_CHARS = 100  # With MAX_STEPS, this keeps the whole within one Discord message.


def progress_markdown(turn: Pending, first_in_thread: bool) -> str:
    if turn.state == "finished":
        return "Finished. The answer will be posted as soon as it can be."
    if turn.state == "queued":
        ahead = "other requests" if first_in_thread else "an earlier message in this thread"
        return f"**Queued** behind {ahead}."
    if not turn.progress:
        return "**Working on it**"
    steps = turn.progress.steps
    lines = [_step_line(step) for step in steps[:MAX_STEPS]]
    if rest := steps[MAX_STEPS:]:
        lines.append(f"and {len(rest)} more, {sum(step.state == 'done' for step in rest)} done")
    headline = escape(clip(turn.progress.headline, 2 * MAX_LINE_CHARS)) or "Working on it"
    note = escape(clip(turn.progress.note, 2 * MAX_LINE_CHARS))
    return "\n\n".join(filter(None, [f"**{headline}**", "  \n".join(lines), note]))


def _step_line(step: Step) -> str:
    detail = clip(step.detail, MAX_LINE_CHARS // 2)
    label = clip(step.label, MAX_LINE_CHARS - len(detail))
    return f"{MARKS[step.state]} {escape(f'{label}: {detail}' if detail else label)}"
