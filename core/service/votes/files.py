"""Reading the files that come with a question."""

import asyncio
import logging
from collections.abc import Sequence
from io import BytesIO
from pathlib import PurePath

from core.council.evidence import EVIDENCE_LIMIT, Evidence, Read, fair_share
from core.documents import kind_of, limit_file, read_document
from core.locales import Refusal, phrase
from core.prompts.prompt import Image
from core.service.caller import Caller
from core.service.upload import Upload
from core.service.votes.material import ReadFiles

log = logging.getLogger(__name__)

MAX_FILES = 10
MAX_IMAGES = 4
_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_IMAGE_SIDE = 2000
_IMAGE_PIXELS = 50_000_000
_FETCH_SECONDS = 20
_NAME_LENGTH = 200
_MASKING_MARGIN = 12_000


async def read_files(caller: Caller, uploads: Sequence[Upload]) -> ReadFiles:
    """Every file is listed, with the reason if it was not read."""
    names = [caller.mask(each.name, each.author)[:_NAME_LENGTH] for each in uploads]
    read = await asyncio.gather(*map(_read, uploads[:MAX_FILES], names))
    too_many = phrase("evidence.too_many_files", limit=MAX_FILES)
    read += ((Evidence.unread(name, too_many), None) for name in names[MAX_FILES:])
    share = fair_share([len(evidence.text) for evidence, _ in read], EVIDENCE_LIMIT)
    listed, images = [], list[Image]()
    for upload, (evidence, image) in zip(uploads, read, strict=True):
        if image and len(images) == MAX_IMAGES:
            too_many = phrase("evidence.too_many_images", limit=MAX_IMAGES)
            evidence = Evidence.unread(evidence.name, too_many)
        elif image:
            images.append(image)
        listed.append(await _masked(caller, evidence, share, upload.author))
    return ReadFiles(evidence=tuple(listed), images=tuple(images))


async def _masked(caller: Caller, evidence: Evidence, length: int, author: str | None) -> Evidence:
    """Cut roughly first, to save the time, and exactly only when no secret can be cut in two."""
    rough = evidence.cut_to(length + _MASKING_MARGIN)
    text = await asyncio.to_thread(caller.mask, rough.text, author)
    why = rough.why and caller.mask_parsed(rough.why)  # a platform's refusal names the file too
    return rough.but(text=text, why=why).cut_to(length)


async def _read(upload: Upload, name: str) -> tuple[Evidence, Image | None]:
    is_image = PurePath(upload.name).suffix.lower() in _IMAGE_SUFFIXES
    kind = kind_of(upload.name)
    try:
        # The name counts for more, since TypeScript shares its ending with a video format.
        if not kind and upload.media_type.startswith(("audio/", "video/")):
            raise Refusal(phrase("document.wrong_kind", name=name))
        limit_file(name, upload.size)
        async with asyncio.timeout(_FETCH_SECONDS):
            data = await upload.read()
        if is_image:
            return Evidence(name=name), await asyncio.to_thread(_image, name, data)
        if not kind and b"\0" in data:
            raise Refusal(phrase("document.wrong_kind", name=name))
        # Logs and scripts come with every ending, so an unknown one is tried as text.
        text, left_out = await asyncio.to_thread(read_document, name, data, kind or "text")
        if not text.strip():
            raise Refusal(phrase("evidence.empty"))
    except Refusal as refusal:
        return Evidence.unread(name, refusal.reason), None
    except Exception as error:  # the vote is worth more than one file, and its card says so
        log.warning("A file could not be fetched: %s", type(error).__name__)
        return Evidence.unread(name, phrase("evidence.not_fetched")), None
    read = Read.PART if left_out else Read.WHOLE
    return Evidence(name=name, read=read, why=left_out, text=text.replace("\r\n", "\n")), None


def _image(name: str, data: bytes) -> Image:
    """One size and format that every provider takes, and without the camera's metadata."""
    from PIL import Image as Pillow
    from PIL import ImageOps

    try:
        opened = Pillow.open(BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP"))
        if opened.width * opened.height > _IMAGE_PIXELS:
            raise ValueError("too many pixels")
        opened.thumbnail((_IMAGE_SIDE, _IMAGE_SIDE))
        upright = ImageOps.exif_transpose(opened).convert("RGBA")
        picture = Pillow.alpha_composite(Pillow.new("RGBA", upright.size, "white"), upright)
        picture.convert("RGB").save(written := BytesIO(), "JPEG", quality=90)
    except (OSError, ValueError, Pillow.DecompressionBombError) as error:
        raise Refusal(phrase("document.damaged", name=name)) from error
    return Image("image/jpeg", written.getvalue())
