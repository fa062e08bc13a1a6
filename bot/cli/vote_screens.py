"""What the terminal shows of a vote, while it runs and afterwards."""

from dataclasses import replace
from shlex import quote

from rich.console import Group, RenderableType

from bot.chat.cards import Card, Part, Preformatted
from bot.chat.text import Strong, line
from bot.cli.board import Board
from bot.cli.screen import barred, drawn
from bot.views.votes import council
from bot.views.votes.board import verdict_colour
from bot.views.votes.card import decision_card
from bot.views.votes.details import team_votes
from bot.views.votes.opinions import opinion_reply
from bot.views.words import Words, dotted
from core.council.decision import Decision, State
from core.council.opinion import Opinion


def while_voting(decision: Decision) -> RenderableType:
    return Board(decision) if decision.terminal else drawn(decision_card(decision))


def in_full(decision: Decision) -> RenderableType:
    """The card with each unit's whole opinion, or the board alone if that was asked for."""
    card = decision_card(decision)
    if decision.state is not State.DECIDED:
        return drawn(card)
    if decision.terminal:
        return Group(Board(decision), f"`magi show {decision.seq}` has the details.")
    # The headline has scrolled away by the last line, so that one repeats the verdict.
    verdict = Strong(council.verdict_word(decision, Words(decision.language)))
    return Group(
        drawn(Card(card.headline, card.body)),
        *(Group("", _opinion(decision, opinion)) for opinion in decision.opinions),
        *(Group("", drawn(each)) for each in team_votes(decision)),
        "",
        barred(Card(dotted(verdict, council.figures(decision))), verdict_colour(decision)),
    )


def ways_forward(decision: Decision) -> str:
    """What stands in for the buttons on the card of a vote that the clerk stopped."""
    if decision.clerk_result and decision.clerk_result.options:
        flags = " ".join(f"--option {quote(option)}" for option in decision.clerk_result.options)
        return f"The clerk stopped the vote. To choose, add {flags}; or add --force to vote anyway."
    suggested = decision.clerk_result and decision.clerk_result.suggestions
    first = "Ask a suggested question" if suggested else "Ask something that yes or no can answer"
    return f"The clerk stopped the vote. {first}, or add --force to vote anyway."


def _opinion(decision: Decision, opinion: Opinion) -> RenderableType:
    """What would be attached in chat follows the reasons."""
    reply = opinion_reply(decision, opinion)
    parts: list[Part] = [*reply.card.body]
    for file in reply.files:
        parts += (line(Strong(file.name)), Preformatted(file.content.decode()))
    return barred(replace(reply.card, body=tuple(parts)), council.colour_of(decision, opinion.unit))
