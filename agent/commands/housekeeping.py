"""Usage, and forgetting a thread."""

from agent import quota
from agent.command import Command
from agent.errors import FootnoteError
from agent.forgetting import Confirmed
from agent.messages import Button, Outcome
from agent.report.markdown import bullets, paragraphs
from agent.store import files, subscriptions, threads, versions
from agent.text import counted
from agent.turn import Turn

FORGET = Button(label="Forget it for good", says="yes, forget it")
KEEP = Button(label="Keep it", says="no, keep it")


async def usage(turn: Turn) -> Outcome:
    accounts = await quota.accounts(turn.db, turn.request)
    limited = any(limit for account in accounts for limit in account.limits.values())
    reset = f"Budgets start afresh {quota.reset_time()}." if limited else "No daily budget applies."
    lines = bullets(map(_line, accounts))
    return Outcome(message=paragraphs("**Used today**", lines, reset), private=True)


async def ask_to_forget(turn: Turn) -> Outcome:
    await _check_allowed(turn)
    thread, channel = turn.request.thread, turn.request.channel
    count = len(await versions.history(turn.db, thread))
    lost = f"{counted(count, 'version')}, {counted(len(turn.files), 'attached file')}"
    question = (
        f"Forget this thread? I would delete {lost}, the evidence, the shared links and my copy "
        f'of the messages. **This cannot be undone.** Say "{FORGET.says}" to confirm.'
    )
    stays = []
    if channel and await files.held_by(turn.db, channel):
        stays.append("The files that this channel keeps would stay: see `files`.")
    if channel and await subscriptions.held_by(turn.db, channel):
        stays.append("The channel's newspapers would go on: see `subscriptions`.")
    return Outcome(message=paragraphs(question, " ".join(stays)), buttons=(FORGET, KEEP))


async def confirm(turn: Turn, explicit: str | None) -> Outcome | None:
    if pair := await _question_and_answer(turn):
        await _check_allowed(turn)
        raise Confirmed(turn.request.thread, pair)
    return await ask_to_forget(turn) if explicit else None  # Such as an old button.


async def decline(turn: Turn, explicit: str | None) -> Outcome | None:
    if explicit or await _question_and_answer(turn):
        return Outcome(message="All right, I deleted nothing.")
    return None


async def _question_and_answer(turn: Turn) -> tuple[int, int] | None:
    """The numbers of both turns, if this person's last message here got the question."""
    match await threads.last_turns_of(turn.db, turn.request, 2):
        case [(asked, Outcome(buttons=buttons)), (answered, _)] if FORGET in buttons:
            return asked, answered
    return None


async def _check_allowed(turn: Turn) -> None:
    author, thread = turn.request.author, await threads.get(turn.db, turn.request.thread)
    if not (author.admin or (thread and thread.owner == author.id)):
        raise FootnoteError(
            "Only the person who started this thread, or an administrator, can have it forgotten. "
            "Ask one of them."
        )


def _line(account: quota.Account) -> str:
    amounts = [
        f"{getattr(account.spent, unit):,}{f' of {limit:,}' * bool(limit)} {unit}"
        for unit, limit in account.limits.items()
    ]
    if usd := account.spent.usd:
        amounts.append(f"${usd:.{2 if usd >= 0.1 else 4}f}")
    return f"{'You' if account.whose == 'person' else 'This team'}: {' · '.join(amounts)}"


COMMANDS = (
    Command(r"(?:show )?(?:my |our )?(?:usage|quota)(?: today)?", usage, needs_report=False),
    Command(
        r"(?:forget|delete|erase) (?:(?:this|the|our)(?: whole)? )?(?:thread|conversation|chat)"
        r"|forget everything(?: here)?",
        ask_to_forget,
        needs_report=False,
        typed_only=True,
    ),
    Command(
        r"(?:yes|confirm)(,? (?:forget|delete) (?:it|this thread))?",
        confirm,
        needs_report=False,
        typed_only=True,
    ),
    Command(r"no(,? keep it)?", decline, needs_report=False, typed_only=True),
)
