"""Every error as a status and `{error}`."""

import logging
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from bot.api.callers import page_language
from core.locales import Language, Refusal, say
from core.secrets import mask_secrets
from core.service.errors import (
    STORAGE_ERRORS,
    Conflict,
    Forbidden,
    NotFound,
    OverLimit,
    Unauthenticated,
)
from core.service.public.base import Failure
from core.service.public.plans import PlanRefused

log = logging.getLogger(__name__)

_STATUSES = {Unauthenticated: 401, Forbidden: 403, NotFound: 404, Conflict: 409, OverLimit: 429}
_FIELDS_NAMED = 10
_MEANINGS = {
    400: "The body cannot be read.",
    401: "The token is missing, wrong or revoked.",
    403: "The token may not do this, or the request came from another site.",
    404: "The token's channel has no such record.",
    409: "The record's state forbids this, or the Idempotency-Key was used for another request.",
    413: "The body is too large.",
    422: "A field is wrong. The error names it.",
    429: "A quota is spent. Retry-After says for how many seconds.",
    503: "The ledger cannot be used just now.",
}
RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {"model": Failure, "description": meaning} for status, meaning in _MEANINGS.items()
}


def failure(
    status: int, error: str, headers: Mapping[str, str] | None = None, **more: object
) -> JSONResponse:
    return JSONResponse({"error": error, **more}, status, headers)


def explain_errors(site: FastAPI) -> None:
    site.exception_handler(Refusal)(_refused)
    site.exception_handler(RequestValidationError)(_invalid)
    site.exception_handler(HTTPException)(_not_served)
    for kind in STORAGE_ERRORS:
        site.exception_handler(kind)(_storage_failed)
    site.exception_handler(Exception)(_unexpected)


async def _refused(request: Request, refusal: Refusal) -> JSONResponse:
    status = next((code for kind, code in _STATUSES.items() if isinstance(refusal, kind)), 422)
    error = refusal.reason.say(page_language(request) or Language.EN)
    match refusal:
        case Unauthenticated():
            return failure(status, error, {"WWW-Authenticate": "Bearer"})
        case OverLimit():
            return failure(status, error, {"Retry-After": str(60 * refusal.minutes_left)})
        case PlanRefused():
            return failure(status, **refusal.failure.model_dump())
    return failure(status, error)


async def _invalid(_: Request, invalid: RequestValidationError) -> JSONResponse:
    named = "; ".join(map(_named, invalid.errors()[:_FIELDS_NAMED]))
    # The name of an unknown field is the sender's own text.
    return failure(422, mask_secrets(named.encode(errors="replace").decode()))


def _named(problem: Mapping[str, Any]) -> str:
    if problem["type"] == "json_invalid":
        return f"body: not JSON at character {problem['loc'][-1]} ({problem['ctx']['error']})"
    if isinstance(problem.get("input"), bytes):
        return "body: send it with Content-Type: application/json"
    where = ".".join(map(str, problem["loc"][1:] or problem["loc"]))[:100]
    return f"{where}: {problem['msg'].removeprefix('Value error, ')}"


async def _not_served(_: Request, error: HTTPException) -> JSONResponse:
    return failure(error.status_code, error.detail, error.headers)


async def _storage_failed(_: Request, error: Exception) -> JSONResponse:
    log.error("A request failed in the ledger", exc_info=error)
    return failure(503, say(Language.EN, "bot.storage_failed"), {"Retry-After": "5"})


async def _unexpected(*_: object) -> JSONResponse:
    """The listener logs the error."""
    return failure(500, say(Language.EN, "bot.unexpected"))
