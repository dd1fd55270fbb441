import base64
import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jinja2 import DictLoader
from lxml.html import document_fromstring

from agent.documents import Passage, Source
from agent.report.exports import Job, export, html
from agent.report.exports.support import marked
from tests.fakes import reports
from tests.fakes.reports import MARKUP, prose, report, said, section


@pytest.fixture
def page(db):
    async def read(sample, **options):
        await reports.store_photo(db)
        return document_fromstring((await export(db, sample, "html", **options)).data.decode())

    return read


def texts(element, path):
    return [" ".join(found.text_content().split()) for found in element.xpath(path)]


def panel(root, words):
    (target,) = set(root.xpath("//*[@class='claim'][contains(., $w)]//@popovertarget", w=words))
    return root.get_element_by_id(target)


async def test_a_citation_opens_its_passage_with_the_support_marked(page):
    root = await page(reports.research())
    checked = panel(root, "close to the 3.1")
    assert texts(checked, ".//span[contains(@class, 'verdict')]") == ["Checked against the source"]
    assert texts(checked, ".//mark") == [
        "Homes built before 1919 reached a median seasonal efficiency of 2.9",
        "3.1 in homes built after 1990",
    ]
    calculated = panel(root, "After the grant")
    assert texts(calculated, ".//*[@class='sum']") == ["12000 - 7500 = 4500"]
    assert calculated.xpath(".//@href") == ["#source-3", reports.GUIDE.url]
    assert len(panel(root, "work well in old houses").xpath(".//li")) == 2
    ids = root.xpath("//@id")
    inner = [href[1:] for href in root.xpath("//@href") if href.startswith("#")]
    assert len(ids) == len(set(ids))
    assert {*inner, *root.xpath("//@popovertarget")} <= set(ids)
    assert texts(root, "//mfrac/*[1]") == ["Thot"]
    assert texts(root, "//code/*[@class='keyword']") == ["def", "return"]
    assert len(root.xpath("//img[@alt!='']")) == 4
    assert not root.xpath("//*[@id='evidence']")


@pytest.mark.parametrize("kind", ["research", "news"])
async def test_markup_stays_text_and_nothing_is_loaded(page, kind):
    text = f'"{MARKUP}</style></title>'
    root = await page(reports.filled_with(text, kind), evidence=True)
    assert not root.xpath("//script | //b | //link | //@style | //@*[starts-with(name(), 'on')]")
    for path in ("//title", "//h1", "//figcaption", "//td", "//code", "//*[@class='passage']"):
        assert any(text in shown for shown in texts(root, path))
    sources, links = root.xpath("//@src"), root.xpath("//@href")
    assert sources
    assert all(source.startswith("data:image/") for source in sources)
    assert links
    assert all(link.startswith(("#", "https://a.example/")) for link in links)
    (style,) = root.xpath("//style")
    digest = base64.b64encode(hashlib.sha256(style.text.encode()).digest()).decode()
    (policy,) = root.xpath("//meta[@http-equiv='Content-Security-Policy']/@content")
    assert policy.startswith(f"default-src 'none'; img-src data:; style-src 'sha256-{digest}';")


@pytest.mark.parametrize("url", ["javascript:alert(1)", "file:///notes.txt", " data:text/html,x"])
async def test_only_web_addresses_become_links(page, url):
    passage = Passage(source=Source(title="Odd", url=url, retracted=True), text="So.")
    root = await page(report("T", [section("H", prose(said("So.", passage)))], [passage]))
    assert root.xpath("//@href") == ["#source-1"]
    assert texts(root, "//*[@id='source-1']") == ["[1] RETRACTED Odd"]


async def test_a_newspaper_has_its_parts_in_order(page):
    root = await page(reports.news())
    assert [heading[:10] for heading in texts(root, "//h2")][:8] == [
        *("1. Harbour", "From the e", "2. Ferry o", "3. Survey "),
        *("Business", "Science", "Sport", "The day's "),
    ]
    assert len(root.xpath("//*[@class='desks']/section[1]//h3")) == 2


async def test_each_sentence_runs_in_its_own_direction(page):
    sentences = said("Northfield Energy هي الأكبر."), said("An English quotation.")
    root = await page(report("T", [section("H", prose(*sentences))], language="ar"))
    assert root.xpath("/html/@dir | //*[@class='claim']/@dir") == ["rtl", "rtl", "ltr"]


def test_another_page_can_extend_the_reader():
    own = (
        "{% extends 'reader.html' %}{% block top %}<nav>{{ name }}</nav>{% endblock %}"
        "{% block passage %}<cite>{{ passage.id }}</cite>{% endblock %}"
    )
    template = html.environment(DictLoader({"own.html": own})).get_template("own.html")
    sample = reports.code()
    root = document_fromstring(template.render(html.context(Job(sample)), name=MARKUP))
    assert texts(root, "//nav") == [MARKUP]
    assert texts(root, "//aside//cite") == list(sample.passages)


@pytest.mark.parametrize(
    ("passage", "claim", "marks"),
    [
        ("Sales rose to 66,608. Sales staff left.", "Sales were 66608.", ["Sales", "66,608"]),
        ("Цена насоса выросла. Шёл дождь.", "Цены насосов высоки.", ["Цена насоса"]),
        ("雨が降った。送水温度が重要だ。", "送水温度は低い。", ["送水温度"]),
        ("Nothing alike.", "Heat pumps work.", []),
    ],
)
def test_supporting_words_are_found_in_any_script(passage, claim, marks):
    assert [text for text, on in marked(passage, claim) if on] == marks


@given(
    st.lists(st.sampled_from(["heat ", "of ", "2.9", ". ", "\n", "温度", "。", "Pump"])).map(
        "".join
    )
)
def test_marking_never_changes_a_passage(passage):
    assert "".join(text for text, _ in marked(passage, "heat pump 2.9 温度温")) == passage
