"""Decides what a message is for: a command, research, an edit, a question, news or code."""

import re
from collections.abc import Sequence
from typing import Any

from langgraph.graph import END
from langgraph.runtime import Runtime
from langgraph.types import Command

from agent import commands, quota, retries, wording
from agent.commands.files import acknowledge
from agent.commands.passages import trace
from agent.intent import route_of
from agent.links import without_links
from agent.messages import Button, Outcome
from agent.news import paper
from agent.research.branch import fan_out
from agent.state import Memory, State, concluded, memory_of
from agent.text import clip, escape
from agent.turn import Turn

MAX_QUESTION_CHARS = 300
ASK_FOR_TOPIC = (
    "What should I research? Give me a topic or a question, such as "
    "*How much does a heat pump cost to run?* You can attach files, too."
)
NO_FILE = "You mention a file, but none is attached."
ASK_FOR_FILES = 'Attach it to a reply and I will start, or say "go ahead" to research without it.'
ASK_WHAT_TO_CHANGE = "What should I change, and in which section? `help` shows some ways to ask."

_FIRST_STEPS = {
    "research": "plan",
    "news": "gather_news",
    "code": "take_up",
    "edit": "prepare",
    "answer": "ask",
}
_APPROVAL = re.compile(
    r"\W*(?:(?:yes|ok(?:ay)?|go(?: ahead| on)?|approved?|start|looks good|lgtm|sure|please|do it"
    r"|yep|yeah|(?:sounds|that['’]s|all) (?:good|great|fine)|good|great|fine|perfect|go for it"
    r"|proceed|continue|:\+1:|👍|ja|los|passt|oui|d['’]accord|s[ií]m?|adelante|да"
    r"|はい|好的?|可以|네)\W*)+",
    re.I,
)
_SMALL_TALK = re.compile(
    r"\W*(?:(?:thanks?(?: you)?|thx|ty|cheers|ok(?:ay)?|great|nice|cool|perfect|lovely|a lot"
    r"|so much|danke|merci|gracias|спасибо|ありがとう\w*|谢谢|:\w+:)\W*)*",
    re.I,
)


async def supervise(state: State, runtime: Runtime[Turn]) -> Command[Any]:
    turn, memory = runtime.context, memory_of(state)
    request = turn.request

    def say(outcome: Outcome | str, did: str = "", **remembered: Any) -> Command[Any]:
        outcome = Outcome(message=outcome) if isinstance(outcome, str) else outcome
        return Command(goto=END, update=concluded(state, outcome, did, **remembered))

    if request.command == "news":
        if done := await paper.run_command(turn, request.text):
            return say(done, "saw to the paper's settings")
    elif not request.text.strip():
        if request.files or request.problems:
            outcome, unreadable = await acknowledge(turn)
            readable = [file for file in memory.new_files if file not in unreadable]
            return say(outcome, "read the attached files", new_files=readable)
        return say(Outcome(status="failed", message=ASK_FOR_TOPIC))
    if request.command is None:
        if memory.proposal and _approves(request.text):
            await quota.check(turn.db, request)
            plan = memory.proposal
            return Command(goto=fan_out("subtopic", plan), update={"plan": plan.plain()})
        if memory.proposal and re.fullmatch(
            r"\W*(?:no|never ?mind|drop it)\W*", request.text, re.I
        ):
            return say("All right, I dropped that plan.", proposal=None)
        if done := await commands.run(turn, request.text):
            return say(done, "did as asked", **({"answer": None} if done.report else {}))
        if retries.is_retry(request.text):
            return say("There is nothing to try again: no request here is unfinished.")
        if _SMALL_TALK.fullmatch(request.text):
            return say("")

    await quota.check(turn.db, request)
    if memory.proposal and request.command is None:
        return Command(goto="plan")
    route = await route_of(turn, memory.talk)
    match route.action:
        case "research" if _lacks_files(turn, memory):
            waiting = request.but(command="research")
            return say(_ask_for_files(request.problems), unfinished=waiting, awaits_files=True)
        case "research" | "news":
            memory = memory.but(unfinished=None, awaits_files=False, proposal=None)
            turn.models.urgent = False
            # Recorded as what it is, so that a second try is not read as an edit.
            recorded = request.but(command=route.action)
            update = {"memory": memory.plain(), "request": recorded.plain()}
            return Command(goto=_FIRST_STEPS[route.action], update=update)
        case "edit" | "answer" | "code" if route.edits or route.action != "edit":
            return Command(goto=_FIRST_STEPS[route.action], update={"route": route.plain()})
        case "trace":
            return say(trace(turn, route.text or request.text), "showed the passage")
        case "command" if done := await commands.run(turn, route.text, typed=False):
            return say(done, route.text)
        case "nothing":
            return say("")
        case "clarify" if route.text:
            question = without_links(clip(route.text, MAX_QUESTION_CHARS))
            return say(escape(question), f"asked back: {question}")
        case _:
            return say(ASK_WHAT_TO_CHANGE, "asked what to change")


def _approves(message: str) -> bool:
    return bool(_APPROVAL.fullmatch(re.sub(r"\bthanks?(?: you)?", "", message, flags=re.I)))


def _lacks_files(turn: Turn, memory: Memory) -> bool:
    request = turn.request
    has_material = turn.files or request.context or wording.links(request.text)
    asked_before = (
        memory.awaits_files and memory.unfinished and memory.unfinished.text == request.text
    )
    return wording.speaks_of_files(request.text) and not has_material and not asked_before


def _ask_for_files(problems: Sequence[str]) -> Outcome:
    return Outcome(
        status="failed" if problems else "done",
        message=f"{escape(' '.join(problems)) or NO_FILE} {ASK_FOR_FILES}",
        buttons=(Button(label="Go ahead", says="go ahead"),),
    )
