"""Who sends a request. Every route gets its caller from here."""

from typing import Annotated

from fastapi import Depends, Header, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from core.locales import phrase
from core.service.caller import Caller
from core.service.errors import Unauthenticated
from core.service.magi import Magi

_BEARER = HTTPBearer(auto_error=False, description="A token from `magi token create`.")


async def service(request: Request) -> Magi:
    magi: Magi = request.app.state.magi
    return magi


Service = Annotated[Magi, Depends(service)]


async def authenticated(
    request: Request,
    magi: Service,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)],
) -> Caller:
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
