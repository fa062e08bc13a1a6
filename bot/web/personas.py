"""A persona's text, its versions, and changing it."""

from fastapi import APIRouter

from bot.api.callers import Service
from bot.web.requests import Json, SignedIn, Wording, done
from core.council.personas import Source
from core.service.public.base import Request as Body
from core.service.public.base import Text

router = APIRouter(prefix="/panel/personas")


class Edit(Body):
    text: Text
    seen: int
    """The count of edits that the editor began from."""


@router.get("/{name}")
async def persona(magi: Service, caller: SignedIn, words: Wording, name: str) -> Json:
    active, edits = await magi.personas.with_edits(caller, name)
    found = active.personas.get(name)
    return {
        "text": active.text_of(name),
        "source": found and found.source.name.lower(),
        "warning": found and found.warning and words.of(found.warning),
        "seen": edits.count,
        "versions": await magi.personas.versions(caller, name),
    }


@router.put("/{name}")
async def edit(magi: Service, caller: SignedIn, name: str, body: Edit) -> Json:
    changed = await magi.personas.edit(caller, name, Source.CHANNEL, body.text, body.seen)
    return done(caller, changed=changed)


@router.delete("/{name}")
async def reset(magi: Service, caller: SignedIn, name: str, seen: int) -> Json:
    return done(caller, changed=await magi.personas.reset(caller, name, Source.CHANNEL, seen))
