"""Files made on the spot. `pdf` is the quick one; the rest import their library when called."""

import io
import textwrap
import zlib


def pdf(*pages: str) -> bytes:
    """A PDF with one page for each string, and one paragraph for each of its lines.

    Any character can be extracted again, though only Latin ones are drawn as themselves.
    """
    return placed_pdf(*map(_typeset, pages))


def _typeset(text):
    placed, top = [], 72
    for paragraph in text.split("\n"):
        for line in textwrap.wrap(paragraph, 90, break_on_hyphens=False):
            placed.append((60, top, line))
            top += 12
        top += 12
    return placed


def placed_pdf(*pages, rotate=0, to_unicode=None, spacing=0) -> bytes:
    """A PDF of pages that are lists of (left, top, text[, size]), drawn in that order.

    The font is Courier, so a character is 0.6 sizes wide. `to_unicode` falsifies what a character
    is extracted as, `rotate` turns the page and its text as a landscape page is turned, and
    `spacing` is added after every character.
    """
    used = sorted({character for page in pages for item in page for character in item[2]})
    codes = {c: ord(c) if " " <= c <= "~" else 128 + index for index, c in enumerate(used)}
    pairs = [
        f"<{code:04x}> <{(to_unicode or str)(c).encode('utf-16-be', 'surrogatepass').hex()}>"
        for c, code in codes.items()
    ]
    blocks = (pairs[start : start + 100] for start in range(0, len(pairs), 100))
    mapping = "".join(f"{len(b)} beginbfchar\n{' '.join(b)}\nendbfchar\n" for b in blocks)
    kids = " ".join(f"{6 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] >>".encode(),
        b"<< /Type /Font /Subtype /Type0 /BaseFont /Courier /Encoding /Identity-H"
        b" /DescendantFonts [4 0 R] /ToUnicode 5 0 R >>",
        b"<< /Type /Font /Subtype /CIDFontType2 /BaseFont /Courier /DW 600"
        b" /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >>"
        b" /FontDescriptor << /Type /FontDescriptor /FontName /Courier /Flags 33 /Ascent 800"
        b" /Descent -200 /ItalicAngle 0 /StemV 50 /FontBBox [0 -200 600 800] >> >>",
        _stream(
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
            f"1 begincodespacerange <0000> <ffff> endcodespacerange\n{mapping}endcmap end end"
        ),
    ]
    for page in pages:
        width, height = 612, max([792, *(item[1] + 72 for item in page)])
        turns = {0: "1 0 0 1 0 0", 90: f"0 1 -1 0 {height} 0", 270: f"0 -1 1 0 0 {width}"}
        turns[180] = f"-1 0 0 -1 {width} {height}"
        box = f"{height} {width}" if rotate % 180 else f"{width} {height}"
        drawn = "".join(
            f"BT /F {size[0] if size else 9} Tf {left} {height - top} Td "
            f"<{''.join(f'{codes[c]:04x}' for c in text)}> Tj ET\n"
            for left, top, text, *size in page
        )
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {box}] /Rotate {rotate}"
            f" /Contents {len(objects) + 2} 0 R /Resources << /Font << /F 3 0 R >> >> >>".encode()
        )
        objects.append(_stream(f"{turns[rotate]} cm {spacing} Tc\n{drawn}"))
    return _assemble(objects)


def _stream(text):
    packed = zlib.compress(text.encode(), 1)
    return b"<< /Length %d /Filter /FlateDecode >>\nstream\n%s\nendstream" % (len(packed), packed)


def _assemble(objects):
    body, offsets = bytearray(b"%PDF-1.7\n"), []
    for number, content in enumerate(objects, 1):
        offsets.append(b"%010d 00000 n \n" % len(body))
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    table = b"xref\n0 %d\n0000000000 65535 f \n%s" % (size, b"".join(offsets))
    trailer = b"trailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n" % (size, len(body))
    return bytes(body) + table + trailer


def locked_pdf(*pages: str, password: str = "secret") -> bytes:
    """AES-256. With an empty `password` only the owner's is set, and anyone may open the file."""
    from pypdf import PdfWriter

    writer = PdfWriter(clone_from=io.BytesIO(pdf(*pages)))
    writer.encrypt(password, "owner", algorithm="AES-256")
    return saved(writer.write)


def picture_of(text: str):
    from PIL import Image, ImageDraw, ImageFont

    picture = Image.new("L", (1200, 500), "white")
    font = ImageFont.load_default(32)
    ImageDraw.Draw(picture).text((60, 60), textwrap.fill(text, 60), font=font, spacing=12)
    return picture


def scanned_pdf(*pages: str, degrees: int = 0) -> bytes:
    """A PDF whose pages are only pictures of text."""
    first, *rest = (picture_of(page).rotate(degrees, expand=True) for page in pages)
    return saved(
        lambda out: first.save(out, "PDF", resolution=300, save_all=True, append_images=rest)
    )


def joined_pdf(*files: bytes) -> bytes:
    from pypdf import PdfWriter

    writer = PdfWriter()
    for data in files:
        writer.append(io.BytesIO(data))
    return saved(writer.write)


def docx(*paragraphs: str) -> bytes:
    from docx import Document

    document = Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return saved(document.save)


def pptx(*slides: str) -> bytes:
    """A slide for each string, whose first line is its title."""
    from pptx import Presentation

    deck = Presentation()
    for text in slides:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, _, slide.placeholders[1].text = text.partition("\n")
    return saved(deck.save)


def xlsx(**sheets: list) -> bytes:
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


def saved(save) -> bytes:
    out = io.BytesIO()
    save(out)
    return out.getvalue()
