import io
from pathlib import Path

import pytest
import typst
from pypdf import PdfWriter
from pypdf.annotations import FreeText
from pypdf.generic import DictionaryObject, NameObject, TextStringObject

from agent.readers.formats import parse
from agent.readers.pdf.garble import is_garbled
from tests.fakes.files import joined_pdf, pdf, placed_pdf, saved, scanned_pdf

PROSE = (
    "The survey found that most of the older houses in the valley lose heat through their roofs, "
    "and that Northfield Council could halve the loss by paying for insulation before the winter, "
    "which would cost less than the grants it now pays towards fuel."
)


def pages(data):
    return [part.text for part in parse("a.pdf", data, None).parts]


def typeset(source):
    return typst.compile(source.encode(), ignore_system_fonts=True)


def stacked(*lines, left=60, top=200):
    return [(left, top + 11 * index, line) for index, line in enumerate(lines)]


def test_each_paragraph_heading_and_item_is_one_line():
    data = typeset(f"= Findings\n{PROSE}\n\n{PROSE}\n- First item\n- second item\n+ {PROSE}")
    lines = ["Findings", PROSE, PROSE, "• First item", "• second item", f"1. {PROSE}"]
    assert pages(data) == ["\n".join(lines)]


def test_a_tightly_set_heading_keeps_its_spaces():
    placed, left = [], 60
    for word in ["What", "we", "found"]:
        placed.append((left, 100, word, 16))
        left += len(word) * (0.6 * 16 - 0.8) + 2.4
    assert pages(placed_pdf(placed, spacing=-0.8)) == ["What we found"]


@pytest.mark.parametrize(("spacing", "text"), [(25, "3 0 7"), (1, "307"), (-0.5, "307")])
def test_digits_are_one_number_unless_they_stand_a_cell_apart(spacing, text):
    assert pages(placed_pdf([(60, 100, "307")], spacing=spacing)) == [text]


def test_short_lines_are_not_joined():
    address = ["Northfield Council", "12 Long Acre Street West", "Northfield"]
    assert pages(placed_pdf(stacked(*address))) == ["\n".join(address)]


def test_narrow_hyphenated_columns_read_as_written():
    words = (
        "Comprehensive investigations demonstrate considerable efficiency improvements throughout"
    )
    text = " ".join([words.lower()] * 6) + "."
    data = typeset(f"#set page(columns: 3, height: 8cm)\n#set par(justify: true)\n{text}")
    assert pages(data) == [text]


def test_a_hyphen_stays_where_it_belongs_to_the_word():
    lines = stacked(
        "The plan is for the long-term good and for long-",
        "term savings on insulation, with more insu-",
        "lation for both pre-",
        "1950 houses and non-",
        "European designs.",
    )
    assert pages(placed_pdf(lines)) == [
        "The plan is for the long-term good and for long-term savings on insulation, with more "
        "insulation for both pre-1950 houses and non-European designs."
    ]


def test_columns_drawn_line_by_line_across_the_page_are_untangled():
    left = [
        "The first column tells of the",
        "roofs in the valley and of",
        "the heat that they lose in",
        "the course of a winter.",
    ]
    right = [
        "The second one is about the",
        "grants that are paid out by",
        "the council to the people",
        "who live under them.",
    ]
    drawn = [
        item
        for pair in zip(stacked(*left), stacked(*right, left=320), strict=True)
        for item in pair
    ]
    assert pages(placed_pdf(drawn)) == [f"{' '.join(left)}\n{' '.join(right)}"]


@pytest.mark.parametrize("rotate", [90, 180, 270])
def test_a_turned_page_reads_like_an_upright_one(rotate):
    page = stacked(
        "The roofs in the valley lose much of",
        "their heat.",
        "",
        "Town      Homes    Lofts",
        "Ash         120       80",
    )
    assert pages(placed_pdf(page, rotate=rotate)) == [
        "The roofs in the valley lose much of their heat.\nTown Homes Lofts\n"
        "Ash 120 80 [columns: Homes | Lofts]"
    ]


def test_japanese_is_joined_without_spaces():
    text = "屋上緑化の維持費は植物の種類と面積によって変わります。" * 8
    assert pages(pdf(text)) == [text]


