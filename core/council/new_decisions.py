"""The ways a vote begins. Each gives a decision that has no number yet."""

from dataclasses import dataclass

from core.council.choices import checked_options
from core.council.decision import Decision
from core.council.evidence import Evidence
from core.council.keywords import Keywords
from core.council.links import Relation
from core.council.polls import PollTerms
from core.council.units import Tier, TierSource
from core.council.vote_input import ClerkResult
from core.locales import Language, Refusal, language_of, phrase, say
from core.prompts.writing import joined
from core.records import TERMINAL, Scope
from core.secrets import holds_mask

QUESTION_LIMIT = 2_000
CONTEXT_LIMIT = 20_000
LABEL_LIMIT = 80
_APPEAL_LIMIT = 2 * CONTEXT_LIMIT


@dataclass(frozen=True)
class Asked:
    """A question as a person put it, with its secrets already masked."""

    question: str
    context: str = ""
    label: str = ""
    tier: Tier | None = None
    options: tuple[str, ...] = ()
    poll: PollTerms | None = None


def propose(
    asked: Asked, scope: Scope, asker: str, keywords: Keywords, language: Language
) -> Decision:
    check_lengths(asked)
    decision = Decision(
        **scope.model_dump(),
        asker=asker,
        language=language_of(asked.question, language),
        question=asked.question.strip(),
        context=asked.context.strip(),
        label=" ".join(asked.label.split()),
        options=checked_options(asked.options),
    )
    if asked.poll:  # people are voting already, so the clerk may not stop it
        decision = decision.but(poll=asked.poll.opened(asker, blind=True), insisted=True)
    if asked.tier is not None:
        decision = decision.but(criticality=asked.tier, criticality_source=TierSource.EXPLICIT)
    return _screened(decision, keywords, joined(asked.question, *asked.options), asked.context)


def check_lengths(asked: Asked) -> None:
    if not asked.question.strip():
        raise Refusal(phrase("vote.question_blank"))
    for code, text, limit in (
        ("vote.question_too_long", asked.question, QUESTION_LIMIT),
        ("vote.context_too_long", asked.context, CONTEXT_LIMIT),
        ("vote.label_too_long", asked.label, LABEL_LIMIT),
    ):
        if len(text.strip()) > limit:
            raise Refusal(phrase(code, length=len(text.strip()), limit=limit))
    checked_options(asked.options)


def with_evidence(new: Decision, evidence: tuple[Evidence, ...], keywords: Keywords) -> Decision:
    """A question that only points at its evidence takes its tier from the actions named there."""
    added = (each.text for each in evidence if each not in new.evidence)
    found = () if new.plan else keywords.of_question(joined(new.question, *new.options), *added)
    return _raised(new.but(evidence=evidence), found)


def retry(earlier: Decision, asker: str) -> Decision:
    """Ask the failed units alone; the other votes stand, and are not paid for again."""
    standing = tuple(each.but(tokens=0) for each in earlier.opinions if not each.failed)
    clerk_result = (
        earlier.clerk_result.but(tokens=0)
        if earlier.clerk_result and not earlier.clerk_result.error
        else None
    )
    follow_up = _follow_up(earlier, Relation.RETRY, asker)
    return follow_up.but(opinions=standing, clerk_result=clerk_result, change=earlier.change)


def insist(earlier: Decision, asker: str) -> Decision:
    """Vote on a message that the clerk stopped."""
    return _follow_up(earlier, Relation.INSISTENCE, asker).but(insisted=True)


def choose(earlier: Decision, asker: str, keywords: Keywords) -> Decision:
    """Vote on the options that the clerk found in an "A or B?". Raises Refusal if it found none."""
    options = earlier.clerk_result.options if earlier.clerk_result else ()
    if not options:
        raise Refusal(phrase("vote.not_now", number=earlier.number))
    decision = _follow_up(earlier, Relation.CHOICE, asker).but(options=options)
    return _screened(decision, keywords, joined(*options))


def reword(earlier: Decision, question: str, asker: str, keywords: Keywords) -> Decision:
    """Vote on another wording, with the original message as context."""
    check_lengths(Asked(question))
    original = say(earlier.language, "vote.context_original", question=earlier.question)
    offered = earlier.clerk_result is not None and question in earlier.clerk_result.suggestions
    decision = _follow_up(earlier, Relation.REWORDING, asker).but(
        question=question,
        context=joined(earlier.context, original, by="\n\n"),
        language=language_of(question, earlier.language),
        insisted=offered,
        clerk_result=None,
    )
    return _screened(decision, keywords, question, earlier.context)


def appeal(
    earlier: Decision, change: str, asker: str, keywords: Keywords, *, critical: bool = False
) -> Decision:
    """Vote again on new facts. The tier can rise but not fall."""
    news = say(earlier.language, "vote.context_change", change=change.strip())
    context = joined(earlier.context, news, by="\n\n")
    if len(context) > _APPEAL_LIMIT:
        raise Refusal(phrase("vote.context_too_long", length=len(context), limit=_APPEAL_LIMIT))
    decision = _follow_up(earlier, Relation.APPEAL, asker)
    decision = decision.but(context=context, change=change.strip(), insisted=True)
    if earlier.criticality is Tier.NORMAL and critical:
        decision = decision.but(criticality=Tier.CRITICAL, criticality_source=TierSource.EXPLICIT)
    elif earlier.criticality is Tier.NORMAL and keywords.find(change):
        # Whoever chose the normal tier had not seen these facts.
        decision = decision.but(criticality_source=TierSource.DEFAULT)
    return _screened(decision, keywords, change)


_INHERITED = (
    *("platform", "workspace", "channel", "language", "question", "context", "label"),
    *("messages_read", "terminal", "plan", "insisted"),
    *("options", "evidence", "brief", "brief_version"),
    *("criticality", "criticality_source", "matched_keywords", "held_secret"),
)


def _follow_up(earlier: Decision, relation: Relation, asker: str) -> Decision:
    inherited = {name: getattr(earlier, name) for name in _INHERITED}
    decision = Decision(**inherited, asker=asker, origin=earlier.link(relation))
    if earlier.criticality_source is TierSource.CLERK and earlier.clerk_result:
        # The clerk has nothing left to raise, and its reason still explains the tier.
        return decision.but(
            clerk_result=ClerkResult(critical=True, reason=earlier.clerk_result.reason)
        )
    return decision


def _screened(decision: Decision, keywords: Keywords, asked: str, *material: str) -> Decision:
    """An explicit tier wins over the word list, but not over a pasted key."""
    held_secret = decision.held_secret or any(map(holds_mask, (asked, *material, decision.label)))
    return _raised(decision.but(held_secret=held_secret), keywords.of_question(asked, *material))


def _raised(decision: Decision, found: tuple[str, ...]) -> Decision:
    matched = tuple(dict.fromkeys((*decision.matched_keywords, *found)))
    decision = decision.but(matched_keywords=matched)
    unset = decision.criticality_source is TierSource.DEFAULT
    if decision.criticality is Tier.NORMAL and (decision.held_secret or (matched and unset)):
        return decision.but(criticality=Tier.CRITICAL, criticality_source=TierSource.KEYWORD)
    return decision


def tier_of(question: str, keywords: Keywords) -> Decision:
    """A decision that is only screened for its tier, and is never put to the council."""
    return _screened(Decision(**TERMINAL.model_dump(), question=question), keywords, question)
