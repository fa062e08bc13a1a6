"""Refusing, before its body is read, a request that is too large or comes from another site."""

from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from bot.api.errors import failure

BODY_LIMIT = 1024 * 1024


@dataclass(frozen=True)
class Guard:
    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, answer = Headers(scope=scope), self.app
        if int(headers.get("content-length", 0)) > BODY_LIMIT:
            answer = failure(413, f"The body is larger than the limit of {BODY_LIMIT} bytes.")
        elif scope["method"] not in ("GET", "HEAD", "OPTIONS") and _is_cross_site(headers):
            answer = failure(403, "A page of another site may not write here.")
        await answer(scope, receive, send)


def _is_cross_site(headers: Headers) -> bool:
    """Only browsers send these headers. The first holds even where a proxy rewrites Host."""
    if "sec-fetch-site" in headers:
        return headers["sec-fetch-site"] not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")
