from urllib.parse import quote

import pytest
from lxml.html import fragment_fromstring

from agent.messages import Button
from agent.report.model import Code, Origin
from agent.store import files, listings
from agent.text import escape
from bot.web.diff import compare
from bot.web.markdown import to_html
from tests.fakes import reports
from tests.fakes.reports import MARKUP, prose, report, said, section
from tests.web.support import form, parsed, store, texts


async def requests(db):
    lines = await listings.threads_on(db, ["web"], 9)
    return [turn.request for line in lines for turn in await listings.exchanges(db, line.id)]


@pytest.mark.filterwarnings("ignore::aiohttp.BadContentDispositionHeader")
async def test_a_form_becomes_one_request_however_often_it_is_sent(db, client):
    fields = {"key": "k", "text": "heat\r\npumps", "words": "300", "depth": "quick", "no_web": "on"}
    attach = {"a;b; ü.txt": b"one\r\n--", "empty.txt": b""}
    for _ in range(2):
        sent = await client.post("/", data=form(attach, **fields))
    (request,) = await requests(db)
    assert (request.text, request.words, request.depth) == ("heat\npumps", 300, "quick")
    assert not request.web
    assert {file.name: await files.load(db, file) for file in request.files} == attach
    page = await parsed(sent)
    assert texts(page, "//*[@class='headline']") == ["Queued"]
    assert page.xpath("//*[@id='composer']//*[@name='no_web']/@checked")

    stopped = await parsed(await client.post(sent.url.path, data=form(text="stop")))
    assert texts(stopped, "//*[@class='message']") == ["", "Stopped."]
    await client.post("/", data=form(news="yes"))
    assert (await requests(db))[0].command == "news"


async def test_bad_forms_say_what_to_do(db, client):
    for data, advice in [
        (form(text=" "), "Write a topic"),
        (form(text="x", words="-3"), "whole number"),
        (form(text="x", depth="abyssal"), "quick, standard, deep"),
        (form(text="x" * 300_000), "Attach the text as a file"),
        ({"text": "x"}, "send it again"),
    ]:
        refused = await client.post("/", data=data)
        assert refused.status in (400, 413)
        assert advice in await refused.text()
    assert await requests(db) == []


async def test_files_over_a_limit_are_named_and_the_rest_go_on(db, client, monkeypatch):
    monkeypatch.setattr("agent.readers.limits.MAX_FILE_BYTES", 5)
    attach = {"big.txt": b"123456"} | {f"{n}.txt": b"%d" % n for n in range(1, 21)}
    await client.post("/", data=form(attach, text="summarise"))
    (request,) = await requests(db)
    assert len(request.files) == 19
    assert "big.txt" in request.problems[0]
    assert "from 20.txt on" in request.problems[1]


async def test_saved_threads_are_listed_and_searched(db, client):
    await store(db, reports.code(), thread="terminal:a/b {c}?")
    await store(db, thread="web:2", text="Ferry timetables")
    await store(db, reports.code(), thread="slack:3")
    listed = await parsed(await client.get("/threads"))
    paths = listed.xpath("//main//a/@href")
    assert len(paths) == len(listed.xpath("//main//*[@class='unseen']")) == 2
    for path in paths:
        page = await parsed(await client.get(path))
    assert not page.xpath("//*[@class='unseen']")
    assert (await client.get(page.xpath("//*[@class='card']/a/@href")[0])).status == 200
    found = await parsed(await client.get("/threads?q=FERRY"))
    assert texts(found, "//main//a") == ["Ferry timetables"]
    for path in ("slack:3", "slack:3/reports/1/1", "web:2/reports/1/1", "web:2/files/0/x", "%00"):
        assert (await client.get(f"/threads/{path}")).status == 404


async def test_markup_stays_text_in_pages_and_headers(db, client):
    name = '<b>"ü";\\x.html'
    first = reports.filled_with(MARKUP)
    buttons = [Button(label=MARKUP, says=f'"{MARKUP}')]
    await store(db, first, text=MARKUP, attach={name: b"<script>"}, message=escape(MARKUP))
    origin = Origin(parent=1, asked=MARKUP)
    second = reports.filled_with(f"{MARKUP} again").but(version=2, origin=origin)
    await store(db, second, buttons=buttons)
    base = "/threads/web:1"
    for path in (f"{base}/reports/1/2", f"{base}/reports/1/2/changes", "/threads", base):
        page = await parsed(await client.get(path))
        assert not page.xpath("//b | //script[not(@src='/app.js')]")
        assert MARKUP in page.body.text_content()
    assert texts(page, "//*[@class='message']")[0] == MARKUP
    file = await client.get(page.xpath("//*[@class='files']//@href")[0])
    assert file.content_type == "application/octet-stream"
    assert file.headers["Content-Disposition"] == (
        "attachment; filename=\"_b__u____x.html\"; filename*=UTF-8''" + quote('<b>"ü";_x.html')
    )


def test_messages_link_only_to_the_web_and_load_nothing():
    markdown = (
        "[a](javascript:x) [b](//other.example) ![c](https://a.example/c.png) <img src=x>\n\n"
        "https://a.example/r/1\n\n[mine](/threads/web%3A1)"
    )
    root = fragment_fromstring(to_html(markdown), create_parent=True)
    assert not root.xpath("//img")
    wanted = ["https://a.example/c.png", "https://a.example/r/1", "/threads/web%3A1"]
    assert root.xpath("//@href") == wanted


def test_citations_in_a_message_are_set_apart_from_its_text():
    markdown = r"It hums. [2, p. 4, 5] [[3]](https://a.example) \<b>[2024] a[1] `rows[0]`"
    root = fragment_fromstring(to_html(markdown), create_parent=True)
    assert root.xpath("//*[@class='marker']/text()") == ["[2, p. 4, 5]", "[3]"]
    assert root.text_content().strip() == "It hums. [2, p. 4, 5] [3] <b>[2024] a[1] rows[0]"


def test_a_diff_shows_words_sentences_sections_and_code():
    def version(title, price, extra, code, *others):
        costs = section("Costs", prose(said("It hums."), said(f"It costs {price} in all."), extra))
        listing = section("Code", Code(text=f"import os\n{code}"))
        return report(title, [costs.but(id="a"), listing.but(id="b"), *others])

    same = section("Same", prose(said("So."))).but(id="c")
    gone = section("Noise", prose(said("Quiet."))).but(id="d")
    old = version("Pumps", "1,200", said("Fitters are few."), "x = 1", same, gone)
    new = version("Heat Pumps", "1,500", said("Grants help"), "x = 2", same)
    signs = {"same": "{}", "del": "[-{}]", "ins": "[+{}]"}
    shown = [
        "".join(signs[kind].format(text) for kind, text in line)
        for part in compare(old, new)
        for line in (part.heading, *part.lines)
    ]
    assert shown == [
        *("[+Heat ]Pumps", "Costs", "It hums.", "It costs [-1,200 ][+1,500 ]in all."),
        *("[-Fitters are few.]", "[+Grants help]", "Code", "import os", "x = [-1][+2]"),
        *("[-Noise]", "[-Quiet.]"),
    ]
    assert compare(new, new) == []


@pytest.mark.parametrize(
    ("typed", "command", "text"),
    [
        ("/news", "news", ""),
        ("/News settings", "news", "settings"),
        ("/research tides", "research", "tides"),
        ("/newsroom layouts", None, "/newsroom layouts"),
    ],
)
async def test_a_slash_command_means_what_it_does_in_chat(db, client, typed, command, text):
    await client.post("/", data=form(text=typed))
    assert [(request.command, request.text) for request in await requests(db)] == [(command, text)]
