"""Which of the files that come with a request is the plan. The others are named as not read."""

import asyncio
from collections.abc import Sequence
from pathlib import PurePath

from core.documents import kind_of, limit_file, read_document
from core.locales import Phrase, Refusal, phrase
from core.method.checking import decode, is_our_notation
from core.method.limits import limit_bytes
from core.service.caller import Caller
from core.service.upload import Upload

_SUFFIXES = (".md", ".markdown", ".txt", ".json", ".pdf", ".docx", "")  # a snippet has none


async def document_in(
    caller: Caller, message: str, uploads: Sequence[Upload], author: str | None
) -> tuple[str, list[Phrase]]:
    """The attached document. A message's own text counts only if it has none, or is a plan."""
    if not any(map(_is_document, uploads)) and (
        not uploads or await asyncio.to_thread(is_our_notation, message)
    ):
        return message, _not_read(uploads)
    text, unread = await first_document(uploads)
    return await asyncio.to_thread(caller.mask, text, author), unread


async def first_document(uploads: Sequence[Upload]) -> tuple[str, list[Phrase]]:
    """Its text, and what names the pages and the other files that are not in it."""
    upload = next(filter(_is_document, uploads), None)
    if upload is None:
        raise Refusal(phrase("method.wrong_file", name=uploads[0].name[:100]))
    unread = _not_read([each for each in uploads if each is not upload])
    if kind_of(upload.name) == "text":
        limit_bytes(upload.size)
        return decode(await upload.read()), unread
    limit_file(upload.name, upload.size)
    text, left_out = await asyncio.to_thread(read_document, upload.name, await upload.read())
    return text, [left_out, *unread] if left_out else unread


def _is_document(upload: Upload) -> bool:
    return PurePath(upload.name).suffix.lower() in _SUFFIXES


def _not_read(uploads: Sequence[Upload]) -> list[Phrase]:
    names = ", ".join(each.name[:40] for each in uploads)
    return [phrase("suggest.files_not_read", names=names)] if uploads else []
