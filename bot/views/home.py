"""The bot's own page: what the viewer has asked and planned lately, and the commands."""

from collections.abc import Sequence

from bot.chat.cards import Card, Part
from bot.chat.commands import Catalogue
from bot.chat.text import Strong, line
from bot.views.help import usage
from bot.views.history import entry
from bot.views.plans.lists import plan_entry
from bot.views.words import Words
from core.council.decision import Decision
from core.method.review import PostedPlan


def home_card(
    catalogue: Catalogue, decisions: Sequence[Decision], plans: Sequence[PostedPlan], words: Words
) -> Card:
    asked = [entry(decision, words) for decision in decisions]
    planned = [plan_entry(plan, words) for plan in plans]
    return Card(
        headline=line(Strong(words("command.help_title"))),
        body=(
            *usage(catalogue, words),
            *_section(words("history.your_decisions"), asked or [line(words("history.none_yet"))]),
            *_section(words("history.your_plans"), planned or [line(words("history.none_yet"))]),
        ),
    )


def _section(title: str, entries: Sequence[Part]) -> tuple[Part, ...]:
    return (line("\n", Strong(title)), *entries)
