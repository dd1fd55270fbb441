"""All that the steps of one turn have to work with."""

from dataclasses import dataclass, field
from typing import Any

from agent import wording
from agent.assignments import Plan
from agent.author import Author
from agent.board import Board
from agent.budgets import budget_for
from agent.documents import StoredFile
from agent.evidence.library import Library
from agent.messages import Request
from agent.models import Caller
from agent.report.model import Report
from agent.sources import Web
from agent.store.database import Database
from agent.usage import Meter


@dataclass(frozen=True)
class Turn:
    request: Request
    report: Report | None  # The thread's current one, as the turn found it.
    answer: Report | None  # The last reply to a question, which "that figure" may refer to.
    files: tuple[StoredFile, ...]  # All that were attached in the thread.
    new_files: tuple[StoredFile, ...]  # Those of them that no report has taken in yet.
    author: Author
    models: Caller
    quotes: bool  # Whether the author is the one without a model.
    library: Library
    web: Web
    db: Database
    meter: Meter
    board: Board
    replies: dict[str, Any] = field(default_factory=dict)  # From the model, paid for already.
    taken: dict[str, int] = field(default_factory=dict)  # Which branch took each passage first.

    @property
    def wants_to_see_the_plan(self) -> bool:
        return self.request.review_plan or wording.wants_plan_first(self.request.text)

    def may_use_web(self, report: Report) -> bool:
        """A report made from files alone stays off the web until the user asks for it."""
        text = self.request.text
        if not (self.request.web and self.web.available) or wording.forbids_web(text):
            return False
        searched = any(s.url and s.url not in report.brief.links for s in report.sources.values())
        own_material = report.brief.files or report.brief.links
        return wording.asks_for_web(text) or (report.brief.web and (searched or not own_material))

    def take_on(self, plan: Plan) -> None:
        """Set the budget, priority and progress for a plan. A resumed turn does it again."""
        self.meter.budget = budget_for(plan.brief.depth, plan.brief.words, local=self.models.local)
        self.models.urgent = self.report is not None and self.report.draft == plan.draft
        self.board.list_steps({a.section.id: a.section.heading for a in plan.assignments})
