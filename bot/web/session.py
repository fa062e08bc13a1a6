"""Signing in and out, and what the page must know throughout."""

from collections.abc import Mapping
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from bot.api.callers import COOKIE, Service, identity_of, signed_in
from bot.chat.ports import Chat
from bot.views.votes import board
from bot.views.votes.council import role_word
from bot.web.requests import Json, SignedIn, Wording
from core.council.units import Unit
from core.service.caller import Role
from core.service.errors import Unauthenticated
from core.service.programs.sessions import SESSION_HOURS
from core.service.public.base import Request as Body
from core.service.public.base import Text

router = APIRouter()


class SignIn(Body):
    link: Text


@router.post("/session", status_code=204)
async def sign_in(magi: Service, body: SignIn, request: Request, response: Response) -> None:
    response.set_cookie(
        COOKIE,
        await magi.sessions.sign_in(body.link),
        max_age=SESSION_HOURS * 3600,
        path=None,  # the API's own folder, under whatever prefix a proxy adds
        secure=request.headers.get("origin", "").startswith("https:"),
        httponly=True,
        samesite="strict",
    )


@router.delete("/session", status_code=204)
async def sign_out(magi: Service, request: Request, response: Response) -> None:
    await magi.sessions.sign_out(request.cookies.get(COOKIE, ""))
    response.set_cookie(COOKIE, "", max_age=0, path=None)


@router.get("/session")
async def session(magi: Service, request: Request, words: Wording) -> Json:
    try:
        caller = await signed_in(request, magi)
    except Unauthenticated as refusal:
        return {"refusal": words.of(refusal.reason)}
    personas = (await magi.personas.active(caller)).personas
    return {
        "identity": identity_of(caller),
        "person": caller.person,
        "scope": caller.scope,
        "admin": await magi.access.role(caller) is Role.ADMIN,
        "units": [
            {
                "unit": unit,
                "name": unit.slug,
                "role": role_word(personas[unit.slug].role, words),
                "model": magi.context.models.for_unit(unit).name,
            }
            for unit in Unit
        ],
        "board": {"shields": board.SHIELDS, "links": board.LINKS, "hub": board.HUB},
    }


@router.get("/panel/model")
async def model(magi: Service, _: SignedIn, words: Wording) -> Json:
    """What the embedded model is busy with before it can answer."""
    step = magi.context.models.step
    doing = step and words(f"panel.model_{step.name.name.lower()}")
    return {"doing": doing, "fraction": step and step.fraction}


@router.get("/panel/names")
async def names(
    caller: SignedIn, request: Request, ids: Annotated[list[Text], Query(max_length=50)]
) -> dict[str, str]:
    chats: Mapping[str, Chat] = request.app.state.chats
    chat = chats.get(caller.scope.platform)
    return await chat.names(ids) if chat else {}
