"""Every flow, gathered. A new flow module is listed here."""

from bot.chat.commands import Catalogue
from bot.flows import clearing, exports, forms, help, history, panel, statistics, tokens
from bot.flows.personas import brief, editing, reading
from bot.flows.plans import browsing, reviewers, rules, sign_off, sources, tasks, writing
from bot.flows.routes import Routes
from bot.flows.votes import appeal, asking, discussion, follow_up, outcomes, polls, why
from bot.settings import ChatSettings

ROUTES = Routes()
for _flow in (
    *(asking, follow_up, appeal, why, discussion, history, clearing),
    *(reading, editing, brief, tokens, statistics, exports),
    *(sources, writing, sign_off, reviewers, tasks, browsing, rules, panel, forms, help),
    *(polls, outcomes),
):
    ROUTES.include(_flow.routes)


def catalogue(settings: ChatSettings) -> Catalogue:
    root_names = {"magi": settings.command, "method": settings.method_command}
    return Catalogue(tuple(ROUTES.commands), tuple(ROUTES.message_actions), root_names)
