"""A prompt fits its model, or the caller learns by how much it does not."""

import pytest

from agent.models import ModelError, PromptTooLarge
from agent.models.tokens import estimate_tokens
from tests.fakes.models import Fault, Limits, in_turn
from tests.models.support import EXPECTED, GOOD, HOSTED


async def shrink_to_fit(turn, text):
    for _ in range(4):
        try:
            return await turn.ask(text)
        except PromptTooLarge as error:
            text = text[: -error.excess_chars]
    raise AssertionError("it never fitted")


@pytest.mark.parametrize("provider", HOSTED)
async def test_context_is_learnt_from_the_refusal(start, server, provider):
    server.context = 4096
    assert await shrink_to_fit(await start(provider), "word " * 5000) == EXPECTED
    assert server.calls[0].input_tokens > 2000


async def test_only_the_cap_shrinks_where_that_is_enough(start, server):
    server.context = 4096
    turn = await start("openai")
    assert [await turn.ask(), await turn.ask()] == [EXPECTED, EXPECTED]
    assert len(server.refused) == 1


async def test_cap_shrinks_first_where_the_server_names_no_figures(start, server):
    server.respond = lambda c: GOOD if c.max_tokens < 2000 else Fault("invalid", 0, "Context size!")
    assert await (await start("openai")).ask() == EXPECTED


async def test_known_context_costs_no_request(start, server):
    turn = await start("openai", catalog="openai.models.gpt-6-luna.context = 4096")
    with pytest.raises(PromptTooLarge):
        await turn.ask("word " * 5000)
    assert server.calls == server.refused == []


async def test_llama_cpp_overflow_gives_the_servers_count(start, server):
    server.respond = in_turn(
        Fault("context", message="llama.cpp", limit=4096, requested=5000), GOOD
    )
    turn = await start("openai", FOOTNOTE_MODEL="openai:some.gguf")
    with pytest.raises(PromptTooLarge) as caught:
        await turn.ask()
    assert caught.value.excess_tokens == 5000 + 200 + 400 - 4096
    assert turn.caller.local


async def test_request_beyond_groqs_minute_is_shrunk_not_waited_for(start, server):
    server.limits = Limits()
    turn = await start("groq")
    assert await shrink_to_fit(turn, "word " * 8000) == EXPECTED
    assert [fault.kind for fault in server.refused] == ["too_large"]
    assert server.calls[0].input_tokens > 6000
    assert turn.told == []


@pytest.mark.parametrize("through", ["ollama", "openai"])
async def test_ollama_is_never_sent_more_than_its_real_context(start, server, through):
    server.context = 2048
    address = {"OPENAI_BASE_URL": f"{server.url}/ollama/v1"}
    turn = await start("ollama", FOOTNOTE_MODEL=f"{through}:small:1b", **address)
    for text in ("word " * 2000, "热泵" * 400):
        with pytest.raises(PromptTooLarge):
            await turn.ask(text)
    assert server.calls == []
    await shrink_to_fit(turn, "热泵" * 4000)
    assert len(server.calls.pop().user) > 500
    await turn.ask("the word " * 600)
    assert 200 <= server.calls[0].max_tokens <= 2048 - server.calls[0].input_tokens


@pytest.mark.parametrize(
    ("text", "counted"),  # By SmolLM2's tokenizer.
    [
        (
            "Pompa panas juga cocok untuk bangunan tua selama suhu alirannya cukup rendah dan "
            "radiatornya cukup besar.",
            40,
        ),
        (
            "Las bombas de calor también sirven para edificios antiguos, siempre que la "
            "temperatura de impulsión sea baja.",
            36,
        ),
        ("热泵也适用于旧建筑，只要供水温度足够低，散热器足够大。", 54),
        ("ปั๊มความร้อนเหมาะสำหรับอาคารเก่าด้วย", 64),
    ],
)
def test_local_estimate_errs_on_the_high_side(text, counted):
    assert counted <= estimate_tokens(text, local=True) <= 1.5 * counted


async def test_answer_to_a_prompt_that_ollama_cut_is_dropped(start, server, monkeypatch):
    monkeypatch.setattr("agent.models.exchange.estimate_tokens", lambda text, local: 100)
    with pytest.raises(PromptTooLarge):
        await (await start("ollama")).ask("word " * 5000)
    assert len(server.calls) == 1


async def test_ollama_model_is_found_or_its_absence_explained(start, server):
    server.installed = {"embedder:latest": ["embedding"], "wise:latest": ["completion", "thinking"]}
    await (await start("ollama")).ask()
    assert (server.calls[0].model, server.calls[0].effort) == ("wise:latest", "none")
    with pytest.raises(ModelError, match="ollama pull absent"):
        await (await start(FOOTNOTE_MODEL="ollama:absent")).ask()
    server.installed = {}
    with pytest.raises(ModelError, match="no chat model installed"):
        await (await start(FOOTNOTE_MODEL="ollama")).ask()
