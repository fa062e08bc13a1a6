"""The card of a vote."""

from bot.chat.cards import Action, Block, Button, Card, Menu, Part, Preformatted, Small, Style
from bot.chat.text import Line, Person, Strong, Time, line
from bot.views.votes import council
from bot.views.votes.board import readout
from bot.views.words import Words, brief, dotted
from core.council.decision import Decision, Link, Relation, State
from core.council.units import TierSource, Unit
from core.council.vote_input import MessageKind
from core.records import number_of

_QUESTION_SHOWN = 500
NOTE_SHOWN = 300
_FOLLOW_UPS_SHOWN = 3
_BUTTON_LENGTH = 70
_DOUBTS = {
    MessageKind.EITHER_OR: "vote.either_or",
    MessageKind.OPEN: "vote.open_question",
    MessageKind.NOT_A_QUESTION: "vote.not_a_question",
}
_ORIGINS = {
    Relation.RETRY: "vote.origin_retry",
    Relation.APPEAL: "vote.origin_appeal",
    Relation.REWORDING: "vote.origin_rewording",
    Relation.INSISTENCE: "vote.origin_insistence",
    Relation.REPEAT: "vote.origin_repeat",
}
_FOLLOW_UPS = {Relation.RETRY: "vote.sequel_retry", Relation.APPEAL: "vote.sequel_appeal"}


def decision_card(decision: Decision) -> Card:
    words = Words(decision.language)
    if decision.state is State.UNVOTABLE:
        return _unvotable_card(decision, words)
    if decision.state is State.FAILED:
        return _failed_card(decision, words)
    if decision.terminal:
        return _board_card(decision, words)
    return Card(
        headline=headline(decision, words),
        body=(_question(decision), *about(decision, words)),
        blocks=council.unit_blocks(decision, words),
        footer=council.figures(decision),
        buttons=_buttons(decision, words),
        menus=_menus(decision, words),
    )


def headline(decision: Decision, words: Words) -> Line:
    verdict = Strong(council.verdict_with_tally(decision, words))
    return dotted(verdict, council.verdict_meaning(decision, words), decision.id)


def about(decision: Decision, words: Words) -> tuple[Part, ...]:
    """Who asked, the tier, related decisions, notes, and what the team did."""
    change = brief(decision.change, NOTE_SHOWN)
    return (
        *_asked(decision, words),
        Small(council.tier_line(decision, words)),
        *_links(decision, words),
        *([dotted(Strong(words("vote.change")), change)] if change else []),
        *_advice(decision, words),
        *council.note_lines(decision, words),
        *_team_lines(decision, words),
    )


def _unvotable_card(decision: Decision, words: Words) -> Card:
    suggestions = decision.clerk_result.suggestions if decision.clerk_result else ()
    options = (
        Button(
            brief(text, _BUTTON_LENGTH),
            Action.of("vote.option", decision.seq, index),
            Style.PRIMARY,
        )
        for index, text in enumerate(suggestions)
    )
    return Card(
        headline=headline(decision, words),
        body=(
            _question(decision),
            *_asked(decision, words),
            line(_doubt(decision, words)),
            *(line("• ", text) for text in suggestions),
            *_links(decision, words),
            *council.note_lines(decision, words),
        ),
        buttons=(
            *options,
            words.button("vote.reword", "vote.reword", decision.seq),
            words.button("vote.anyway", "vote.anyway", decision.seq),
        ),
    )


def _failed_card(decision: Decision, words: Words) -> Card:
    units_by_cause: dict[str, list[str]] = {}
    for opinion in decision.opinions:
        if opinion.error:
            units_by_cause.setdefault(words.of(opinion.error), []).append(opinion.unit)
    causes = (dotted(Strong(words.listed(units)), cause) for cause, units in units_by_cause.items())
    return Card(
        headline=headline(decision, words),
        body=(
            _question(decision),
            *_asked(decision, words),
            *causes,
            *_links(decision, words),
            *council.note_lines(decision, words),
        ),
        buttons=_retry_button(decision, words),
    )


