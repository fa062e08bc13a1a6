"""The application behind the one listener. Slack and the monitor add their own routes to it."""

from importlib.metadata import version

from fastapi import FastAPI

from bot.api import mcp_route
from bot.api.errors import explain_errors
from bot.api.guard import Guard
from bot.api.routes import router
from core.locales import Language
from core.service.magi import Magi


def build_site(magi: Magi, language: Language) -> FastAPI:
    site = FastAPI(
        title="MAGI",
        version=version("magi-council"),
        docs_url=None,  # these pages load their scripts from another host
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    site.state.magi, site.state.language = magi, language
    site.include_router(router)
    site.include_router(mcp_route.router)
    explain_errors(site)
    site.add_middleware(Guard)
    return site
