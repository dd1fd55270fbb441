"""Tavily and SearXNG."""

import re
from datetime import UTC, datetime
from email.utils import format_datetime
from urllib.parse import urlsplit

from aiohttp import web

from tests.fakes.web.content import rank

TAVILY_KEY = "tvly-stand-in"
RANGE_DAYS = {"day": 1, "week": 7, "month": 31, "year": 366}
SNIPPET_CHARS = 300


def tavily_error(status, message):
    return web.json_response({"detail": {"error": message}}, status=status)


def on_any(url, domains):
    host = f".{urlsplit(url).hostname}"
    return any(host.endswith("." + domain.removeprefix("*.")) for domain in domains)


def tavily_fault(body):
    choices = {
        "search_depth": ("basic", "advanced", "fast", "ultra-fast"),
        "topic": ("general", "news", "finance"),
        "time_range": tuple(RANGE_DAYS),
        "include_raw_content": (True, False, "markdown", "text"),
        "max_results": range(21),
    }
    if not body.get("query", "").strip():
        return "Query is missing."
    if len(body["query"]) > 400:
        return "Query is too long. Max query length is 400 characters."
    if "time_range" in body and "start_date" in body:
        return "When time_range is set, start_date cannot be set."
    wrong = [name for name, allowed in choices.items() if body.get(name, allowed[0]) not in allowed]
    return f"Invalid {wrong[0]}." if wrong else None


async def tavily(fake, request):
    body = await request.json()
    key = request.headers.get("Authorization")
    keyless = request.headers.get("X-Tavily-Access-Mode") == "keyless" and key is None
    if not keyless and key != f"Bearer {TAVILY_KEY}":
        return tavily_error(401, "Unauthorized: missing or invalid API key.")
    if fault := tavily_fault(body):
        return tavily_error(400, fault)
    pages = [
        page
        for page in fake.recent(
            fake.pages, body.get("start_date"), RANGE_DAYS.get(body.get("time_range"))
        )
        if not on_any(fake.address(page), body.get("exclude_domains", []))
        and (not body.get("include_domains") or on_any(fake.address(page), body["include_domains"]))
    ]
    results = []
    for place, page in enumerate(rank(body["query"], pages)[: body.get("max_results", 5)]):
        has_raw = body.get("include_raw_content") and (page.raw_content or not fake.serves(page))
        result = {
            "title": page.title,
            "url": fake.address(page),
            "content": page.text[:SNIPPET_CHARS],
            "score": round(0.9 - place / 25, 2),
            "raw_content": (page.text.strip() or page.title) if has_raw else None,
        }
        if page.moment and body.get("topic") == "news":
            result["published_date"] = format_datetime(page.moment.astimezone(UTC), usegmt=True)
        results.append(result)
    return web.json_response(
        {"query": body["query"], "results": results, "images": [], "response_time": fake.delay}
    )


async def searxng(fake, request):
    """Lists only pages that the stand-in serves, since the client will go on to fetch them."""
    text, time_range = request.query.get("q", ""), request.query.get("time_range")
    if request.query.get("format") != "json" or not fake.searxng_json:
        return web.Response(status=403, text="<h1>Forbidden</h1>", content_type="text/html")
    if not text.strip() or time_range not in (None, *RANGE_DAYS):
        return web.json_response({"error": "No query"}, status=400)
    if re.search(r"(?<!\S)!!", text):
        raise web.HTTPFound("/somewhere-else")
    served = [page for page in fake.pages if fake.serves(page)]
    pages = rank(
        re.sub(r"site:\S+", "", text), fake.recent(served, None, RANGE_DAYS.get(time_range))
    )
    results = [
        {
            "url": fake.address(page),
            "title": page.title,
            "content": page.text[:SNIPPET_CHARS],
            "engines": ["duckduckgo"],
            "publishedDate": page.moment and datetime.isoformat(page.moment),
        }
        for page in ([] if fake.searxng_blocked else pages)
    ]
    blocked = [["duckduckgo", "CAPTCHA"]] if fake.searxng_blocked else []
    return web.json_response({"query": text, "results": results, "unresponsive_engines": blocked})
