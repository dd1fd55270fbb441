from datetime import UTC, datetime, timedelta

import pytest
from aiohttp.web import Response, json_response

from agent.sources import Query
from tests.fakes.web import AWKWARD_PAGES, WebPage

PUMPS = WebPage(
    "https://www.energy.example/pumps",
    "Heat pumps",
    "# Costs\n\n* [Home](/)\n\nA heat pump costs **12,000 euros**.",
    published="2026-03-02T08:00:00+01:00",
)


@pytest.fixture(params=["with a key", "keyless"])
async def web(request, connect, fake):
    fake.pages = [WebPage("https://b.example/", "Boilers", "Gas boilers give heat."), PUMPS]
    key = {"TAVILY_API_KEY": ""} if request.param == "keyless" else {}
    return await connect(FOOTNOTE_SOURCES="tavily", **key)


async def test_results_come_best_first_and_clean_without_a_fetch(web, fake, meter):
    results = await web.search(Query(text="heat pump costs"), meter)
    best, second = results.documents
    assert (best.source.title, best.source.url) == (PUMPS.title, PUMPS.url)
    assert best.source.publisher == "energy.example"
    assert best.source.published is None
    assert best.pages[0].text == "Costs\nA heat pump costs 12,000 euros."
    assert second.source.title == "Boilers"
    assert (results.failures, len(fake.requests), meter.usage.searches) == ((), 1, 1)


async def test_news_comes_with_its_date(web, meter):
    (found,) = (await web.search(Query(text="pump", kind="news"), meter)).documents
    assert found.source.published == datetime(2026, 3, 2, 7, tzinfo=UTC)


async def test_a_page_of_nothing_but_links_falls_back_to_its_snippet(web, fake, meter):
    result = {"url": fake.url, "content": "One. [...] Two.", "raw_content": "* [Home](/)"}
    fake.fail_with = lambda: json_response({"results": [result]})
    (found,) = (await web.search(Query(text="heat"), meter)).documents
    assert (found.pages[0].text, fake.asked("site")) == ("One.\nTwo.", [])


async def test_nothing_found_is_no_failure(web, meter):
    results = await web.search(Query(text="pension rules of the Vellmark ferry guild"), meter)
    assert (results.documents, results.failures) == ((), ())


async def test_a_long_query_is_made_to_fit(web, fake, meter):
    results = await web.search(Query(text="heat pump \ud83d in a stone cottage " * 30), meter)
    assert results.documents
    assert 350 < len(fake.queries[0]) < 400


async def test_broken_characters_and_special_tokens_are_ordinary_text(web, fake, meter):
    fake.pages = list(AWKWARD_PAGES)
    stored = (await web.search(Query(text="text encoding"), meter)).model_dump_json()
    assert "Broken emoji \ufffd in text" in stored
    assert "half an emoji \ufffd behind" in stored
    assert "the string <|endoftext|> marks" in stored


async def test_text_without_spaces_is_found_and_kept_whole(web, fake, meter):
    text = "屋上緑化の維持費は年間で一平方メートルあたり千円です。" * 800
    fake.pages.append(WebPage("https://jp.example/", "屋上", text))
    (found,) = (await web.search(Query(text="屋上緑化の維持費", language="ja"), meter)).documents
    assert found.pages[0].text == text


async def test_wishes_are_passed_on(web, fake, meter):
    query = Query(
        text="heat",
        kind="news",
        sites=("https://www.energy.example/", ".gov"),
        excluded_sites=("b.example", "energy.example/shop"),
        recent_days=7,
    )
    await web.search(query, meter)
    await web.search(Query(text="heat", recent_days=90), meter)
    week, quarter = (request.params for request in fake.requests)
    assert (week["topic"], week["time_range"]) == ("news", "week")
    assert week["include_domains"] == ["energy.example", "*.gov"]
    assert week["exclude_domains"] == ["b.example"]
    assert quarter["start_date"] == str(datetime.now(UTC).date() - timedelta(days=90))


@pytest.mark.parametrize(
    ("fault", "words", "requests"),
    [
        (500, "Tavily is failing (HTTP 500). Try again later.", 5),
        (401, "TAVILY_API_KEY", 1),
        (lambda: Response(text="<html>Sign in to the Wi-Fi</html>"), "not be understood", 1),
    ],
)
async def test_a_failure_is_never_nothing_found(web, fake, meter, fault, words, requests):
    fake.fail_with = fault
    (failure,) = (await web.search(Query(text="heat"), meter)).failures
    assert words in failure
    assert len(fake.requests) == meter.usage.searches == requests


async def test_only_web_links_are_taken_and_odd_results_cost_only_themselves(web, fake, meter):
    urls = ["javascript:alert(1)", "file:///notes", "https://a:b@c.example/", None, "http://["]
    results = [{"url": url, "title": "Bad", "raw_content": "Bad."} for url in urls]
    results += [None, {"url": "https://ok.example/a b", "title": None, "raw_content": "Fine."}]
    fake.fail_with = lambda: json_response({"results": results})
    (found,) = (await web.search(Query(text="heat"), meter)).documents
    assert (found.source.url, found.source.title) == ("https://ok.example/a%20b", "ok.example")


@pytest.mark.parametrize(("status", "words"), [(432, "no credits"), (433, "pay-as-you-go")])
async def test_a_spent_plan_is_not_retried(connect, fake, meter, status, words):
    web = await connect(FOOTNOTE_SOURCES="tavily")
    fake.fail_with = status
    (failure,) = (await web.search(Query(text="heat"), meter)).failures
    assert words in failure
    assert [request.headers["X-Client-Source"] for request in fake.requests] == ["langchain-tavily"]


@pytest.mark.parametrize(("seconds", "wait"), [(600, "10 minutes"), (None, "1 minute")])
async def test_the_keyless_limit_is_obeyed_and_explained(connect, fake, meter, seconds, wait):
    web = await connect(FOOTNOTE_SOURCES="tavily", TAVILY_API_KEY="")
    fake.fail_with, fake.retry_after = 429, seconds
    for text in ("heat", "pumps"):
        assert (await web.search(Query(text=text), meter)).failures == (
            f"Tavily is limiting requests. Try again in {wait}, "
            "or set TAVILY_API_KEY for a higher limit.",
        )
    assert len(fake.requests) == meter.usage.searches == 1