def test_ligatures_and_powers():
    assert pages(pdf("An eﬃcient ﬂue.")) == ["An efficient flue."]
    assert pages(typeset("About 10#super(typographic: false)[6] homes.")) == ["About 10⁶ homes."]


def test_running_headers_and_page_numbers_are_left_out():
    def page(n):
        return [
            (60, 30, "Northfield annual report"),
            (60, 140, f"Chapter {n}"),
            (60, 170, "Text."),
            (60, 715, f"Page {n + 4} of 9"),
        ]

    assert pages(placed_pdf(*map(page, range(4)))) == [f"Chapter {n}\nText." for n in range(4)]


def test_like_sentences_at_the_top_of_each_page_are_kept():
    texts = [f"Plot {n} has a roof.\nIt leaks." for n in range(1, 6)]
    assert pages(pdf(*texts)) == texts


def test_a_scanned_page_among_others_is_named_and_a_blank_one_is_not():
    content = parse(
        "a.pdf", joined_pdf(pdf("First.", ""), scanned_pdf("a", "b"), pdf("Last.")), None
    )
    assert [part.text for part in content.parts] == ["First.", "", "", "", "Last."]
    [warning] = content.warnings
    assert warning.startswith("Pages 3-4: not read (scanned")


@pytest.mark.parametrize(
    "wrong",
    [
        lambda c: chr(0xE000 + ord(c)),
        lambda c: chr(max(ord(c) - 93, 3)),
        lambda c: chr(ord(c) + 128),
    ],
)
def test_garbled_text_is_named_and_never_kept(wrong):
    garbled = placed_pdf(stacked(PROSE[:80], PROSE[80:160]), to_unicode=wrong)
    content = parse("a.pdf", joined_pdf(pdf("Clear."), garbled), None)
    assert [part.text for part in content.parts] == ["Clear.", ""]
    assert content.warnings[0].startswith("Page 2: not read (garbled")


@pytest.mark.parametrize(
    "text",
    [
        PROSE,
        "Příliš žluťoučký kůň strčil prst skrz krk.",
        "Привет, мир",
        "1,200 3.4% (56) — $7",
        "\uf0b7 One \uf0b7 Two",
        "for (int i = 0; i < n; ++i) { x[i] = y; }",
    ],
)
def test_real_text_is_not_taken_for_garbled(text):
    assert not is_garbled(text)


def test_filled_fields_and_typed_notes_are_read():
    writer = PdfWriter(clone_from=io.BytesIO(pdf("Application")))
    for name, value in (
        ("Name", TextStringObject("Zoë")),
        ("Owner", NameObject("/Yes")),
        ("Tenant", NameObject("/Off")),
    ):
        field = {"/Subtype": NameObject("/Widget"), "/T": TextStringObject(name), "/V": value}
        writer.add_annotation(0, DictionaryObject({NameObject(k): v for k, v in field.items()}))
    writer.add_annotation(0, FreeText(text="Approved", rect=(9, 9, 99, 99)))
    assert pages(saved(writer.write)) == ["Application\nName: Zoë\nOwner: Yes\nNote: Approved"]


def test_pypdf_reads_what_pdfium_cannot_open():
    assert pages(pdf("Still here.").replace(b"/Root 1 0 R", b"/Root 2 9 R")) == ["Still here."]


def test_the_title_comes_from_either_kind_of_metadata():
    data = typeset('#set document(title: "Roofs of the valley")\nText.')
    assert parse("a.pdf", data, None).title == "Roofs of the valley"
    assert parse("a.pdf", data.replace(b"/Title", b"/Other"), None).title == "Roofs of the valley"


def test_the_samples_read_as_whole_sentences():
    for path in (Path(__file__).parents[2] / "data" / "sample").iterdir():
        content = parse(path.name, path.read_bytes(), None)
        lines = [line for part in content.parts for line in part.text.split("\n")]
        assert "model-written" in lines[1]
        assert all(line[0].isupper() and (len(line) < 60 or line[-1] in ".]") for line in lines)


def test_a_drawn_hyphen_that_the_font_calls_soft_is_kept():
    page = stacked("A five-page complaint was filed.")
    data = placed_pdf(page, to_unicode=lambda character: character.replace("-", "\xad"))
    assert pages(data) == ["A five-page complaint was filed."]
