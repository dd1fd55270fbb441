import asyncio
from dataclasses import replace

import pytest
from aiohttp.web import json_response

from agent.sources import Query, arxiv, pace
from tests.fakes.files import pdf
from tests.fakes.web import Paper
from tests.fakes.web.papers import OPENALEX_KEY, atom

QUERY = Query(text="What is the effect of sleep on long-term memory?*", kind="papers")
PAPER = Paper(
    "The effect of sleep on long-term memory",
    "We find that sleep helps memory when p < 0.05, and that more sleep helps more.",
    authors=("A. Author", "B. Writer"),
    doi="10.1000/sleep",
    arxiv_id="q-bio/0601001",
    journal="Sleep Letters",
)


@pytest.fixture(autouse=True)
def content(fake):
    fake.papers = [PAPER]


@pytest.mark.parametrize(
    ("source", "url", "doi", "publisher"),
    [
        ("arxiv", "https://arxiv.org/abs/q-bio/0601001v2", "10.48550/arXiv.q-bio/0601001", "arXiv"),
        ("openalex", "https://doi.org/10.1000/sleep", "10.1000/sleep", "Sleep Letters"),
        ("arxiv,openalex", "https://doi.org/10.1000/sleep", "10.1000/sleep", "Sleep Letters"),
    ],
)
async def test_a_paper_comes_once_with_its_reference(connect, meter, source, url, doi, publisher):
    (found,) = (await (await connect(FOOTNOTE_SOURCES=source)).search(QUERY, meter)).documents
    cited = found.source
    assert (cited.title, cited.authors, cited.year) == (PAPER.title, PAPER.authors, 2024)
    assert (cited.url, cited.doi, cited.publisher, cited.retracted) == (url, doi, publisher, False)
    assert found.pages[0].text == PAPER.text


@pytest.mark.parametrize("source", ["arxiv", "openalex", "arxiv,openalex"])
async def test_a_retracted_paper_is_flagged(connect, fake, meter, source):
    fake.papers = [replace(PAPER, retracted=True)]
    (found,) = (await (await connect(FOOTNOTE_SOURCES=source)).search(QUERY, meter)).documents
    assert found.source.retracted


async def test_a_withdrawn_preprint_does_not_taint_the_published_paper(connect, fake, meter):
    fake.papers = [replace(PAPER, arxiv_id=None), replace(PAPER, doi=None, retracted=True)]
    (found,) = (await (await connect()).search(QUERY, meter)).documents
    assert (found.source.doi, found.source.retracted) == (PAPER.doi, False)


async def test_an_open_paper_is_read_by_page(connect, fake, meter):
    fake.papers = [replace(PAPER, pdf=pdf(PAPER.text, "Naps raised recall by 12 percent."))]
    (found,) = (await (await connect()).search(QUERY, meter)).documents
    assert (found.pages[1].number, found.pages[1].text) == (2, "Naps raised recall by 12 percent.")
    assert (found.source.doi, found.source.digest, found.warnings) == (PAPER.doi, None, ())


async def test_recent_leaves_out_old_papers(connect, fake, meter):
    fake.papers = [replace(PAPER, year=2001)]
    web = await connect()
    results = await web.search(QUERY.but(recent_days=365), meter)
    assert (results.documents, results.failures) == ((), ())
    assert (await web.search(QUERY.but(recent_days=10**9), meter)).documents


async def test_openalex_works_may_lack_any_field(connect, fake, meter):
    bare = {"id": "https://openalex.org/W1", "abstract_inverted_index": {"Hello": [0]}}
    nulls = dict.fromkeys(["doi", "title", "primary_location", "open_access", "publication_year"])
    works = [{"id": "https://openalex.org/W2"}, bare | nulls | {"authorships": [{"author": None}]}]
    fake.fail_with = lambda: json_response({"results": works})
    (found,) = (await (await connect(FOOTNOTE_SOURCES="openalex")).search(QUERY, meter)).documents
    assert (found.source.url, found.source.doi, found.pages[0].text) == (bare["id"], None, "Hello")


async def test_openalex_is_left_alone_once_the_day_is_spent(connect, fake, meter):
    web = await connect(FOOTNOTE_SOURCES="openalex")
    fake.openalex_searches_left = 0
    for text in ("sleep", "memory"):
        (failure,) = (await web.search(QUERY.but(text=text), meter)).failures
        assert "Try again in 5 hours, or set OPENALEX_API_KEY" in failure
    assert len(fake.requests) == 1


async def test_the_openalex_key_stays_out_of_the_address(connect, fake, meter):
    web = await connect(FOOTNOTE_SOURCES="openalex", OPENALEX_API_KEY=OPENALEX_KEY)
    assert (await web.search(QUERY, meter)).documents
    assert fake.requests[0].headers["Authorization"] == f"Bearer {OPENALEX_KEY}"
    assert OPENALEX_KEY not in str(fake.requests[0].params)


async def test_arxiv_is_skipped_rather_than_asked_too_often(connect, fake, meter, monkeypatch):
    monkeypatch.setattr(arxiv, "SECONDS_BETWEEN_REQUESTS", 600)
    web = await connect(FOOTNOTE_SOURCES="arxiv")
    first, second = await asyncio.gather(
        *(web.search(QUERY.but(text=text), meter) for text in ("sleep", "memory"))
    )
    assert first.documents
    assert "skipped to stay within its rate limit" in second.failures[0]
    assert len(fake.asked("arxiv")) == meter.usage.searches == 1


def test_requests_are_booked_three_seconds_apart(monkeypatch):
    monkeypatch.setattr(pace, "monotonic", lambda: 100)
    arxivs = pace.Pace(1, 3, at_once=1)
    assert [arxivs.reserve() for _ in range(3)] == [100, 103, None]


@pytest.mark.parametrize(("empty_pages", "found", "failures"), [(1, 1, 0), (2, 0, 1)])
async def test_a_wrongly_empty_arxiv_page(connect, fake, meter, empty_pages, found, failures):
    fake.arxiv_empty_pages = empty_pages
    results = await (await connect(FOOTNOTE_SOURCES="arxiv")).search(QUERY, meter)
    assert (len(results.documents), len(results.failures)) == (found, failures)


@pytest.mark.parametrize("status", [200, 400])
async def test_an_arxiv_error_is_no_paper_and_no_outage(connect, fake, meter, status):
    error = "<entry><id>http://arxiv.org/api/errors#bad</id><title>Error</title></entry>"
    fake.fail_with = lambda: atom(1, [error], status)
    web = await connect(FOOTNOTE_SOURCES="arxiv")
    assert "Reword it" in (await web.search(QUERY, meter)).failures[0]
    fake.fail_with = None
    assert (await web.search(QUERY, meter)).documents
