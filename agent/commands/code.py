"""Getting a guide's files again."""

from agent.coding.files import files_of, zip_of
from agent.command import Command
from agent.errors import FootnoteError
from agent.messages import Outcome
from agent.text import counted
from agent.turn import Turn


async def send_zip(turn: Turn) -> Outcome:
    report = turn.report
    assert report
    if not (count := len(files_of(report))):
        raise FootnoteError('This report has no code. Say "write the code for this" to get some.')
    message = f"Here is version {report.version}, with {counted(count, 'file')}."
    return Outcome(message=message, uploads=(await zip_of(turn, report),))


COMMANDS = (
    Command(r"(?:(?:export|download|send)(?: me)? )?(?:as )?(?:an? |the )?zip(?: file)?", send_zip),
)
