import subprocess
import sys

import pytest

from agent.readers import UnreadableFile, read_web_page, web
from agent.readers.formats import parse

URL = "https://example.org/roofs"
STORY = [
    f"Paragraph {n} says that the café’s roof in the valley loses a great deal of heat in winter."
    for n in range(8)
]
TABLE = (
    "<table><tr><th rowspan=2>Town<th colspan=2>Homes<tr><th>Old<th>New"
    "<tr><td>Ash<td>10<sup>3</sup><td>7</table>"
)
ROW = "Town: Ash | Homes Old: 10³ | Homes New: 7"
TEASERS = "".join(
    f"<li><a href=/{n}>Other</a><p>Another story, number {n}, begins in this way and…"
    for n in range(4)
)
PAGE = (
    "<!doctype html><meta charset=windows-1252><title>Roofs</title><script>var secret</script>"
    "<nav><a href=/>Home</a></nav><article><h1>Roofs</h1><p>" + "<p>".join(STORY) + f"</p>{TABLE}"
    f"<p class=photo-caption>A roof at dusk, seen from the hill.</p><ul>{TEASERS}</ul></article>"
    "<footer>Registered in Northfield</footer></body></html><p>An afterthought"
).encode("cp1252")


async def test_a_fetched_page_gives_its_main_text():
    reading = await read_web_page(PAGE, URL)
    assert reading.title == "Roofs"
    assert reading.pages[0].text.split("\n") == [
        "Roofs",
        *STORY,
        "Town | Homes",
        "Town | Old | New",
        ROW,
    ]


def test_an_attached_page_loses_nothing_but_menus_and_scripts():
    lines = parse("a", PAGE, None).parts[0].text.split("\n")
    assert {*STORY, ROW, "Registered in Northfield", "An afterthought"} <= set(lines)
    assert not {"Home", "var secret"} & set(lines)


def test_inline_tags_do_not_break_sentences_however_deep():
    page = "<html><p>The <b>ro</b>of\nleaks.<br>" + "<font>" * 1500 + "Fix it."
    assert parse("a", page.encode(), None).parts[0].text == "The roof leaks.\nFix it."


@pytest.mark.parametrize("data", [b"", b"<html><script>app()</script>", bytes(range(256))])
async def test_a_page_without_text_is_named(data):
    with pytest.raises(UnreadableFile, match=URL):
        await read_web_page(data, URL)


async def test_a_very_long_page_is_cut_with_a_warning(monkeypatch):
    monkeypatch.setattr(web, "MAX_ELEMENTS", 15)
    reading = await read_web_page(PAGE, URL)
    assert STORY[0] in reading.pages[0].text
    assert STORY[-1] not in reading.pages[0].text
    assert "first part" in reading.warnings[0]


def test_reading_a_page_prints_nothing():
    script = """
import contextlib, logging
from agent.readers import UnreadableFile, web
logging.basicConfig()
with contextlib.suppress(UnreadableFile):
    web.main_text(b"<html><body><script>start()</script>", "https://a.example/private", None)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
