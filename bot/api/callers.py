"""Who sends a request. Every route gets its caller from here."""

from hashlib import sha256
from typing import Annotated

from fastapi import Depends, Header, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from core.locales import Language, phrase
from core.service.caller import Caller
from core.service.errors import Unauthenticated
from core.service.magi import Magi

COOKIE = "magi_session"

_BEARER = HTTPBearer(auto_error=False, description="A token from `magi token create`.")


async def service(request: Request) -> Magi:
    magi: Magi = request.app.state.magi
    return magi


Service = Annotated[Magi, Depends(service)]


def page_language(request: Request) -> Language | None:
    """The language that the panel is shown in. Programs do not send it."""
    return next((each for each in Language if each == request.headers.get("magi-language")), None)


def identity_of(caller: Caller) -> str:
    return sha256(f"{caller.scope}/{caller.person}".encode()).hexdigest()[:16]


async def signed_in(request: Request, magi: Service) -> Caller:
    if COOKIE not in request.cookies:
        raise Unauthenticated(phrase("panel.no_link"))
    language = page_language(request) or request.app.state.language
    caller = await magi.sessions.authenticate(request.cookies[COOKIE], language)
    # Tabs share the cookie, so a page that shows one channel must not act in the next.
    if request.headers.get("magi-identity") not in (None, identity_of(caller)):
        raise Unauthenticated(phrase("panel.signed_in_elsewhere"))
    return caller


async def authenticated(
    request: Request,
    magi: Service,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)],
) -> Caller:
    if bearer is None and (COOKIE in request.cookies or page_language(request)):
        return await signed_in(request, magi)
    if bearer is None:
        raise Unauthenticated(phrase("token.missing"))
    return await magi.tokens.authenticate(bearer.credentials, request.app.state.language)


Reader = Annotated[Caller, Depends(authenticated)]


async def writing(
    caller: Reader,
    key: Annotated[
        str,
        Header(
            alias="Idempotency-Key",
            max_length=255,
            description="Any text. A request that is repeated with it gets the first answer.",
        ),
    ] = "",
) -> Caller:
    caller.chosen_key = key or None
    return caller


Writer = Annotated[Caller, Depends(writing)]
