import io

import docx
import pytest
from docx.oxml.ns import qn

from agent.report.exports import export
from tests.fakes import reports
from tests.fakes.reports import MARKUP, prose, report, said, section


@pytest.fixture
def word(db):
    async def read(sample, **options):
        await reports.store_photo(db)
        return docx.Document(io.BytesIO((await export(db, sample, "docx", **options)).data))

    return read


def styled(document, style):
    wanted = document.styles[style].style_id
    return [paragraph.text for paragraph in document.paragraphs if paragraph._p.style == wanted]


def urls(document):
    return {link.target_ref for link in document.part.rels.values() if link.is_external}


def assert_links_land(document):
    anchors = set(document.element.xpath("//w:hyperlink/@w:anchor"))
    assert anchors
    assert anchors <= set(document.element.xpath("//w:bookmarkStart/@w:name"))


async def test_a_report_has_real_structure(word):
    document = await word(reports.research(), evidence=True)
    used = set(document.element.xpath("//w:pStyle/@w:val | //w:rStyle/@w:val"))
    assert used <= {style.style_id for style in document.styles}
    assert styled(document, "Title") == [document.core_properties.title]
    assert styled(document, "Heading 1")[2:] == [
        *("1. How well they work", "2. How they move heat", "3. What they cost", "4. Conclusion"),
        *("Sources", "Calculations", "About this report", "Evidence"),
    ]
    assert styled(document, "List Number")[1] == "Apply for the £7,500 grant.\xa0[3]"
    assert styled(document, "Example")[0] == "Example:"
    assert styled(document, "Code") == [
        "def cop(hot, cold):\n    return hot / (hot - cold)  # kelvin"
    ]
    assert reports.COSTS.text in styled(document, "Quote")
    _, prices = document.tables
    assert [cell.text for cell in prices.rows[2].cells] == ["Ground source", "£24,000", "25", "[3]"]
    assert prices._tbl.xpath("w:tr[1]/w:trPr/w:tblHeader")
    assert document.element.xpath("//m:oMath//m:f/m:num//m:t/text()") == ["T", "hot"]
    described = document.element.xpath("//wp:docPr/@descr")
    assert len(described) == len(document.inline_shapes) == 4
    assert described[1] == "A house with a white box beside it"
    assert urls(document) == {
        reports.GUIDE.url,
        reports.PAPER.url,
        "https://pictures.example/house",
    }
    assert_links_land(document)


async def test_each_list_of_steps_counts_from_one_and_contents_are_links(word):
    parts = [section(f"Part {n}", prose(said(f"Do {n}."), kind="steps")) for n in range(7)]
    document = await word(report("T", parts))
    assert len(set(document.element.xpath("//w:numId/@w:val"))) == 7
    assert styled(document, "Contents") == styled(document, "Heading 1")[:7]
    assert_links_land(document)


async def test_markup_stays_text(word):
    document = await word(reports.filled_with(MARKUP, "news"), evidence=True)
    for style in ("Title", "Subtitle", "Heading 1", "Byline", "Caption", "Code", "Source", "Quote"):
        assert MARKUP in styled(document, style)[0]
    assert MARKUP in document.tables[-1].cell(1, 0).text
    assert urls(document)
    assert all(url.startswith("https://a.example/%3Cscript") for url in urls(document))
    assert_links_land(document)


async def test_arabic_runs_right_to_left_around_latin_words(word):
    document = await word(reports.translated("ar"))
    assert document.styles["Normal"].element.xpath("w:pPr/w:bidi/@w:val") == ["1"]
    assert document.tables[0]._tbl.tblPr.find(qn("w:bidiVisual")).get(qn("w:val")) == "1"
    directions = {run.text: run.font.rtl for p in document.paragraphs for run in p.runs}
    assert directions[reports.TRANSLATED["ar"][0]] is directions[")."] is True
    assert directions["Northfield"] is None


async def test_a_newspaper_opens_with_its_lead(word):
    lead, note, *_ = styled(await word(reports.news()), "Heading 1")
    assert (lead[:17], note) == ("1. Harbour bridge", "From the editor")
