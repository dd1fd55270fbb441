"""What each real error leads to: a retry, a wait, another provider, or a plain message."""

import asyncio
import logging
import socket
import traceback

import pytest

from agent.models import ModelError
from agent.models.faults import from_response, read_duration
from tests.fakes.models import KEY, Fault, Reply, in_turn
from tests.models.support import EXPECTED, GOOD, HOSTED, PROVIDERS


def only(provider, answer):
    return lambda call: answer if call.provider == provider else GOOD


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_passing_faults_are_retried_by_us_alone(start, server, provider):
    turn = await start(provider, FOOTNOTE_MODEL=provider)
    for kind in ("outage", "disconnect", "garbage"):
        server.respond = in_turn(Fault(kind, 0), GOOD)
        assert await turn.ask() == EXPECTED
    server.calls.clear()
    server.respond = in_turn(Fault("outage", None))
    with pytest.raises(ModelError, match=r"is failing \(HTTP 5\d\d\). Try again later"):
        await turn.ask()
    assert len(server.calls) == 3

    server.respond = in_turn(Fault("rate_limit"), GOOD)
    assert await turn.ask() == EXPECTED
    assert turn.told[0].endswith("is reached: waiting about 1 s.")
    assert turn.told[1:] == [""]


@pytest.mark.parametrize("provider", HOSTED)
async def test_lasting_faults_are_not_retried(start, server, provider, caplog):
    caplog.set_level(logging.INFO)
    models = await start(provider, FOOTNOTE_MODEL=provider)
    for kind, said in [
        ("bad_key", f"does not accept the key. Check {provider.upper()}_API_KEY"),
        ("no_credit", "no credit or quota on this account. Add credit"),
        ("daily_quota", r"quota is used up. It resets at \d\d:\d\d UTC, in about"),
        ("no_model", "does not offer the model .* Check FOOTNOTE_MODEL"),
    ]:
        server.calls.clear()
        server.respond = in_turn(Fault(kind))
        turn = models.next()
        for _ in range(2):
            with pytest.raises(ModelError, match=said) as caught:
                await turn.ask()
        assert len(server.calls) == 1
        assert KEY not in "".join(traceback.format_exception(caught.value)) + caplog.text
    server.respond = in_turn(GOOD)
    assert await models.next().ask() == EXPECTED


@pytest.mark.parametrize("model", ["groq:llama-3.3-70b-versatile", "google:gemini-2.0-flash"])
async def test_a_retired_model_is_named(start, model):
    provider, name = model.split(":")
    turn = await start(provider, FOOTNOTE_MODEL=model)
    with pytest.raises(ModelError, match=f"does not offer the model {name}"):
        await turn.ask()


async def test_gemini_takes_a_timeout_shorter_than_its_server_allows(start):
    assert await (await start("google", FOOTNOTE_MODEL_TIMEOUT="9")).ask() == EXPECTED


@pytest.mark.parametrize("provider", ["openai", "google", "groq"])
async def test_the_largest_output_cap_is_one_that_the_provider_takes(start, server, provider):
    server.reasoning_tokens, server.respond = 10, in_turn(Reply("{", "length"), GOOD)
    turn = await start(provider, FOOTNOTE_MODEL=provider, FOOTNOTE_EFFORT_WRITER="max")
    assert await turn.ask(max_tokens=16_000) == EXPECTED
    assert (len(server.calls), server.refused) == (2, [])


async def test_unknown_refusal_is_quoted_without_the_key(start, server):
    server.respond = in_turn(Fault("invalid", message=f"Region not served for {KEY}."))
    with pytest.raises(ModelError, match=r"refused the request \(Region not served for \[key\]\)"):
        await (await start("openai")).ask()


async def test_endless_rate_limit_ends(start, server):
    server.respond = in_turn(Fault("rate_limit", 0))
    with pytest.raises(ModelError, match="keeps refusing"):
        await (await start("openai")).ask()


async def test_rate_limit_is_waited_out_for_as_long_as_others_get_through(start, server):
    turn = await start("openai")

    async def respond(call):
        if call.user == "other" or len(server.calls) > 20:
            return GOOD
        await turn.next().ask("other")
        return Fault("rate_limit", 0)

    server.respond = respond
    assert await turn.ask() == EXPECTED


async def test_silence_is_a_timeout(start, server):
    server.respond = in_turn(Fault("hang"))
    with pytest.raises(ModelError, match=r"did not answer in time.*FOOTNOTE_MODEL_TIMEOUT"):
        await (await start("openai", FOOTNOTE_MODEL_TIMEOUT="0.05")).ask()


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_server_that_is_down(start, provider):
    setting = "OLLAMA_HOST" if provider == "ollama" else f"{provider.upper()}_BASE_URL"
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        turn = await start(provider, FOOTNOTE_MODEL=provider, **{setting: url})
        with pytest.raises(ModelError, match=f"cannot be reached.*{setting}"):
            await turn.ask()


async def test_fall_over_in_mid_turn_is_told_once_and_remembered(start, server):
    turn = await start("openai", "groq")
    await turn.ask()
    server.respond = only("openai", Fault("no_credit"))
    assert await asyncio.gather(turn.ask(), turn.ask()) == [EXPECTED, EXPECTED]
    assert turn.told == ["OpenAI reports no credit or quota on this account: going on with Groq."]
    server.calls.clear()
    await turn.next().ask()
    assert [call.provider for call in server.calls] == ["groq"]


async def test_a_request_with_no_usable_reply_goes_to_the_next_model_alone(start, server):
    turn = await start("openai", "groq")
    server.respond = only("openai", "")
    assert await turn.ask() == EXPECTED
    assert turn.told == ["OpenAI gave no usable reply: going on with Groq."]
    server.respond = in_turn(GOOD)
    await turn.ask()
    assert [call.provider for call in server.calls] == ["openai", "openai", "groq", "openai"]


async def test_every_providers_cause_is_given(start, server):
    server.respond = only("openai", Fault("outage", 0))
    with pytest.raises(ModelError, match=r"OpenAI is failing.*Groq does not accept the key"):
        await (await start("openai", "groq", GROQ_API_KEY="wrong")).ask()


async def test_gemini_goes_on_with_its_lighter_model(start, server):
    server.respond = lambda call: GOOD if "lite" in call.model else Fault("daily_quota")
    turn = await start("google")
    assert await turn.ask() == EXPECTED
    assert turn.told[0] == "Gemini's quota is used up: going on with gemini-3.5-flash-lite."


async def test_local_model_is_left_only_if_both_are_listed(start, server):
    server.respond = only("ollama", Fault("outage", 0))
    with pytest.raises(ModelError, match="Ollama is failing"):
        await (await start("ollama", "openai", FOOTNOTE_MODEL="ollama")).ask()
    assert {call.provider for call in server.calls} == {"ollama"}
    assert await (await start(FOOTNOTE_MODEL="ollama, openai")).ask() == EXPECTED


async def test_no_model(start):
    turn = await start()
    await turn.models.warm()
    assert not turn.models.available
    assert await turn.models.probe() == {}
    with pytest.raises(ModelError, match="No model is set up"):
        await turn.ask()


def test_words_in_a_failed_generation_are_not_the_error():
    error = {"code": "json_validate_failed", "failed_generation": "Your credit balance is low"}
    assert from_response(400, {"error": error}, {}).kind == "generation"


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("2m59.5s", 179.5), ("120ms", 0.12), ("1h2m", 3720), ("7", 7), ("", None), ("soon", None)],
)
def test_durations(text, seconds):
    assert read_duration(text) == seconds
