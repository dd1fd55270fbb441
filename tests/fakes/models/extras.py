"""The routes beside chat: embeddings, images, and Ollama's own API."""

import base64
import math
import re
import struct
import zlib

from aiohttp import web

from tests.fakes.models.script import count_tokens

OLLAMA_MODEL = "small:1b"
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


def hashed_words(text):
    """A unit vector that is nearer to another the more words they share. Takes token ids too."""
    vector = [0.0] * 256
    for word in re.findall(r"\w+", text.lower()) if isinstance(text, str) else text:
        vector[zlib.crc32(str(word).encode()) % len(vector)] += 1
    length = math.hypot(*vector) or 1
    return [value / length for value in vector]


def embeddings(models, body):
    given = body["input"]
    texts = [given] if isinstance(given, str) or isinstance(given[0], int) else given
    tokens = sum(count_tokens(text) if isinstance(text, str) else len(text) for text in texts)
    vectors = [models.embed(text) for text in texts]
    if body.get("encoding_format") == "base64":
        vectors = [base64.b64encode(struct.pack(f"<{len(v)}f", *v)).decode() for v in vectors]
    data = [{"object": "embedding", "index": i, "embedding": v} for i, v in enumerate(vectors)]
    usage = {"prompt_tokens": tokens, "total_tokens": tokens}
    return {"object": "list", "model": body["model"], "data": data, "usage": usage}


def image(models, body):
    models.drawings.append(body["prompt"])
    usage = {"input_tokens": count_tokens(body["prompt"]), "output_tokens": 272}
    return {"created": 1, "data": [{"b64_json": base64.b64encode(PNG).decode()}], "usage": usage}


def ollama_routes(models):
    loaded = []

    async def tags(request):
        return web.json_response({"models": [{"name": name} for name in models.installed]})

    async def running(request):
        context = models.context or 4096
        return web.json_response(
            {"models": [{"name": n, "context_length": context} for n in loaded]}
        )

    async def show_or_load(request):
        name = (await request.json())["model"]
        name += "" if ":" in name else ":latest"
        if name not in models.installed:
            return web.json_response({"error": f"model '{name}' not found"}, status=404)
        if request.match_info["action"] == "generate":
            loaded.append(name)
            return web.json_response({"model": name, "done": True, "done_reason": "load"})
        return web.json_response({"capabilities": models.installed[name]})

    return [
        web.get("/ollama/api/tags", tags),
        web.get("/ollama/api/ps", running),
        web.post("/ollama/api/{action:show|generate}", show_or_load),
    ]
