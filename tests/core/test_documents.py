import zipfile
from io import BytesIO

import pytest
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from core.documents import read_document
from core.locales import Refusal

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def named(**members):
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in members.items()})


def pdf(*pages, password=None):
    writer, file = PdfWriter(), BytesIO()
    font = named(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    font.update(named(Encoding=NameObject("/WinAnsiEncoding")))
    for text in pages:
        page, drawing = writer.add_blank_page(600, 800), StreamObject()
        lines = " ".join(f"({line}) Tj T*" for line in text.splitlines())
        drawing.set_data(f"BT /F 10 Tf 12 TL 20 780 Td {lines} ET".encode())
        page[NameObject("/Resources")] = named(Font=named(F=font))
        page.replace_contents(drawing)
    if password:
        writer.encrypt(password)
    writer.write(file)
    return file.getvalue()


def paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>"


def docx(body):
    file = BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        document = f"<w:document {WORD}><w:body>{body}</w:body></w:document>"
        archive.writestr("word/document.xml", document)
        archive.writestr(
            "word/numbering.xml",
            f'<w:numbering {WORD}><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0">'
            '<w:numFmt w:val="bullet"/></w:lvl></w:abstractNum>'
            '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>',
        )
    return file.getvalue()


@pytest.mark.parametrize("name", ["notes.MD", "Dockerfile", "deploy.py"])
def test_plain_text_loses_only_its_bom(name):
    assert read_document(name, "\ufeff目标".encode()).text == "目标"


def test_a_word_file_keeps_headings_lists_and_tables():
    rows = (f"<w:tr><w:tc>{paragraph(cell)}</w:tc></w:tr>" for cell in ("Owner", "Ana"))
    body = (
        paragraph("Tasks", '<w:pStyle w:val="Heading2"/>')
        + paragraph("Copy user_id", '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>')
        + f"<w:tbl>{''.join(rows)}</w:tbl>"
    )
    expected = "## Tasks\n\n- Copy user_id\n\n| Owner |\n| --- |\n| Ana |"
    assert read_document("plan.docx", docx(body)).text == expected


def test_pages_that_were_left_out_are_named():
    data = pdf("One", "", *["More"] * 101)
    text, left_out = read_document("long.pdf", data)
    assert text.split() == ["One", *["More"] * 98]
    assert left_out.args["pages"] == "2, 101-103"


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.png", b"", "wrong_kind"),
        ("a.txt", "目标".encode("gbk"), "not_utf8"),
        ("a.txt", "Goal".encode("utf-16-le"), "not_utf8"),
        ("a.log", b"x" * 10_000_001, "too_large"),
        ("a.pdf", pdf(""), "no_text"),
        ("a.pdf", pdf("Goal", password="sesame"), "encrypted"),
        ("a.pdf", pdf("Goal")[:200], "damaged"),
        ("a.docx", b"Goal", "damaged"),
        ("a.docx", docx(""), "no_text"),
        ("a.docx", docx(" " * 9_000_000), "too_large_unpacked"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(name, data, cause):
    with pytest.raises(Refusal) as refused:
        read_document(name, data)
    assert refused.value.reason.code == f"document.{cause}"
