"""Wikipedia and Wikimedia Commons."""

from urllib.parse import quote, urlsplit

from aiohttp import web

from tests.fakes.web.content import rank

THUMBNAIL_WIDTHS = ("120", "250", "330", "500", "960", "1280", "1920")


def answer(pages):
    # The real order is arbitrary too: only `index` gives the rank.
    found = {"query": {"pages": pages[::-1]}} if pages else {}
    return web.json_response({"batchcomplete": True, **found})


def refusal(fake, request):
    query, agent = request.query, request.headers.get("User-Agent", "Python")
    if agent.startswith("Python"):
        return web.Response(status=403, text="Please set a user-agent.")
    if "@" not in agent and "://" not in agent:
        fake.wiki_requests_left -= 1
        if fake.wiki_requests_left < 0:
            return web.Response(status=429, text="Too many requests", headers={"Retry-After": "60"})
    if (query.get("action"), query.get("format"), query.get("formatversion")) != (
        "query",
        "json",
        "2",
    ):
        return web.Response(text="<html>MediaWiki API help</html>", content_type="text/html")
    if "generator" in query and not 0 < len(query.get("gsrsearch", "")) <= 300:
        return web.json_response({"error": {"code": "cirrussearch-query-too-long", "info": "..."}})
    return None


async def wikipedia(fake, request):
    """Its articles are the pages whose URL is on the asked language's Wikipedia."""
    if (refused := refusal(fake, request)) is not None:
        return refused
    query, host = request.query, f"{request.match_info['language']}.wikipedia.org"
    articles = [page for page in fake.pages if urlsplit(page.url).hostname == host]
    if "pageids" in query:
        found = [articles[int(number) - 1] for number in query["pageids"].split("|")]
    else:
        found = rank(query["gsrsearch"], articles, every_word=True)[: int(query["gsrlimit"])]
    pages = []
    for index, article in enumerate(found, 1):
        page = {"pageid": articles.index(article) + 1, "title": article.title, "index": index}
        if query.get("inprop") == "url":
            page["fullurl"] = article.url
        if "exintro" in query:
            page["extract"] = article.text.split("\n==")[0]
        elif index == 1:
            page["extract"] = article.text
        pages.append(page)
    return answer(pages)


async def commons(fake, request):
    if (refused := refusal(fake, request)) is not None:
        return refused
    query = request.query
    if query.get("iiurlwidth") not in THUMBNAIL_WIDTHS:
        return web.Response(status=400, text="Use a standard thumbnail width.")
    pictures = fake.pictures if query.get("gsrnamespace") == "6" else []
    pages = []
    for index, picture in enumerate(rank(query["gsrsearch"], pictures, every_word=True), 1):
        name = picture.title.replace(" ", "_")
        credits = {
            "Artist": picture.author,
            "LicenseShortName": picture.licence,
            "ImageDescription": picture.text,
        }
        info = {
            "thumburl": fake.serve(f"/thumb/960px-{name}", picture.data, picture.mime),
            "descriptionurl": f"https://commons.wikimedia.org/wiki/File:{quote(name)}",
            "mime": picture.mime,
            "extmetadata": {key: {"value": value} for key, value in credits.items() if value},
        }
        pages.append({"title": f"File:{picture.title}", "index": index, "imageinfo": [info]})
    return answer(pages[: int(query["gsrlimit"])])
