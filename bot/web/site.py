"""Adding the panel to the listener."""

from collections.abc import Mapping
from pathlib import Path

from fastapi import APIRouter, FastAPI
from starlette.responses import FileResponse, RedirectResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from bot.chat.ports import Chat
from bot.web import decisions, personas, plans, polls, session
from core.locales import Language
from core.locales.phrases import templates

_STATIC = Path(__file__).parent / "static"
_SUBJECTS = (
    *("panel", "common", "council", "vote", "form", "advice", "why", "choice", "poll", "outcome"),
    *("method", "review", "suggest", "persona", "history"),
)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-cache",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

_page = APIRouter()


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_HEADERS)
        if path.endswith(".js"):  # on Windows the type comes from the registry, and may be wrong
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response


def add_panel(site: FastAPI, chats: Mapping[str, Chat]) -> None:
    site.state.chats = chats
    site.include_router(_page, include_in_schema=False)
    for routes in (session, decisions, polls, personas, plans):
        site.include_router(routes.router, prefix="/magi/api", include_in_schema=False)
    site.mount("/magi/static", _Files(directory=_STATIC))


@_page.get("/")
async def root() -> Response:
    return RedirectResponse("magi/")


@_page.get("/magi/")
async def page() -> Response:
    return FileResponse(_STATIC / "index.html", headers=_HEADERS)


@_page.get("/magi/words/{language}")
async def words(language: Language) -> dict[str, str]:
    """The page says what the cards say, in the same sentences."""
    return templates(_SUBJECTS, language)
