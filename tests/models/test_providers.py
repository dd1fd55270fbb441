"""Each real client against its provider's wire format."""

import pytest
from prometheus_client import REGISTRY

from agent.models import ModelError, UnusableReply
from tests.fakes.models import Fault, Reply, in_turn
from tests.fakes.models.extras import PNG
from tests.models.support import EXPECTED, GOOD, HOSTED, PROVIDERS


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_answer_is_parsed_and_counted(start, server, provider):
    server.reasoning_tokens = 30
    turn = await start(provider)
    assert await turn.ask(choices={"cites": [1, 2]}) == EXPECTED
    (call,) = server.calls
    assert (call.provider, call.name) == (provider, "Section")
    assert call.system.startswith("You write.")
    assert call.user == "Write about noise."
    cites = call.schema["properties"]["sentences"]["items"]["properties"]["cites"]
    assert cites["items"]["enum"] == [1, 2]
    assert call.max_tokens >= 200
    assert "temperature" not in str(call.body)
    usage = turn.meter.usage
    assert (usage.input_tokens, usage.output_tokens) == (call.input_tokens, call.output_tokens)
    assert (usage.usd is None) == turn.caller.local == (provider == "ollama")
    assert turn.told == []

    await turn.ask(role="grader")
    assert [call.effort for call in server.calls] == {
        "openai": ["low", "none"],
        "google": ["low", "minimal"],
        "groq": ["low", "low"],
        "anthropic": ["low", None],
        "ollama": [None, None],
    }[provider]


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_cut_off_reply_is_never_used_though_it_parses(start, server, provider):
    turn = await start(provider)
    server.respond = in_turn(Reply('{"heading": "Half"}', "length"), GOOD)
    assert await turn.ask() == EXPECTED
    first, second = server.calls
    assert second.max_tokens > first.max_tokens
    assert "cut off" in second.user
    assert turn.meter.usage.output_tokens == first.output_tokens + second.output_tokens


@pytest.mark.parametrize("provider", HOSTED)
async def test_unusable_replies_get_one_more_try(start, server, provider):
    turn = await start(provider, FOOTNOTE_MODEL=provider)
    for reply, reason in [
        ("", "empty"),
        (Reply('{"heading": "No"}', "refusal"), "refusal"),
        (Reply(finish="blocked"), "refusal|empty"),
        (Reply('{"heading": "Half"}', "length"), "cut off"),
        ({"sentences": "none"}, "did not fit the schema, on a second try"),
    ]:
        server.calls.clear()
        server.respond = in_turn(reply)
        with pytest.raises(UnusableReply, match=reason):
            await turn.ask()
        assert len(server.calls) == 2
        assert "Your last reply" in server.calls[1].user
    assert "sentences: Input should be a valid list" in server.calls[1].user


async def test_reasoning_tags_and_fences_leave_no_trace(start, server):
    server.respond = lambda call: (
        '<think>perhaps {"a": 1}</think>Sure, here it is:\n```json\n'
        '{"heading": "Noise", "sentences": [{"cites": [1], "text": "It hums."}]}\n```'
    )
    assert await (await start("openai")).ask() == EXPECTED
    assert len(server.calls) == 1


async def test_groq_bad_generation_is_tried_again(start, server):
    server.respond = in_turn(Fault("bad_generation"), GOOD)
    turn = await start("groq")
    assert await turn.ask() == EXPECTED
    assert turn.meter.usage.calls == 2


async def test_prompt_with_a_lone_surrogate_is_sent(start, server):
    await (await start("openai")).ask("a\ud83db")
    assert server.calls[0].user == "a?b"


@pytest.mark.parametrize("formats", [("json_object",), ()])
async def test_compatible_server_without_schemas(start, server, formats):
    server.formats = formats
    turn = await start("openai", FOOTNOTE_MODEL="openai:plain")
    assert await turn.ask() == EXPECTED
    refused = len(server.refused)
    assert await turn.ask() == EXPECTED
    assert len(server.refused) == refused
    assert '"sentences"' in server.calls[0].system
    assert server.calls[0].body["max_tokens"] >= 200


async def test_compatible_server_that_ignores_the_schema_is_shown_it(start, server):
    server.respond = lambda call: GOOD if '"sentences"' in call.system else "Pumps hum."
    turn = await start("openai", FOOTNOTE_MODEL="openai:plain")
    assert [await turn.ask(), await turn.ask()] == [EXPECTED, EXPECTED]
    assert len(server.calls) == 3


async def test_gateway_that_wants_the_newer_cap_name(start, server):
    old_name = Fault("invalid", message="Use 'max_completion_tokens' instead.")
    server.respond = lambda call: old_name if "max_tokens" in call.body else GOOD
    assert await (await start("openai", FOOTNOTE_MODEL="openai:our-alias")).ask() == EXPECTED


async def test_probe_names_each_model_and_its_fault(start, server):
    server.respond = lambda call: {"ok": True}
    turn = await start("openai", "groq", "ollama", GROQ_API_KEY="wrong")
    bad_key = "Groq does not accept the key. Check GROQ_API_KEY."
    assert await turn.models.probe() == {
        "openai:gpt-6-luna": None,
        "groq:openai/gpt-oss-120b": bad_key,
        "groq:openai/gpt-oss-20b": bad_key,
        "ollama:small:1b": None,
    }


async def test_draw(start, server):
    turn = await start("openai")
    assert await turn.caller.draw("A heat pump") == (PNG, "gpt-image-2.6-flare")
    assert server.drawings == ["A heat pump"]
    assert turn.meter.usage.calls == 1
    with pytest.raises(ModelError, match="Check OPENAI_API_KEY"):
        await (await start(OPENAI_API_KEY="wrong")).caller.draw("A heat pump")
    with pytest.raises(ModelError, match="Drawing needs OpenAI"):
        await (await start("ollama", FOOTNOTE_MODEL="ollama")).caller.draw("A heat pump")


async def test_counters(start, server):
    server.respond = in_turn(Fault("outage"), GOOD)
    prices = 'openai.models."gpt-9".prices = [{input = 1e6, output = 0}]'
    await (await start("openai", catalog=prices, FOOTNOTE_MODEL="openai:gpt-9")).ask()

    def value(name, **labels):
        labels |= {"provider": "openai", "model": "gpt-9"}
        return REGISTRY.get_sample_value(f"footnote_model_{name}", labels)

    assert value("calls_total") == value("seconds_count") == 2
    assert value("errors_total", kind="outage") == 1
    read = server.calls[1].input_tokens
    assert value("tokens_total", direction="input") == value("cost_usd_total") == read
