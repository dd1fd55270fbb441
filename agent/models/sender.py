"""Take one turn's requests through the queue, and count what they use."""

import time
from dataclasses import replace
from typing import TYPE_CHECKING

from agent.models.faults import Fault
from agent.models.notices import Notices
from agent.models.queue import Ticket
from agent.models.request import Answer, Request
from agent.models.tokens import estimate_tokens
from agent.usage import Meter

if TYPE_CHECKING:
    from agent.models.endpoint import Endpoint
    from agent.models.providers.client import Client


class Sender:
    def __init__(self, meter: Meter, notices: Notices, number: int, advice: str) -> None:
        self.meter = meter
        self.urgent = False
        self.lost: dict[Endpoint, Fault] = {}  # Models that this turn will not ask again.
        self._notices = notices
        self._number = number
        self._advice = advice

    async def send(
        self, endpoint: "Endpoint", client: "Client", request: Request, prompt_tokens: int
    ) -> Answer:
        advice = "" if self.urgent else self._advice
        with self.meter.waiting(), self._notices.delays(endpoint.target, advice) as on_delay:
            ticket = Ticket(self.urgent, self._number, prompt_tokens + request.cap, on_delay)
            reservation = await endpoint.queue.enter(ticket)
        sent_at = time.monotonic()
        try:
            if lost := self.lost.get(endpoint):  # Another call found out while this one waited.
                raise lost
            async with endpoint.watched():
                answer = await client.complete(request)
        except Fault as fault:
            self.meter.excuse(sent_at)  # Or a provider that hangs leaves the next one no time.
            if fault.kind == "generation":  # Read and billed, but reported without usage.
                endpoint.count_usage(self.meter, prompt_tokens, 0)
            await endpoint.allowance.settle(reservation, 0, fault.headers)
            raise
        else:
            if not answer.input_tokens:  # Some servers report no usage; the budget must still hold.
                written = estimate_tokens(answer.text, local=endpoint.target.local)
                answer = replace(answer, input_tokens=prompt_tokens, output_tokens=written)
            endpoint.count_usage(self.meter, answer.input_tokens, answer.output_tokens)
            endpoint.answers += 1
            used = answer.input_tokens + answer.output_tokens
            await endpoint.allowance.settle(reservation, used, answer.headers)
        finally:
            endpoint.queue.leave()
        if client.cuts_prompts and endpoint.context and used > endpoint.context:
            # The estimate was too low, and the server dropped text without a word.
            raise Fault("context", limit=endpoint.context)
        return answer
