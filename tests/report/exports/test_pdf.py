import io

import pypdf
import pypdfium2
import pytest
import typst

from agent.report.exports import export
from agent.report.figures import typesetter
from tests.fakes import reports
from tests.fakes.reports import MARKUP, prose, report, said, section


class Pdf:
    def __init__(self, exported):
        self.warnings = exported.warnings
        self.reader = pypdf.PdfReader(io.BytesIO(exported.data))
        self.pages = [page.get_textpage() for page in pypdfium2.PdfDocument(exported.data)]
        self.texts = [squeezed(page.get_text_range()) for page in self.pages]
        self.text = "".join(self.texts)
        links = [a.get_object() for page in self.reader.pages for a in page.get("/Annots", [])]
        self.urls = {link["/A"]["/URI"] for link in links if "/A" in link}
        self.jumps = [link["/Dest"] for link in links if "/Dest" in link]

    def has(self, *texts):
        assert [text for text in texts if squeezed(text) not in self.text] == []

    def box(self, text):
        """Left, bottom, right and top of the first letter of `text` on the first page."""
        return self.pages[0].get_charbox(self.pages[0].search(text).get_next()[0])


def squeezed(text):
    """Without the spaces, joiners and hyphens that typesetting adds and takes."""
    return "".join(char for char in text if char.isprintable() and char not in " -")


@pytest.fixture
def pdf(db):
    async def read(sample, **options):
        await reports.store_photo(db)
        return Pdf(await export(db, sample, "pdf", **options))

    return read


@pytest.fixture
def no_system_fonts(monkeypatch):
    fonts = typst.Fonts(include_system_fonts=False)
    monkeypatch.setattr(typesetter, "fonts", lambda: fonts)


async def test_a_report_reads_back_whole(pdf):
    read = await pdf(reports.research())
    read.has(
        "What they deliver, and what they cost",
        "Version 2 · 2026-03-09",
        "can run cool. † [1, p. 14][2]",
        "Prices may fall next year. (unchecked)",
        "Example Suppose it is 0 °C",
        "Ground source £24,000 25 [3]",
        "Efficiency by age of house [1, p. 14]",
        "Expansion valve",
        "An outdoor unit beside a brick house Drawn by code, CC0",
        "return hot / (hot - cold)",
        "12000 - 7500 = 4500",
        "Wikipedia did not answer",
        "‡ the author's own words",
    )
    assert "\\frac" not in read.text
    assert "radiators.Homesfrom" not in read.text
    assert read.warnings == ()
    assert read.reader.metadata.title == "Heat pumps in old houses"
    assert "2. How they move heat" in [entry.title for entry in read.reader.outline]
    assert sum(len(page.images) for page in read.reader.pages) == 1
    assert read.urls == {reports.GUIDE.url, reports.PAPER.url, "https://pictures.example/house"}


@pytest.mark.parametrize("evidence", [False, True])
async def test_a_citation_leads_to_its_source_or_its_passage(pdf, evidence):
    read = await pdf(reports.code(), evidence=evidence)
    (jump,) = read.jumps
    _, _, _, top, *_ = jump.get_object()
    landing = squeezed(read.pages[0].get_text_bounded(top=float(top), bottom=float(top) - 26))
    assert ("DictReadermaps" if evidence else "[1]ReadingCSVfiles") in landing
    read.has("total.py", '{"amount": 12.5, "paid": true}')


async def test_only_a_long_report_has_contents(pdf):
    parts = [section(f"Part {n}", prose(said(f"Fact {n}. " * 110))) for n in range(5)]
    (await pdf(report("Long", parts))).has("Contents 1. Part 0")
    assert "Contents" not in (await pdf(report("Short", parts[:3]))).text
    lone = section("All of it", prose(said("Many words. " * 500)))
    framed = [parts[0].but(role="summary"), parts[1].but(role="key_facts"), lone]
    assert "Contents" not in (await pdf(report("One part", framed))).text


@pytest.mark.parametrize("kind", ["research", "news"])
async def test_markup_stays_text(pdf, kind):
    read = await pdf(reports.filled_with(MARKUP, kind), evidence=True)
    assert read.text.count(squeezed(MARKUP)) > 30
    assert read.reader.metadata.title == MARKUP
    assert read.urls
    assert all(url.startswith("https://a.example/%3Cscript") for url in read.urls)


async def test_a_newspaper_is_set_in_columns(pdf):
    read = await pdf(reports.news())
    read.has("9 March 2026", "contradicted by The Gull", "The day's tone", "SPORT")
    lead, note, first, second = map(read.box, ["Harbour bridge", "From the", "Ferry", "Survey"])
    assert lead[1] > first[1] == pytest.approx(second[1], abs=1)
    assert min(note[0], second[0]) > 290 > first[0]


@pytest.mark.parametrize("rank", ["lead", "featured", "regular"])
async def test_a_paper_with_one_long_story_loses_no_word(pdf, rank):
    paper = reports.news([(rank, "City", "A headline", "neutral")])
    story = paper.sections[1].but(blocks=[prose(said("Wharf " * 1500))])
    assert (await pdf(paper.with_sections([story]))).text.count("Wharf") == 1500


async def test_arabic_starts_at_the_right(pdf, no_system_fonts):
    read = await pdf(reports.translated("ar"))
    assert read.box("•")[0] > 480
    assert "fonts-noto-core" in read.warnings[-1]


async def test_cyrillic_needs_no_installed_font(pdf, no_system_fonts):
    read = await pdf(reports.translated("ru"))
    read.has("Тепловые насосы в старых домах", "Источники", "Испаритель")
    assert read.warnings == ()


async def test_a_missing_font_is_named(pdf, no_system_fonts):
    (warning,) = (await pdf(reports.translated("ja"))).warnings
    assert "apt install fonts-noto-cjk" in warning
