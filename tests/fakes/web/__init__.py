"""Every search service, and a small site, on one loopback server.

    async with fake_web([WebPage("https://a.example/x", "Title", "Text.")]) as web:
        os.environ.update(web.env)

Tavily finds every page, and Wikipedia those on `xx.wikipedia.org`. arXiv and OpenAlex find
`web.papers`, Commons `web.pictures`. SearXNG, which is off until it has an address, is turned on
by SEARXNG_BASE_URL=`web.searxng_url`. No reply leads a client to fetch from another host.
"""

import asyncio
import math
import random
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from hashlib import sha256
from urllib.parse import quote

from aiohttp import web

from tests.fakes.server import serve
from tests.fakes.web import engines, papers, wikis
from tests.fakes.web.content import AWKWARD_PAGES, Paper, Picture, WebPage
from tests.fakes.web.site import html_page, rss_feed

__all__ = ["AWKWARD_PAGES", "FakeWeb", "Paper", "Picture", "WebPage", "fake_web"]

# Name: method, path, handler, and the field that holds the query.
SERVICES = {
    "tavily": ("POST", "/tavily/search", engines.tavily, "query"),
    "searxng": ("GET", "/searxng/search", engines.searxng, "q"),
    "wikipedia": ("GET", "/wikipedia/{language}/w/api.php", wikis.wikipedia, "gsrsearch"),
    "commons": ("GET", "/commons/w/api.php", wikis.commons, "gsrsearch"),
    "arxiv": ("GET", "/arxiv/api/query", papers.arxiv, "search_query"),
    "openalex": ("GET", "/openalex/works", papers.openalex, "search"),
}


@dataclass
class Request:
    service: str  # A name in SERVICES, or "site".
    path: str
    params: dict  # From the query string and the JSON body.
    headers: dict


class FakeWeb:
    def __init__(self, pages):
        self.url = ""
        self.pages = list(pages)
        self.papers = []
        self.pictures = []
        self.queries = []
        self.requests = []
        self.now = None  # Once set, searches for recent pages leave out the older ones.

        # Faults hit the services named in `faulty`. Pages and feeds get theirs from `serve`.
        self.faulty = set(SERVICES)
        self.delay = 0.0
        self.fail_with = None  # A status, or a function that returns a response.
        self.failure_rate = 0.0
        self.retry_after = 1
        self.hold = None  # An asyncio.Event that answers wait for.

        self.searxng_json = True
        self.searxng_blocked = False
        self.arxiv_interval = 2.5  # Three seconds, less what a busy machine may shift a request by.
        self.arxiv_asked_at = -math.inf
        self.arxiv_empty_pages = 0
        self.openalex_searches_left = 100
        self.wiki_requests_left = 10  # For a client that gives no contact; shared with Commons.

        self._files = {}
        self._random = random.Random(0)
        self._arrival = asyncio.Condition()

    @property
    def env(self):
        return {
            "TAVILY_API_KEY": engines.TAVILY_KEY,
            "TAVILY_BASE_URL": f"{self.url}/tavily",
            "WIKIPEDIA_BASE_URL": f"{self.url}/wikipedia/{{language}}",
            "COMMONS_BASE_URL": f"{self.url}/commons",
            "ARXIV_BASE_URL": f"{self.url}/arxiv",
            "OPENALEX_BASE_URL": f"{self.url}/openalex",
            "FOOTNOTE_CONTACT": "operator@example.org",
            "FOOTNOTE_ALLOW_PRIVATE_URLS": "true",
        }

    @property
    def searxng_url(self):
        return f"{self.url}/searxng"

    def serve(self, path, body=b"", content_type="text/html", *, status=200, delay=0, headers=()):
        """Answer GET `path` with this body, and return its URL."""
        data = body.encode("utf-8", "replace") if isinstance(body, str) else body
        self._files[path] = (data, status, delay, {"Content-Type": content_type, **dict(headers)})
        return self.url + quote(path)

    def serve_feed(self, path, title, pages):
        """Serve pages as an RSS feed, and return its URL."""
        return self.serve(path, rss_feed(title, pages, self.address), "application/rss+xml")

    def asked(self, service):
        return [request for request in self.requests if request.service == service]

    async def received(self, count):
        """Wait until so many requests have arrived."""
        async with self._arrival:
            await self._arrival.wait_for(lambda: len(self.requests) >= count)

    def address(self, page):
        return self.url + page.url if page.url.startswith("/") else page.url

    def serves(self, page):
        return self.address(page).startswith(f"{self.url}/")

    def recent(self, pages, start_date, days):
        if self.now is None or not (start_date or days):
            return pages
        since = start_date or (self.now - timedelta(days=days)).isoformat()
        return [page for page in pages if not page.moment or page.moment.isoformat() >= since]

    def application(self):
        app = web.Application()
        for name, (method, path, handler, query_field) in SERVICES.items():
            app.router.add_route(method, path, self._service(name, handler, query_field))
        app.router.add_get("/{path:.*}", self._site)
        return app

    async def _record(self, service, request, query_field=None):
        params = dict(request.query) | (await request.json() if request.can_read_body else {})
        self.requests.append(Request(service, request.path, params, dict(request.headers)))
        if query_field in params:
            self.queries.append(params[query_field])
        async with self._arrival:
            self._arrival.notify_all()

    def _service(self, name, handler, query_field):
        async def handle(request):
            await self._record(name, request, query_field)
            if name in self.faulty:
                await asyncio.sleep(self.delay)
                if self.hold:
                    await self.hold.wait()
                if callable(self.fail_with):
                    return self.fail_with()
                if self.fail_with or self._random.random() < self.failure_rate:
                    return self._failure(name, request, self.fail_with or 500)
            return await handler(self, request)

        return handle

    def _failure(self, name, request, status):
        if status == 429 and "X-Tavily-Access-Mode" in request.headers:
            error = {
                "code": "rate_limited",
                "window": "hour",
                "retry_after_seconds": self.retry_after,
            }
            return web.json_response({"error": error}, status=429)
        if name == "tavily":
            return engines.tavily_error(status, "The request failed.")
        headers = {"Retry-After": str(self.retry_after)} if status == 429 else {}
        return web.Response(status=status, text="The request failed.", headers=headers)

    async def _site(self, request):
        await self._record("site", request)
        if request.path in self._files:
            data, status, delay, headers = self._files[request.path]
            await asyncio.sleep(delay)
            etag = f'"{sha256(data).hexdigest()[:16]}"'
            if status == 200 and request.headers.get("If-None-Match") == etag:
                return web.Response(status=304)
            return web.Response(body=data, status=status, headers={"ETag": etag, **headers})
        for page in self.pages:
            if self.address(page) == self.url + request.path:
                body = html_page(page).encode("utf-8", "replace")
                return web.Response(body=body, content_type="text/html", charset="utf-8")
        raise web.HTTPNotFound


@asynccontextmanager
async def fake_web(pages=()):
    fake = FakeWeb(pages)
    async with serve(fake.application()) as fake.url:
        yield fake
