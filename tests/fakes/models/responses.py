"""Answers and errors in each provider's own shape and words."""

import math

from aiohttp import web

from tests.fakes.models.limits import duration

FINISH = {
    "google": {"stop": "STOP", "length": "MAX_TOKENS", "refusal": "SAFETY"},
    "anthropic": {"stop": "end_turn", "length": "max_tokens"},
}


def answer(call, reply, reasoning_tokens):
    if call.provider == "google":
        return _gemini_answer(call, reply, reasoning_tokens)
    if call.provider == "anthropic":
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": call.model,
            "content": [{"type": "text", "text": reply.text}] if reply.text else [],
            "stop_reason": FINISH["anthropic"].get(reply.finish, "refusal"),
            "usage": {"input_tokens": call.input_tokens, "output_tokens": call.output_tokens},
        }
    message, finish = {"role": "assistant", "content": reply.text}, reply.finish
    if reasoning_tokens and call.provider in ("groq", "ollama"):
        message["reasoning"] = 'Perhaps {"heading": "A thought"} would do.'
    if finish == "refusal" and call.provider == "openai":
        message, finish = {**message, "content": None, "refusal": reply.text or "No."}, "stop"
    elif finish == "refusal":
        finish = "content_filter"
    choices = [] if finish == "blocked" else [{"message": message, "finish_reason": finish}]
    return chat(call, "chat.completion", choices, usage=usage(call, reasoning_tokens))


def chat(call, kind, choices, **more):
    head = {"id": "chatcmpl-1", "object": kind, "created": 1, "model": call.model}
    return {**head, "choices": [{"index": 0, **choice} for choice in choices], **more}


def usage(call, reasoning_tokens):
    return {
        "prompt_tokens": call.input_tokens,
        "completion_tokens": call.output_tokens,
        "total_tokens": call.input_tokens + call.output_tokens,
        "completion_tokens_details": {"reasoning_tokens": reasoning_tokens},
    }


def _gemini_answer(call, reply, reasoning_tokens):
    if reply.finish == "blocked":
        return {"promptFeedback": {"blockReason": "SAFETY"}}
    content = {"role": "model", "parts": [{"text": reply.text}]}
    return {
        "candidates": [{"content": content, "finishReason": FINISH["google"][reply.finish]}],
        "usageMetadata": {
            "promptTokenCount": call.input_tokens,
            "candidatesTokenCount": call.output_tokens - reasoning_tokens,
            "thoughtsTokenCount": reasoning_tokens,
            "totalTokenCount": call.input_tokens + call.output_tokens,
        },
    }


def refusal(provider, fault, key):
    wait, headers = fault.retry_after, {}
    if fault.kind == "daily_quota" and not fault.used:
        wait = max(wait or 0, 3600)
    if wait is not None and fault.kind in ("outage", "rate_limit", "daily_quota"):
        # Real services round up to whole seconds. Shorter waits stay exact, to keep tests quick.
        headers["retry-after"] = str(math.ceil(wait)) if wait >= 1 else f"{wait:.4f}"
    if provider == "google":
        status, body = _gemini_error(fault, wait)
        headers = headers if fault.kind == "outage" else {}
    elif provider == "anthropic":
        status, body = _anthropic_error(fault)
    else:
        status, body = _chat_error(provider, fault, wait, key)
    return web.json_response(body, status=status, headers=headers)


def _chat_error(provider, fault, wait, key):
    limit, requested = fault.limit, fault.requested
    period = "day (TPD)" if fault.kind == "daily_quota" else "minute (TPM)"
    on = f"for this model in organization `org_1` on {fault.message or 'tokens per ' + period}"
    reached = f"Rate limit reached {on}: Limit {limit}, Used {fault.used}, Requested {requested}."
    reached += "" if wait is None else f" Please try again in {duration(wait)}."
    too_large = f"Request too large {on}: Limit {limit}, Requested {requested}, please reduce it."
    too_long = (
        f"This model's maximum context length is {limit} tokens. However, you requested "
        f"{requested} tokens."
    )
    errors = {
        "outage": (503, None, "The server is overloaded."),
        "rate_limit": (429, "rate_limit_exceeded", reached),
        "daily_quota": (429, "rate_limit_exceeded", reached),
        "too_large": (413 if provider == "groq" else 429, "rate_limit_exceeded", too_large),
        "no_credit": (429, "insufficient_quota", "You exceeded your current quota."),
        "bad_key": (401, "invalid_api_key", f"Incorrect API key provided: {key}."),
        "no_model": (404, "model_not_found", "The model does not exist."),
        "context": (400, "context_length_exceeded", too_long),
        "bad_generation": (400, "json_validate_failed", "Failed to generate JSON."),
        "invalid": (400, None, fault.message),
    }
    if provider == "groq":
        errors["context"] = (400, None, "Please reduce the length of the messages or completion.")
    status, code, message = errors[fault.kind]
    kind = "tokens" if code == "rate_limit_exceeded" else "invalid_request_error"
    error = {"message": message, "type": kind, "code": code}
    if fault.kind == "bad_generation":  # The model's own text, which may look like another error.
        error["failed_generation"] = '{"text": "Your credit balance is'
    if fault.kind == "context" and fault.message == "llama.cpp":
        error = {"code": 400, "type": "exceed_context_size_error", "n_ctx": limit}
        error |= {"message": "the request exceeds the available context size"}
        error |= {"n_prompt_tokens": requested}
    return status, {"error": error}


def _gemini_error(fault, wait):
    too_long = (
        f"The input token count ({fault.requested}) exceeds the maximum number of tokens allowed "
        f"({fault.limit})."
    )
    limit = 0 if fault.kind == "no_credit" else 20
    quota = f"You exceeded your current quota, check your plan and billing details. limit: {limit}"
    code, status, message = {
        "outage": (503, "UNAVAILABLE", "The model is overloaded."),
        "bad_key": (400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key."),
        "no_model": (404, "NOT_FOUND", "The model is not found for API version v1beta."),
        "context": (400, "INVALID_ARGUMENT", too_long),
        "invalid": (400, "INVALID_ARGUMENT", fault.message),
    }.get(fault.kind, (429, "RESOURCE_EXHAUSTED", quota))
    details = []
    if code == 429:
        period = "Minute" if fault.kind == "rate_limit" else "Day"
        violation = {"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel-FreeTier"}
        # Gemini suggests a short wait even when the day's quota is gone.
        delay = (wait or 0) if period == "Minute" else 20
        details = [
            {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [violation]},
            {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{delay}s"},
        ]
    return code, {"error": {"code": code, "status": status, "message": message, "details": details}}


def _anthropic_error(fault):
    too_long = f"prompt is too long: {fault.requested} tokens > {fault.limit} maximum"
    status, kind, message = {
        "outage": (529, "overloaded_error", "Overloaded"),
        "bad_key": (401, "authentication_error", "invalid x-api-key"),
        "no_model": (404, "not_found_error", "model: not found"),
        "no_credit": (400, "invalid_request_error", "Your credit balance is too low."),
        "context": (400, "invalid_request_error", too_long),
        "invalid": (400, "invalid_request_error", fault.message),
    }.get(fault.kind, (429, "rate_limit_error", "This request would exceed your rate limit."))
    return status, {"type": "error", "error": {"type": kind, "message": message}}
