"""One question put to one model, until it is answered or the model has had its chances."""

import asyncio
import math
import random
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Generic

from agent.models.errors import PromptTooLarge, UnusableReply
from agent.models.faults import LONGEST_WAIT_SECONDS, Fault
from agent.models.replies import BadReply, T, parse_reply
from agent.models.request import Answer, Effort, Prompt, Request, compact
from agent.models.schema import Choices, wire_schema
from agent.models.sender import Sender
from agent.models.tokens import ENVELOPE_TOKENS, estimate_tokens

if TYPE_CHECKING:
    from agent.models.endpoint import Endpoint

# Ways to ask for JSON, from the surest to the one that every server takes.
FORMS = ("schema", "schema without bounds", "schema, spelt out", "json", "text")
MAX_RATE_LIMITS = 8
LEAST_REASONING_TOKENS = 400  # Prompts give way to this much thought; more is given if it fits.


@dataclass
class Exchange(Generic[T]):
    sender: Sender
    endpoint: "Endpoint"
    prompt: Prompt
    reply: type[T]
    max_tokens: int
    choices: Choices
    efforts: tuple[Effort, Effort | None]  # The role's usual one, and the operator's choice.
    _correction: str = ""
    _needs_more_room: bool = False
    _needs_less_room: bool = False
    _undercounted: int = 0  # How many more tokens the provider counted than we estimated.
    _answers_seen: int = 0
    _faults: Counter[str] = field(default_factory=Counter)

    async def run(self) -> T:
        while True:
            try:
                return self._parse(await self._answer())
            except BadReply as bad:
                self.endpoint.count_error("unusable")
                if self._correction:
                    raise UnusableReply(
                        f"The reply of {self.endpoint.name} {bad}, on a second try as well. "
                        "If that keeps happening, choose a stronger model with FOOTNOTE_MODEL."
                    ) from None
                self._correction = (
                    f"\n\nYour last reply {bad.for_model}. Answer again, with the JSON only."
                )

    def _parse(self, answer: Answer) -> T:
        if answer.finish == "refused":
            raise BadReply("was a refusal")
        if answer.finish == "cut off":
            self._needs_more_room = True
            raise BadReply("ran too long and was cut off")
        try:
            return parse_reply(answer.text, self.reply)
        except BadReply:
            if self.endpoint.target.compatible:  # Some take a schema, and ignore it.
                self._step_down(to="schema, spelt out")
            raise

    async def _answer(self) -> Answer:
        """Send the request, and again after each fault that time or another form can mend."""
        while True:
            request, prompt_tokens, form = None, 0, 0
            try:
                client = await self.endpoint.ready()
                form = self._form
                request = self._request()
                prompt_tokens = self._count(request) + self._undercounted
                request = replace(request, cap=self._cap(request, prompt_tokens))
                return await self.sender.send(self.endpoint, client, request, prompt_tokens)
            except Fault as fault:
                self._faults[fault.kind] += 1
                if request and fault.kind in ("context", "allowance"):
                    self._learn_limit(fault, request, prompt_tokens)
                elif fault.kind == "format" and form + 1 < len(FORMS):
                    self._step_down(to="json" if form == 1 else FORMS[form + 1])
                elif fault.kind == "generation":  # Groq says this of a reply that was cut off, too.
                    self._needs_more_room = True
                    raise BadReply("was not complete, valid JSON") from None
                else:
                    await self._wait_or_give_up(fault)

    @property
    def _form(self) -> int:
        return self.endpoint.forms.get(self.reply.__name__, 0)

    def _step_down(self, to: str) -> None:
        self.endpoint.forms[self.reply.__name__] = max(self._form, FORMS.index(to))

    def _request(self) -> Request:
        form, system = FORMS[self._form], self.prompt.system
        bounds = form != "schema without bounds" and self.endpoint.target.provider != "anthropic"
        schema = wire_schema(self.reply, self.choices, bounds=bounds)
        if form in ("schema, spelt out", "json", "text"):
            system += f"\n\nAnswer with one JSON object that fits this schema:\n{compact(schema)}"
        elif self.endpoint.target.local:  # Under a bare grammar, small models drift into blanks.
            system += "\n\nAnswer in compact JSON, on one line."
        return Request(
            system=_encodable(system),
            user=_encodable(self.prompt.user + self._correction),
            name=self.reply.__name__,
            schema=schema if form.startswith("schema") else None,
            json_mode=form == "json",
            effort=self.endpoint.effort(*self.efforts),
        )

    def _count(self, request: Request) -> int:
        local = self.endpoint.target.local
        # A local server turns the schema into a grammar, which takes up no context.
        schema = compact(request.schema) if request.schema and not local else ""
        return (
            estimate_tokens(request.system + request.user + schema, local=local) + ENVELOPE_TOKENS
        )

    def _cap(self, request: Request, prompt_tokens: int) -> int:
        """The output cap: the answer, and as much room to reason as fits."""
        endpoint = self.endpoint
        reasoning = endpoint.spec.reasoning_tokens.get(request.effort or "default", 0)
        least = self.max_tokens + min(reasoning, LEAST_REASONING_TOKENS)
        cap = least if self._needs_less_room else self.max_tokens + reasoning
        if endpoint.target.local:  # Small vocabularies need more tokens for the same answer.
            cap += self.max_tokens // 2
        if self._needs_more_room:
            cap = max(2 * cap, cap + 500)
        limits = filter(None, (endpoint.context, endpoint.allowance.largest_request))
        room = min(limits, default=prompt_tokens + cap) - prompt_tokens
        if least > room:
            raise self._too_large(least - room)
        return min(cap, room)

    def _too_large(self, excess_tokens: int) -> PromptTooLarge:
        text = self.prompt.user
        tokens = estimate_tokens(text, local=self.endpoint.target.local)
        excess_chars = math.ceil(excess_tokens * len(text) / max(tokens, 1))
        return PromptTooLarge(excess_tokens, excess_chars, self.endpoint.name)

    def _learn_limit(self, fault: Fault, request: Request, estimated: int) -> None:
        """Note the limit, and raise unless a smaller output cap is all that it takes."""
        endpoint, counted = self.endpoint, fault.prompt_tokens
        if fault.kind == "context":
            endpoint.context = fault.limit or endpoint.context
        elif fault.limit and counted:
            endpoint.allowance.tokens_per_minute = fault.limit
            counted -= request.cap
        self._needs_less_room = not fault.limit
        prompt_tokens = max(estimated, counted or 0)
        if self._cap(request, prompt_tokens) >= request.cap or self._faults[fault.kind] > 2:
            # The provider named no figure that explains it, so all that is left is to guess.
            raise self._too_large(max(prompt_tokens // 4, 1)) from None
        self._undercounted += prompt_tokens - estimated

    async def _wait_or_give_up(self, fault: Fault) -> None:
        endpoint = self.endpoint
        if fault.kind == "rate_limit" and endpoint.answers > self._answers_seen:
            # Others are getting through, so this is a line that moves and not a closed door.
            self._answers_seen, self._faults[fault.kind] = endpoint.answers, 1
        count = self._faults[fault.kind]
        if fault.kind == "rate_limit" and count < MAX_RATE_LIMITS:
            told = fault.retry_seconds
            endpoint.queue.pause(min(2.0**count, 60) if told is None else told)
        elif fault.kind == "timeout" and count == 1 and not endpoint.target.local:
            return
        elif fault.kind in ("outage", "unreachable") and count <= len(endpoint.spec.retry_seconds):
            seconds = fault.retry_seconds
            if seconds is None:  # Spread out, so that parallel calls do not come back as one.
                seconds = endpoint.spec.retry_seconds[count - 1] * random.uniform(0.75, 1.25)
            elif seconds > LONGEST_WAIT_SECONDS:
                raise fault
            with self.sender.meter.waiting():
                await asyncio.sleep(seconds)
        else:
            raise fault


def _encodable(text: str) -> str:
    return text.encode("utf-8", "replace").decode()
