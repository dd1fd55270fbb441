"""The agent as its callers see it: a request goes in and an outcome comes out."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, cast

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.types import Command

from agent import quota, retries, telemetry, wording
from agent.board import Board
from agent.budgets import EFFORTS, budget_for
from agent.errors import FootnoteError
from agent.evidence import checks
from agent.evidence.library import Library, open_library
from agent.forgetting import Confirmed, Forgetter
from agent.graph import Graph, build_graph
from agent.intent import quick_offer
from agent.messages import Outcome, Request, ShowProgress
from agent.models import Models, open_models
from agent.quoting import author as quoting_author
from agent.report.model import Report
from agent.settings import BudgetSettings, StateSettings
from agent.sources import Web, open_web
from agent.state import State, memory_of, new_turn
from agent.store import replies, turns, versions
from agent.store.database import Database
from agent.turn import Turn
from agent.usage import Meter, Usage
from agent.writing import author as writing_author

MAX_STEPS = 40  # Far above what the bounded loops can take.


@dataclass(frozen=True)
class Agent:
    graph: Graph
    db: Database
    models: Models
    library: Library
    web: Web
    forgetter: Forgetter

    async def warm(self) -> None:
        """Load the model's client and the checks now, so that the first request does not wait."""
        if self.models.available:
            await self.models.warm()
            await asyncio.to_thread(checks.warm)

    async def keep_house(self) -> None:
        """Delete what is too old, and read the data folder ahead of the turns that need it."""
        await self.forgetter.tidy(StateSettings.read().footnote_retention_days)
        await quota.drop_old_charges(self.db)
        await self.library.standing()

    async def run(
        self, request: Request, show: ShowProgress, already: Usage | None = None
    ) -> Outcome:
        """Carry out a request, or finish it if it was cut off. One at a time for each thread.

        The caller stores the outcome, and with it `outcome.report`.
        """
        config: RunnableConfig = {
            "configurable": {"thread_id": request.thread},
            "recursion_limit": MAX_STEPS,
        }
        snapshot = await self.graph.aget_state(config)
        state = cast(State, snapshot.values)
        start: Any = None
        if state.get("request", {}).get("id") != request.id:
            is_retry = retries.is_retry(request.text)
            stopped = await turns.just_stopped(self.db, request) if is_retry else []
            state = self._begin(request, state, stopped)
            start = Command(resume=True, update=state) if snapshot.interrupts else state
        turn = await self._turn(state, show, already)
        try:
            end = await self.graph.ainvoke(start, config, context=turn, durability="sync")
            report = end.get("report") and Report.model_validate(end["report"])
            outcome = Outcome.model_validate(end["outcome"]).but(report=report)
        except Confirmed as wish:
            outcome = await self.forgetter.on_request(wish)
        except FootnoteError as error:
            outcome = retries.failure(turn, error)
        finally:  # Or stopping each turn just before its end would make it free.
            await quota.charge(self.db, request, turn.meter.usage)
        await replies.clear(self.db, request.thread)
        return outcome.but(usage=turn.meter.usage)

    def _begin(self, request: Request, state: State, stopped: list[Request]) -> State:
        memory, last = memory_of(state).with_files(request.files), state.get("request", {})
        # The graph knows nothing of a stop that came before its first step, or during its last.
        ran = last.get("id") in [each.id for each in stopped]
        unstarted = [each for each in stopped if not ran and not retries.is_retry(each.text)]
        if unstarted:
            memory = memory.with_files(unstarted[0].files).but(unfinished=unstarted[0])
        elif last and (ran or _went_wrong(state)):
            memory = memory.but(unfinished=last)
        quotes = not self.models.available or retries.asks_for_quotes(request)
        request = retries.meant(request, memory)
        if not last.get("web", True) and request.command is None:
            # Once off, the web stays off in the thread until someone asks for it.
            request = request.but(web=request.web and wording.asks_for_web(request.text))
        return cast(State, new_turn(request, memory, quotes=quotes))

    async def _turn(self, state: State, show: ShowProgress, already: Usage | None) -> Turn:
        request, memory = Request.model_validate(state["request"]), memory_of(state)
        meter = Meter(EFFORTS["standard"].budget, already)
        board = Board(show, meter)
        caller = self.models.caller(meter, board.note, quick_offer(request, memory))
        meter.budget = budget_for("standard", 0, local=caller.local)
        return Turn(
            request=request,
            report=await versions.current(self.db, request.thread),
            answer=memory.answer,
            files=memory.files,
            new_files=memory.new_files,
            author=quoting_author if state["quotes"] else writing_author,
            models=caller,
            quotes=state["quotes"],
            library=self.library,
            web=self.web,
            db=self.db,
            meter=meter,
            board=board,
            replies=await replies.recall(self.db, request.thread),
        )


def _went_wrong(state: State) -> bool:
    """Whether the last turn failed, was stopped or came to less than was asked."""
    outcome = state.get("outcome")
    return outcome is None or outcome["status"] != "done"


@asynccontextmanager
async def open_agent(
    db: Database, checkpointer: BaseCheckpointSaver[Any], *, vectors: bool = True
) -> AsyncIterator[Agent]:
    """One for each process. Only the holder of the state folder's lock may ask for `vectors`."""
    BudgetSettings.read()  # A wrong value stops the start, and not someone's turn.
    telemetry.turn_off()
    async with (
        open_models(db) as models,
        open_library(db, vectors=vectors) as library,
        open_web() as web,
    ):
        forgetter = Forgetter(db, checkpointer, library.forget)
        yield Agent(build_graph(checkpointer), db, models, library, web, forgetter)
