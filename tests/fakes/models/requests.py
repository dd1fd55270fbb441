"""Read each provider's request, and refuse what the real service would refuse."""

import math
import re

from tests.fakes.models.script import Call, Fault

CHAT = {
    *("model", "messages", "stream", "stream_options", "n", "stop", "temperature", "top_p", "seed"),
    *("max_tokens", "max_completion_tokens", "response_format", "reasoning_effort", "user"),
    *("service_tier", "frequency_penalty", "presence_penalty", "tools", "tool_choice"),
}
PARAMETERS = {
    "openai": CHAT,
    "groq": CHAT | {"reasoning_format", "include_reasoning"},
    "anthropic": {"model", "messages", "system", "max_tokens", "output_config", "thinking"},
    "google": {"contents", "systemInstruction", "generationConfig", "safetySettings"},
}
GEMINI_CONFIG = {
    *("candidateCount", "maxOutputTokens", "temperature", "thinkingConfig"),
    *("responseMimeType", "responseJsonSchema"),
}
EFFORTS = {
    "openai": {"none", "low", "medium", "high", "xhigh", "max"},
    "groq": {"low", "medium", "high"},
    "google": {"low", "medium", "high"},
    "anthropic": {"low", "medium", "high", "xhigh", "max"},
    "ollama": {"none", "low", "medium", "high"},
}
MOST_OUTPUT_TOKENS = {"openai": 128_000, "groq": 65_536, "google": 65_536}
RETIRED = re.compile(r"llama-?3|gemini-2\.0")
KEYWORDS = {
    *("type", "properties", "required", "additionalProperties", "items", "enum", "anyOf"),
    *("$ref", "$defs", "title", "description", "minItems", "maxItems", "minimum", "maximum"),
}


def read_call(provider, body, model=None):
    if provider in PARAMETERS:  # Ollama ignores what it does not know.
        _only(body, PARAMETERS[provider])
    if provider == "google":
        call = _gemini(body, model)
    else:
        call = _anthropic(body) if provider == "anthropic" else _chat(provider, body)
    if provider in ("groq", "google") and RETIRED.match(call.model):
        raise Fault("no_model")
    lite = {"minimal"} if "flash-lite" in call.model else set()
    _require(call.effort in {None, *EFFORTS[provider], *lite}, "Unsupported reasoning effort.")
    _require(call.max_tokens is None or call.max_tokens > 0, "The output cap must be positive.")
    most = MOST_OUTPUT_TOKENS.get(provider, math.inf)
    _require((call.max_tokens or 0) <= most, f"The output cap must be at most {most}.")
    if call.schema is not None:
        _require(call.schema.get("type") == "object", "Invalid schema: the root is no object.")
        _check_schema(call.schema, provider)
    call.body = body
    return call


def _chat(provider, body):
    form = body.get("response_format") or {}
    named = form.get("json_schema", {})
    system, user = (
        "\n\n".join(_text(m["content"]) for m in body["messages"] if (m["role"] in ours) is wanted)
        for ours in [("system", "developer")]
        for wanted in (True, False)
    )
    cap, effort = body.get("max_tokens"), body.get("reasoning_effort")
    if provider == "openai" and body["model"].startswith("gpt-6"):
        _require(cap is None, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
        _require("temperature" not in body or effort == "none", "Unsupported value: 'temperature'.")
    if provider != "ollama":
        cap = body.get("max_completion_tokens", cap)
    if named:
        _require(re.fullmatch(r"[\w-]{1,64}", named["name"], re.A), "Invalid schema name.")
    if form.get("type") == "json_object":
        _require("json" in (system + user).lower(), "'messages' must contain the word 'json'.")
    name, schema = named.get("name", ""), named.get("schema")
    return Call(name, system, user, schema, cap, body["model"], provider, effort)


def _gemini(body, model):
    config = body.get("generationConfig", {})
    _only(config, GEMINI_CONFIG)
    schema, thinking = config.get("responseJsonSchema"), config.get("thinkingConfig", {})
    _require(not schema or config.get("responseMimeType") == "application/json", "Bad mime type.")
    effort = thinking.get("thinkingLevel") or thinking.get("thinking_level")
    system = _text(body.get("systemInstruction", {}).get("parts", ""))
    user = "\n\n".join(_text(content["parts"]) for content in body["contents"])
    cap = config.get("maxOutputTokens")
    return Call(
        _title(schema), system, user, schema, cap, model, "google", effort and effort.lower()
    )


def _anthropic(body):
    _require("max_tokens" in body, "max_tokens: Field required")
    config = body.get("output_config", {})
    _only(config, {"effort", "format"})
    schema = config.get("format", {}).get("schema")
    system = _text(body.get("system", ""))
    user = "\n\n".join(_text(message["content"]) for message in body["messages"])
    cap, effort = body["max_tokens"], config.get("effort")
    return Call(_title(schema), system, user, schema, cap, body["model"], "anthropic", effort)


def _check_schema(node, provider):
    def need(condition, what):
        _require(condition, f"Invalid schema for response_format: {what}.")

    need(set(node) <= KEYWORDS, f"{sorted(set(node) - KEYWORDS)} is not permitted")
    need(node.keys() & {"type", "anyOf", "$ref"}, "a schema must have a 'type' key")
    need(0 < len(node.get("enum", [0])) <= 1000, "an enum has 1 to 1000 values")
    if provider == "anthropic":
        need(not node.keys() & {"maxItems", "minimum", "maximum"}, "bounds are not supported")
        need(node.get("minItems", 0) <= 1, "'minItems' other than 0 or 1 is not supported")
    if node.get("type") == "array":
        need("items" in node, "array schema missing items")
    if node.get("type") == "object":
        need(node.get("additionalProperties") is False, "'additionalProperties' must be false")
        need(set(node.get("required", [])) == set(node["properties"]), "every key is required")
    nested = [*node.get("properties", {}).values(), *node.get("$defs", {}).values()]
    for child in [*nested, *node.get("anyOf", []), *([node["items"]] if "items" in node else [])]:
        _check_schema(child, provider)


def _title(schema):
    return (schema or {}).get("title", "")


def _text(content):
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def _only(given, known):
    _require(set(given) <= known, f"Unknown parameter: {sorted(set(given) - known)}.")


def _require(condition, message):
    if not condition:
        raise Fault("invalid", None, message)
