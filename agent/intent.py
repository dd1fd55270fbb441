"""What a message asks for, once it is known to be no command."""

from collections.abc import Sequence

from agent import wording
from agent.coding.files import files_of
from agent.coding.guide import file_in
from agent.coding.wishes import asks_for_code, named_in
from agent.errors import FootnoteError
from agent.messages import Request
from agent.news.order import asks_for_paper
from agent.report.model import Report
from agent.report.naming import sections_by_name
from agent.routes import Exchange, Route
from agent.state import Memory
from agent.turn import Turn

QUICK_OFFER = 'For a shorter report sooner, say "stop" and then "try again quick".'
# A file can be moved or removed like any section. Anything else done to it takes the coder.
_WITHOUT_THE_CODER = ("remove", "move", "merge")


async def route_of(turn: Turn, talk: Sequence[Exchange]) -> Route:
    request, report = turn.request, turn.report
    if request.command == "news" or (not request.command and asks_for_paper(request.text)):
        return Route(action="news")
    if asks_for_code(request.text):
        return Route(action="code")
    if not (report or request.command or request.files) and wording.edits_a_draft(request.text):
        raise FootnoteError("There is no report in this thread to change. What should I research?")
    if request.command or report is None:
        return Route(action="research")
    turn.models.urgent = True
    turn.board.announce("Reading your message")
    route = await turn.author.route(turn, report, talk)
    return route.but(action="code") if _changes_a_file(route, report, request.text) else route


def quick_offer(request: Request, memory: Memory) -> str:
    """What to suggest during a provider's limit, if quick depth would make this request smaller."""
    text = request.text
    no_research = request.command == "news" or asks_for_paper(text) or asks_for_code(text)
    size_is_set = memory.proposal or request.words or wording.words_asked(text)
    is_quick = (request.depth or wording.depth_asked(text)) == "quick"
    return "" if no_research or size_is_set or is_quick else QUICK_OFFER


def _changes_a_file(route: Route, report: Report, message: str) -> bool:
    sections = sections_by_name(report)
    edits = [e for e in route.edits if route.action == "edit" and e.op not in _WITHOUT_THE_CODER]
    pointed_at = [sections[name] for edit in edits for name in edit.sections if name in sections]
    if pointed_at:
        return any(map(file_in, pointed_at))
    return bool(edits and named_in(message, (file.filename for file in files_of(report))))
