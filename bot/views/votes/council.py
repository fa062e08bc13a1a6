"""The parts of a card that show the council: its verdict, its three blocks and its figures."""

from bot.chat.cards import Block, Colour, Small
from bot.chat.text import Line, Strong, line
from bot.views.words import Words, brief, dotted
from core.council.decision import Decision, State
from core.council.opinion import Opinion
from core.council.report import tally_of, unanimity_of
from core.council.units import Stance, Tier, TierSource, Unit, Verdict

_REASON_LENGTH = 220
_WORDS_NAMED = 8
_TRANSLATED_ROLES = {
    "scientist": "council.role_scientist",
    "mother": "council.role_mother",
    "woman": "council.role_woman",
    "analyst": "council.role_analyst",
    "risk steward": "council.role_risk_steward",
    "people advocate": "council.role_people_advocate",
}


def verdict_word(decision: Decision, words: Words) -> str:
    if decision.verdict:
        return f"{decision.verdict.label} {decision.verdict}"
    return words("council.no_verdict" if decision.closed else "council.deliberating")


def verdict_with_tally(decision: Decision, words: Words) -> str:
    word, tally = verdict_word(decision, words), tally_of(decision)
    return f"{word} {tally}" if tally and decision.state is State.DECIDED else word


def verdict_meaning(decision: Decision, words: Words) -> str:
    """The verdict in plain words."""
    if decision.verdict is None:
        codes = {State.FAILED: "council.all_failed", State.UNVOTABLE: "council.unvotable"}
        return words(codes[decision.state]) if decision.closed else ""
    if decision.decided_by_failure:
        return words("council.decided_by_failure", count=len(decision.failed_units))
    if decision.criticality is Tier.CRITICAL:
        approved = decision.verdict is Verdict.APPROVE
        return words("council.approved_by_all" if approved else "council.vetoed")
    if decision.verdict is Verdict.APPROVE:
        return words("council.approved_by_weight" if decision.weights else "council.approved")
    return words("council.rejected_by_weight" if decision.weights else "council.rejected")


def tier_line(decision: Decision, words: Words) -> Line:
    """The tier, what it demands, and why it applies."""
    critical = decision.criticality is Tier.CRITICAL
    reasons = []
    if decision.held_secret:
        reasons.append(words("council.because_secret"))
    if decision.criticality_source is TierSource.EXPLICIT:
        reasons.append(words("council.because_explicit"))
    elif decision.criticality_source is TierSource.PLAN and not decision.held_secret:
        reasons.append(words("council.because_irreversible" if critical else "council.reversible"))
    elif decision.criticality_source is TierSource.CLERK:
        reason = decision.clerk_result and decision.clerk_result.reason
        why = brief(words.of(reason), 200) if reason else words("council.high_stakes")
        reasons.append(words("council.because_clerk", reason=why))
    if decision.matched_keywords:
        named = [brief(word, 40) for word in decision.matched_keywords[:_WORDS_NAMED]]
        named += ["…"] * (len(decision.matched_keywords) > _WORDS_NAMED)
        code = "council.because_words" if critical else "council.despite_words"
        reasons.append(words(code, words=words.listed(named)))
    return dotted(words("council.tier_critical" if critical else "council.tier_normal"), *reasons)


def unit_blocks(decision: Decision, words: Words) -> tuple[Block, ...]:
    return tuple(
        Block(
            colour_of(opinion := decision.opinion_of(unit)),
            unit_title(decision, unit, words),
            _gist(opinion, words),
        )
        for unit in Unit
    )


def colour_of(opinion: Opinion | None) -> Colour:
    if opinion is None:
        return Colour.AMBER
    if opinion.failed:
        return Colour.GREY
    return Colour.BLUE if opinion.stance is Stance.APPROVE else Colour.RED


def unit_title(decision: Decision, unit: Unit, words: Words) -> Line:
    role = role_word(decision.roles.get(unit, ""), words)
    weights = decision.weights if decision.criticality is Tier.NORMAL else None
    weight = f"×{weights.get(unit, 1):g}" if weights else None
    return dotted(Strong(unit), role, weight, Strong(stance_word(decision.opinion_of(unit), words)))


def role_word(role: str, words: Words) -> str:
    code = _TRANSLATED_ROLES.get(role.lower())
    return words(code) if code else role


def stance_word(opinion: Opinion | None, words: Words) -> str:
    if opinion is None:
        return words("council.analyzing")
    if opinion.failed:
        return words("council.failed")
    return words("council.approves" if opinion.stance is Stance.APPROVE else "council.rejects")


def figures(decision: Decision) -> Line:
    if decision.verdict is None or (tally := tally_of(decision)) is None:
        return ()
    vote = f"VOTE {tally}"
    if not decision.closed:
        return line(vote)
    confidence = decision.confidence_avg
    return dotted(
        vote,
        f"UNANIMOUS {'YES' if unanimity_of(decision) else 'NO'}",
        None if confidence is None else f"CONF AVG {confidence:.2f}",
        f"ELAPSED {decision.elapsed_ms / 1000:.1f}s",
    )


def note_lines(decision: Decision, words: Words) -> tuple[Small, ...]:
    return tuple(Small(line(brief(words.of(note), 300))) for note in decision.notes)


def _gist(opinion: Opinion | None, words: Words) -> tuple[Line, ...]:
    if opinion is None:
        return ()
    if opinion.error:
        return (line(brief(words.of(opinion.error), 400)),)
    worries = brief(words.listed(opinion.worries), _REASON_LENGTH)
    lines = (
        brief(opinion.reason, _REASON_LENGTH),
        worries and words("council.worries", ids=worries),
    )
    return tuple(line(text) for text in lines if text)
