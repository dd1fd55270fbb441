import asyncio
import inspect
import json
import random
import time
from collections.abc import Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial

from aiohttp import web

from tests.fakes.models import extras, responses
from tests.fakes.models.limits import Limits
from tests.fakes.models.requests import read_call
from tests.fakes.models.script import Call, Fault, Reply, count_tokens
from tests.fakes.server import serve

KEY = "sk-stand-in-0123456789"
compact = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))


@dataclass
class FakeModels:
    """Every option can be changed while the server runs."""

    respond: Callable
    latency: float = 0.0
    tokens_per_second: float | None = None
    reasoning_tokens: int = 0  # Spent before each answer, and counted against its cap.
    context: int | None = None  # Ollama's is 4,096 unless given, and it cuts prompts silently.
    failure_rate: float = 0.0  # The share of requests that get a 503; seeded.
    limits: Limits | None = None  # Limits() is Groq's free tier.
    formats: tuple = ("json_schema", "json_object")  # Fewer, for a plainer compatible server.
    installed: dict = field(default_factory=lambda: {extras.OLLAMA_MODEL: ["completion"]})
    embed: Callable = extras.hashed_words

    def __post_init__(self):
        self.url = ""
        self.calls: list[Call] = []  # Those that reached `respond`, in order of arrival.
        self.refused: list[Fault] = []  # Turned away before that: key, parameters, limits, chance.
        self.drawings: list[str] = []
        self.crashes = []
        self._random = random.Random(0)

    def env(self, provider="openai"):
        if provider == "ollama":
            return {"OLLAMA_HOST": f"{self.url}/ollama"}
        name, path = provider.upper(), "v1" if provider == "openai" else provider
        return {f"{name}_API_KEY": KEY, f"{name}_BASE_URL": f"{self.url}/{path}"}

    async def chat(self, provider, request):
        body, key, call = await request.json(), _key(request, provider), None
        try:
            if provider != "ollama" and key != KEY:
                raise Fault("bad_key")
            if float(request.headers.get("X-Server-Timeout", 10)) < 10:  # Gemini's.
                raise Fault("invalid", message="The deadline is too short. The least is 10s.")
            asked = read_call(provider, body, request.match_info.get("model"))
            prompt_tokens = self._admit(asked, count_tokens(compact(body)))
            call, asked.started = asked, time.monotonic()
            self.calls.append(call)
            response = await self._answer(request, call, prompt_tokens)
        except Fault as fault:
            if call is None:
                self.refused.append(fault)
            response = await _fail(request, provider, fault, key)
        if call:
            call.ended, call.status = time.monotonic(), response.status
        if self.limits and not response.prepared:
            response.headers.update(self.limits.headers())
        return response

    def _admit(self, call, prompt_tokens):
        form = (call.body.get("response_format") or {}).get("type")
        if form and form not in self.formats:
            raise Fault("invalid", message=f"This response_format type is unavailable: {form}")
        if self._random.random() < self.failure_rate:
            raise Fault("outage", None)
        if call.provider == "ollama":  # The schema becomes a grammar; the model never reads it.
            return min(count_tokens(call.system + call.user) + 10, self.context or 4096)
        requested = prompt_tokens + (call.max_tokens or 0)
        counted = requested if call.provider in ("openai", "groq") else prompt_tokens
        if self.context and counted > self.context:
            raise Fault("context", limit=self.context, requested=counted)
        if self.limits:
            self.limits.admit(requested)
        return prompt_tokens

    async def _answer(self, request, call, prompt_tokens):
        reply = await self._scripted(call)
        cap = call.max_tokens or 1_000_000
        reasoning = min(self.reasoning_tokens, cap)
        if reasoning + count_tokens(reply.text) > cap:
            reply = Reply(reply.text[: (cap - reasoning) * 4], "length")
        call.text, call.input_tokens = reply.text, prompt_tokens
        call.output_tokens = reasoning + count_tokens(reply.text)
        if self.limits:
            self.limits.settle(call.input_tokens + call.output_tokens)
        if call.body.get("stream"):
            return await self._stream(request, call, reply, reasoning)
        await self._until_written(call, call.output_tokens)
        return web.json_response(responses.answer(call, reply, reasoning))

    async def _scripted(self, call):
        try:
            answer = self.respond(call)
            answer = await answer if inspect.isawaitable(answer) else answer
        except Fault:
            raise
        except Exception as error:
            self.crashes.append(error)
            raise Fault("invalid", message=f"respond() raised {type(error).__name__}") from None
        if isinstance(answer, Fault):
            raise answer
        if isinstance(answer, Reply):
            return answer
        return Reply(answer if isinstance(answer, str) else compact(answer))

    async def _until_written(self, call, tokens):
        writing = tokens / self.tokens_per_second if self.tokens_per_second else 0
        await asyncio.sleep(call.started + self.latency + writing - time.monotonic())

    async def _stream(self, request, call, reply, reasoning):
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)

        async def send(choices, **more):
            chunk = responses.chat(call, "chat.completion.chunk", choices, **more)
            await response.write(f"data: {json.dumps(chunk)}\n\n".encode())

        for start in range(0, len(reply.text), 32):
            piece = reply.text[start : start + 32]
            await self._until_written(call, reasoning + (start + len(piece)) / 4)
            await send([{"delta": {"role": "assistant", "content": piece}, "finish_reason": None}])
        await send([{"delta": {}, "finish_reason": reply.finish}])
        if (call.body.get("stream_options") or {}).get("include_usage"):
            await send([], usage=responses.usage(call, reasoning))
        await response.write(b"data: [DONE]\n\n")
        return response

    async def other(self, build, request):
        if (key := _key(request, "openai")) != KEY:
            return responses.refusal("openai", Fault("bad_key"), key)
        return web.json_response(build(self, await request.json()))


def _key(request, provider):
    header = "x-goog-api-key" if provider == "google" else "Authorization"
    return request.headers.get(header, "").removeprefix("Bearer ")


async def _fail(request, provider, fault, key):
    if fault.kind == "hang":
        await asyncio.Event().wait()
    if fault.kind == "disconnect":
        request.transport.close()
        return web.Response(status=500)
    if fault.kind == "garbage":
        return web.Response(text="<html>Sign in to this network</html>", content_type="text/html")
    return responses.refusal(provider, fault, key)


@asynccontextmanager
async def fake_models(respond, *, port=0, **options):
    """Serve `respond`; `options` are FakeModels' fields. Its exceptions are raised on exit."""
    models = FakeModels(respond, **options)
    app = web.Application(client_max_size=64 * 2**20)
    for provider, path in {
        "openai": "/v1/chat/completions",
        "groq": "/groq/openai/v1/chat/completions",
        "google": "/google/v1beta/models/{model}:generateContent",
        "anthropic": "/anthropic/v1/messages",
        "ollama": "/ollama/v1/chat/completions",
    }.items():
        app.router.add_post(path, partial(models.chat, provider))
    app.router.add_post("/v1/embeddings", partial(models.other, extras.embeddings))
    app.router.add_post("/v1/images/generations", partial(models.other, extras.image))
    app.add_routes(extras.ollama_routes(models))
    async with serve(app, port) as models.url:
        try:
            yield models
        finally:
            if models.crashes:
                raise models.crashes[0]
