"""Refusing, before its body is read, a request that is too large or comes from another site."""

from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from bot.api.errors import failure

BODY_LIMIT = 1024 * 1024
UPLOAD_LIMIT = 16 * BODY_LIMIT
_UPLOADS = "/magi/api/panel/upload/"


@dataclass(frozen=True)
class Guard:
    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        limit = UPLOAD_LIMIT if scope["path"].startswith(_UPLOADS) else BODY_LIMIT
        answer: ASGIApp = RequestBodyLimitMiddleware(self.app, limit)  # where no length is stated
        if int(headers.get("content-length", 0)) > limit:
            answer = failure(413, f"The body is larger than the limit of {limit} bytes.")
        elif scope["method"] not in ("GET", "HEAD", "OPTIONS") and _is_cross_site(headers):
            answer = failure(403, "A page of another site may not write here.")
        await answer(scope, receive, send)


def _is_cross_site(headers: Headers) -> bool:
    """Only browsers send these headers. The first holds even where a proxy rewrites Host."""
    if "sec-fetch-site" in headers:
        return headers["sec-fetch-site"] not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")
