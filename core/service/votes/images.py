"""A vote's images. They are kept beside its record, which is read and rewritten often."""

from typing import ClassVar

from core.council.decision import Decision
from core.council.links import Relation
from core.ledger import working_notes
from core.ledger.database import Transaction
from core.ledger.working_notes import WorkingNote
from core.prompts.prompt import Image
from core.service.votes.material import ReadFiles


class _Images(WorkingNote, ReadFiles):
    kind: ClassVar[str] = "images"


async def store_images(tx: Transaction, new: Decision, images: tuple[Image, ...]) -> None:
    """A vote that follows from another gets that one's images too."""
    if new.origin and new.origin.relation is not Relation.REPEAT and new.evidence:
        images = (*await _stored(tx, new.origin.key), *images)
    if images:
        await working_notes.put(tx, new.key, _Images(images=images))


async def images_of(tx: Transaction, decision: Decision) -> tuple[Image, ...]:
    return await _stored(tx, decision.key) if decision.evidence else ()


async def _stored(tx: Transaction, key: str) -> tuple[Image, ...]:
    return (await working_notes.get(tx, _Images, key) or _Images()).images
