"""The text of an uploaded file. Reading blocks, so call it in a thread."""

import logging
import zipfile
from collections.abc import Sequence
from io import BytesIO
from pathlib import PurePath
from time import monotonic
from typing import Literal, NamedTuple

from core.locales import Phrase, Refusal, phrase

Kind = Literal["text", "pdf", "word"]

MAX_FILE_BYTES = 10_000_000
MAX_PAGES = 100
_MAX_SECONDS = 20
_MAX_PAGE_BYTES = 2_000_000
_MAX_UNPACKED_BYTES = 8_000_000
_ENCRYPTED_OFFICE = b"\xd0\xcf\x11\xe0"

_TEXT_SUFFIXES = (
    "md markdown mdx mdc txt text rst adoc org log out csv tsv json jsonl ndjson yaml yml toml ini"
    " cfg conf properties xml html htm css scss diff patch sql sh bash zsh ps1 bat py pyi js jsx"
    " mjs cjs ts tsx vue svelte go rs java kt kts scala swift c h cc cpp hpp cs rb php pl lua r"
    " dart ex exs erl hs clj tf hcl proto graphql gradle dockerfile mk tex eml srt vtt"
)
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(["", *_TEXT_SUFFIXES.split()], "text"),
    "pdf": "pdf",
    "docx": "word",
}


class Document(NamedTuple):
    text: str
    left_out: Phrase | None = None
    """Names the pages that are not in the text."""


def kind_of(name: str) -> Kind | None:
    """Tell by its name whether a file is worth fetching."""
    return _KINDS.get(PurePath(name).suffix.lower().removeprefix("."))


def limit_file(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refusal(phrase("document.too_large", name=name[:100], limit=MAX_FILE_BYTES // 10**6))


def read_document(name: str, data: bytes, kind: Kind | None = None) -> Document:
    """Raises Refusal, with the cause, for a file that gives no text."""
    kind, name = kind or kind_of(name), name[:100]
    if kind is None:
        raise Refusal(phrase("document.wrong_kind", name=name))
    limit_file(name, len(data))
    try:
        return {"text": _plain, "pdf": _pdf, "word": _word}[kind](name, data)
    except Refusal:
        raise
    except Exception as error:  # the libraries raise all sorts of errors on a broken file
        raise Refusal(phrase("document.damaged", name=name)) from error


def _plain(name: str, data: bytes) -> Document:
    refusal = Refusal(phrase("document.not_utf8", name=name))
    if b"\0" in data:
        raise refusal
    try:
        return Document(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise refusal from error


def _pdf(name: str, data: bytes) -> Document:
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, FileNotDecryptedError

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it warns of each flaw that it mends
    deadline, texts = monotonic() + _MAX_SECONDS, {}
    try:
        pages = PdfReader(BytesIO(data)).pages
        for number, page in enumerate(pages[:MAX_PAGES], 1):
            if monotonic() > deadline:
                break
            drawing = page.get_contents()
            if drawing is not None and len(drawing.get_data()) <= _MAX_PAGE_BYTES:
                texts[number] = page.extract_text().replace("\0", "").strip()
    except (DependencyError, FileNotDecryptedError) as error:
        raise Refusal(phrase("document.encrypted", name=name)) from error
    if not any(texts.values()):
        raise Refusal(phrase("document.no_text", name=name))
    text = "\n\n".join(filter(None, texts.values())).encode(errors="replace").decode()
    unread = _ranges([number for number in range(1, len(pages) + 1) if not texts.get(number)])
    left_out = phrase("document.pages_left_out", name=name, pages=unread, limit=MAX_PAGES)
    return Document(text, left_out if unread else None)


def _ranges(numbers: Sequence[int]) -> str:
    known = set(numbers)
    firsts = (number for number in numbers if number - 1 not in known)
    lasts = (number for number in numbers if number + 1 not in known)
    return ", ".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True))


def _word(name: str, data: bytes) -> Document:
    import mammoth
    from markdownify import markdownify

    if data.startswith(_ENCRYPTED_OFFICE):
        raise Refusal(phrase("document.encrypted", name=name))
    with zipfile.ZipFile(BytesIO(data)) as archive:
        parts = (part for part in archive.infolist() if "/media/" not in part.filename)
        if sum(part.file_size for part in parts) > _MAX_UNPACKED_BYTES:
            limit = _MAX_UNPACKED_BYTES // 10**6
            raise Refusal(phrase("document.too_large_unpacked", name=name, limit=limit))
    html = mammoth.convert_to_html(
        BytesIO(data), style_map="p[style-name='Title'] => h1", convert_image=lambda _: []
    ).value
    text = markdownify(
        html,
        heading_style="atx",
        bullets="-",
        table_infer_header=True,
        escape_asterisks=False,
        escape_underscores=False,
    )
    if not text.strip():
        raise Refusal(phrase("document.no_text", name=name))
    return Document(text)