def _board_card(decision: Decision, words: Words) -> Card:
    blocks = (
        Block(
            council.colour_of(opinion := decision.opinion_of(unit)),
            dotted(Strong(unit), council.stance_word(opinion, words)),
        )
        for unit in Unit
    )
    meaning = council.verdict_meaning(decision, words) if decision.decided_by_failure else ""
    raised_by_clerk = decision.criticality_source is TierSource.CLERK
    return Card(
        headline=dotted(Strong(council.verdict_word(decision, words)), meaning, decision.id),
        body=(
            Small(line(brief(decision.question, _QUESTION_SHOWN))),
            Preformatted("\n".join(readout(decision))),
            *([Small(council.tier_line(decision, words))] if raised_by_clerk else []),
            *_advice(decision, words),
            *_links(decision, words),
            *council.note_lines(decision, words),
            *_team_lines(decision, words),
        ),
        blocks=tuple(blocks),
        buttons=_buttons(decision, words),
        menus=_menus(decision, words),
    )


def _question(decision: Decision) -> Line:
    return line(Strong(brief(decision.question, _QUESTION_SHOWN)))


def _asked(decision: Decision, words: Words) -> tuple[Small, ...]:
    asker = decision.asker and words.line("vote.asked_by", person=Person(decision.asker))
    count = decision.messages_read
    read = None if count is None else words("vote.messages_read", count=count)
    parts = dotted(asker, decision.label, read)
    return (Small(parts),) if parts else ()


def _doubt(decision: Decision, words: Words) -> str:
    code = decision.clerk_result and _DOUBTS.get(decision.clerk_result.kind)
    return words(code) if code else ""


def _advice(decision: Decision, words: Words) -> tuple[Small, ...]:
    """The clerk's doubt about a vote that went on."""
    doubt = decision.state is not State.UNVOTABLE and _doubt(decision, words)
    return (Small(line(words("vote.clerk_advice", doubt=doubt))),) if doubt else ()


def _links(decision: Decision, words: Words) -> tuple[Small, ...]:
    def linked(code: str, link: Link) -> str:
        verdict = link.verdict and f"{link.verdict.label} {link.verdict}"
        return words(
            code, number=number_of(link.seq), verdict=verdict or words("council.no_verdict")
        )

    origin = linked(_ORIGINS[decision.origin.relation], decision.origin) if decision.origin else ""
    follow_ups = (
        linked(_FOLLOW_UPS.get(link.relation, "vote.sequel"), link)
        for link in decision.follow_ups[-_FOLLOW_UPS_SHOWN:]
    )
    parts = dotted(origin, *follow_ups)
    return (Small(parts),) if parts else ()


def _team_lines(decision: Decision, words: Words) -> tuple[Part, ...]:
    if not decision.team_notes:
        return ()
    note = decision.team_notes[-1]
    choice = words("vote.team_went_ahead" if note.went_ahead else "vote.team_held_back")
    outcome = note.outcome and dotted(
        Strong(words("vote.outcome")), brief(note.outcome, NOTE_SHOWN)
    )
    return (
        dotted(Strong(choice), brief(note.why, NOTE_SHOWN)),
        *([outcome] if outcome else []),
        Small(words.line("vote.recorded_by", person=Person(note.by), time=Time(note.at))),
    )


def _buttons(decision: Decision, words: Words) -> tuple[Button, ...]:
    if not decision.closed:
        return (words.button("vote.refresh", "vote.refresh", decision.seq),)
    return (
        *_retry_button(decision, words),
        words.button("vote.details", "vote.details", decision.seq),
        words.button("vote.record", "vote.record", decision.seq),
    )


def _retry_button(decision: Decision, words: Words) -> tuple[Button, ...]:
    retried = any(link.relation is Relation.RETRY for link in decision.follow_ups)
    if retried or not decision.failed_units:
        return ()
    return (words.button("vote.retry", "vote.retry", decision.seq, style=Style.PRIMARY),)


def _menus(decision: Decision, words: Words) -> tuple[Menu, ...]:
    items = (
        words.button("vote.appeal", "vote.appeal", decision.seq),
        words.button("vote.personas", "persona.show"),
        words.button("vote.history", "history.open"),
    )
    return (Menu(words("common.more"), items, minor=True),) if decision.closed else ()
