"""The lines about a vote: who asked, what it follows, the clerk's doubts and the notes."""

from bot.chat.cards import Part, Small
from bot.chat.text import Line, Person, Strong, line
from bot.views.senders import sent_by
from bot.views.votes import council
from bot.views.votes.outcomes import NOTE_SHOWN, team_lines
from bot.views.votes.polls import poll_lines
from bot.views.votes.prose import whole_sentences
from bot.views.words import Words, dotted
from core.council.decision import Decision, State
from core.council.links import Link, Relation
from core.council.vote_input import MessageKind
from core.records import number_of

_FOLLOW_UPS_SHOWN = 3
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
    Relation.CHOICE: "vote.origin_choice",
}
_FOLLOW_UPS = {Relation.RETRY: "vote.sequel_retry", Relation.APPEAL: "vote.sequel_appeal"}


def about(decision: Decision, words: Words) -> tuple[Part, ...]:
    """Who asked, the tier, related decisions, notes, and what the team did."""
    return (
        *poll_lines(decision, words),
        *asker_lines(decision, words),
        Small(council.tier_line(decision, words)),
        *option_lines(decision, words),
        *change_lines(decision, words),
        *remark_lines(decision, words),
    )


def option_lines(decision: Decision, words: Words) -> tuple[Small, ...]:
    listed = dotted(Strong(words("choice.options")), *decision.options)
    return (Small(listed),) if decision.options else ()


def change_lines(decision: Decision, words: Words) -> tuple[Line, ...]:
    change = whole_sentences(decision.change, NOTE_SHOWN)
    return (dotted(Strong(words("vote.change")), change),) if change else ()


def remark_lines(decision: Decision, words: Words) -> tuple[Part, ...]:
    return (
        *link_lines(decision, words),
        *_clerk_doubt(decision, words),
        *council.note_lines(decision, words),
        *team_lines(decision, words),
    )


def asker_lines(decision: Decision, words: Words, *more: Line) -> tuple[Small, ...]:
    asker = decision.asker and words.line("vote.asked_by", person=Person(decision.asker))
    if decision.via:
        asker = sent_by(decision.via, decision.asker, words)
    count = decision.messages_read
    read = None if count is None else words("vote.messages_read", count=count)
    parts = dotted(asker, decision.label, read, *more)
    return (Small(parts),) if parts else ()


def why_stopped(decision: Decision, words: Words) -> str:
    has_options = decision.clerk_result and decision.clerk_result.options
    return words("choice.offer") if has_options else _doubt(decision, words)


def _doubt(decision: Decision, words: Words) -> str:
    code = decision.clerk_result and _DOUBTS.get(decision.clerk_result.kind)
    return words(code) if code else ""


def _clerk_doubt(decision: Decision, words: Words) -> tuple[Small, ...]:
    """The clerk's doubt about a vote that went on."""
    said = decision.state is not State.UNVOTABLE and _doubt(decision, words)
    return (Small(line(words("vote.clerk_advice", doubt=said))),) if said else ()


def link_lines(decision: Decision, words: Words) -> tuple[Small, ...]:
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
