"""Every flow, gathered. A new flow module is listed here."""

from bot.chat.commands import Catalogue
from bot.flows import (
    discussion,
    draft_jobs,
    follow_up,
    forms,
    help,
    history,
    persona_editing,
    persona_news,
    personas,
    plan_jobs,
    plan_review,
    plan_sources,
    plan_writing,
    vote,
    vote_jobs,
)
from bot.flows.routes import Routes
from bot.settings import ChatSettings

ROUTES = Routes()
for _flow in (
    *(vote, vote_jobs, follow_up, discussion),
    *(history, personas, persona_editing, persona_news),
    *(plan_sources, plan_writing, plan_review, plan_jobs, draft_jobs),
    forms,
    help,
):
    ROUTES.include(_flow.routes)


def catalogue(settings: ChatSettings) -> Catalogue:
    root_names = {"magi": settings.command, "method": settings.method_command}
    return Catalogue(tuple(ROUTES.commands), tuple(ROUTES.message_actions), root_names)
