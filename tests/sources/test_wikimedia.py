import pytest
from aiohttp.web import json_response

from agent.sources import Query, SourceError
from tests.fakes.web import Picture, WebPage

QUERY = Query(text="Deich?", kind="encyclopedia", language="de-AT")


@pytest.fixture(autouse=True)
def content(fake):
    fake.pages = [
        WebPage(
            f"https://de.wikipedia.org/wiki/Deich_{n}",
            f"Deich {n}",
            "Ein Deich. " * (3 - n) + "\n\n== Bau ==\nAus Klei.",
        )
        for n in range(3)
    ]


async def test_the_best_articles_are_whole_and_in_the_language_asked(connect, fake, meter):
    results = await (await connect(FOOTNOTE_SOURCES="wikipedia")).search(QUERY, meter)
    assert [(each.source.title, each.pages[0].text) for each in results.documents] == [
        ("Deich 0", "Ein Deich. Ein Deich. Ein Deich.\nBau\nAus Klei."),
        ("Deich 1", "Ein Deich. Ein Deich.\nBau\nAus Klei."),
        ("Deich 2", "Ein Deich."),
    ]
    assert all("operator@example.org" in each.headers["User-Agent"] for each in fake.requests)
    assert meter.usage.searches == 1


@pytest.mark.parametrize("language", ["other.example/#", "", "Deutsch"])
async def test_only_a_language_code_enters_the_address(connect, fake, meter, language):
    web = await connect(FOOTNOTE_SOURCES="wikipedia")
    results = await web.search(QUERY.but(language=language, text="屋上" * 400), meter)
    assert (results.failures, fake.requests[0].path) == ((), "/wikipedia/en/w/api.php")


async def test_without_a_contact_ten_requests_a_minute_are_shared(connect, fake, meter):
    web = await connect(FOOTNOTE_SOURCES="wikipedia,commons", FOOTNOTE_CONTACT="")
    for days in range(10, 16):
        assert (await web.search(QUERY.but(recent_days=days), meter)).documents
    with pytest.raises(SourceError, match="set FOOTNOTE_CONTACT"):
        await web.pictures("Deich", 1)
    assert len(fake.requests) == 10


async def test_a_limit_that_others_used_up_is_obeyed_by_both(connect, fake, meter):
    web = await connect(FOOTNOTE_SOURCES="wikipedia,commons", FOOTNOTE_CONTACT="")
    fake.wiki_requests_left = 0
    (failure,) = (await web.search(QUERY, meter)).failures
    assert "Try again in 1 minute, or set FOOTNOTE_CONTACT" in failure
    with pytest.raises(SourceError, match="limiting requests"):
        await web.pictures("Deich", 1)
    assert len(fake.requests) == 1


async def test_an_error_with_status_200_is_a_failure(connect, fake, meter):
    fake.fail_with = lambda: json_response({"error": {"code": "cirrussearch-too-busy-error"}})
    results = await (await connect(FOOTNOTE_SOURCES="wikipedia")).search(QUERY, meter)
    assert "Wikipedia could not search (cirrussearch-too-busy-error)" in results.failures[0]


async def test_pictures_come_with_their_credit(connect, fake):
    artist = '<span>Unknown</span><span style="display: none;">Unknown</span> &amp; <b>Co</b>'
    fake.pictures = [Picture("Sea dyke.png", "<p>A <i>dyke</i>.</p>", b"pixels", artist)]
    web = await connect()
    (picture,) = await web.pictures("dyke", 3)
    assert (picture.title, picture.description) == ("Sea dyke", "A dyke.")
    assert (picture.author, picture.licence) == ("Unknown & Co", "CC BY-SA 4.0")
    assert picture.page_url == "https://commons.wikimedia.org/wiki/File:Sea_dyke.png"
    assert await web.download(picture.image_url) == b"pixels"


async def test_only_pictures_that_may_be_reused_are_offered(connect, fake):
    licences = [None, "Fair use", "CC BY-NC 4.0", "CC BY-ND 2.0", "GFDL", "CC0", "CC BY 3.0 de"]
    fake.pictures = [Picture("Dyke.png", "", licence=licence) for licence in licences]
    fake.pictures += [
        Picture("Dyke.webm", "", mime="video/webm"),
        Picture("Dyke.png", "", author=None),  # The licence demands a credit that is missing.
        Picture("Dyke.png", "", author=None, licence="Public domain"),
    ]
    web = await connect()
    offered = [picture.licence for picture in await web.pictures("dyke", 9)]
    assert offered == ["CC0", "CC BY 3.0 de", "Public domain"]
    assert len(await web.pictures("dyke", 2)) == 2


async def test_commons_is_not_asked_unless_it_is_among_the_sources(connect, fake):
    with pytest.raises(SourceError, match="Add commons to FOOTNOTE_SOURCES"):
        await (await connect(FOOTNOTE_SOURCES="tavily")).pictures("dyke", 1)
    assert fake.requests == []
