"""The parts of a card that show the council: its verdict, its three blocks and its figures."""

from bot.chat.cards import Block, Colour, Small
from bot.chat.text import Code, Line, Strong, line
from bot.views.votes.prose import whole_sentences
from bot.views.words import Words, dotted, excerpt
from core.council.advice import deciding_opinion
from core.council.choices import ChoiceCount, NoWinner
from core.council.decision import Decision, State
from core.council.opinion import Fix, Opinion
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
    if decision.hidden:
        return words("poll.open")
    if decision.verdict:
        return f"{decision.verdict.label} {decision.verdict}"
    return words("council.no_verdict" if decision.closed else "council.deliberating")


def verdict_with_tally(decision: Decision, words: Words) -> str:
    word, tally = verdict_word(decision, words), tally_of(decision)
    return f"{word} {tally}" if tally and _has_tally(decision) else word


def verdict_meaning(decision: Decision, words: Words) -> str:
    """The verdict in plain words."""
    if decision.verdict is None:
        codes = {State.FAILED: "council.all_failed", State.UNVOTABLE: "council.unvotable"}
        return words(codes[decision.state]) if decision.closed else ""
    if decision.decided_by_failure:
        return words("council.decided_by_failure", count=len(decision.failed_units))
    if count := decision.choice_count:
        return _choice_meaning(count, words)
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
        why = excerpt(words.of(reason), 200) if reason else words("council.high_stakes")
        reasons.append(words("council.because_clerk", reason=why))
    if decision.matched_keywords:
        named = [excerpt(word, 40) for word in decision.matched_keywords[:_WORDS_NAMED]]
        named += ["…"] * (len(decision.matched_keywords) > _WORDS_NAMED)
        code = "council.because_words" if critical else "council.despite_words"
        reasons.append(words(code, words=words.listed(named)))
    return dotted(words("council.tier_critical" if critical else "council.tier_normal"), *reasons)


def unit_blocks(decision: Decision, words: Words) -> tuple[Block, ...]:
    return tuple(
        Block(
            colour_of(decision, unit),
            unit_title(decision, unit, words),
            _gist(decision, unit, words),
        )
        for unit in Unit
    )


def colour_of(decision: Decision, unit: Unit) -> Colour:
    opinion = decision.opinion_of(unit)
    if opinion and opinion.failed:
        return Colour.GREY
    if opinion is None or (decision.options and not decision.closed):
        return Colour.AMBER
    return Colour.BLUE if opinion.stance is Stance.APPROVE else Colour.RED


def unit_title(decision: Decision, unit: Unit, words: Words) -> Line:
    role = role_word(decision.roles.get(unit, ""), words)
    weights = decision.weights if decision.criticality is Tier.NORMAL else None
    weight = f"×{weights.get(unit, 1):g}" if weights else None
    return dotted(Strong(unit), role, weight, Strong(stance_word(decision, unit, words)))


def role_word(role: str, words: Words) -> str:
    code = _TRANSLATED_ROLES.get(role.lower())
    return words(code) if code else role


def stance_word(decision: Decision, unit: Unit, words: Words) -> str:
    opinion = decision.opinion_of(unit)
    if opinion is None:
        return words("council.analyzing")
    if opinion.failed:
        return words("council.failed")
    if opinion.ranking:
        return _choice_stance(decision, opinion, words)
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
        "UNANIMOUS" if unanimity_of(decision) else None,
        None if confidence is None else f"CONF AVG {confidence:.2f}",
        f"ELAPSED {decision.elapsed_ms / 1000:.1f}s",
    )


def note_lines(decision: Decision, words: Words) -> tuple[Small, ...]:
    return tuple(Small(line(whole_sentences(words.of(note), 300))) for note in decision.notes)


def plain_tally(decision: Decision, words: Words) -> str:
    tally = tally_of(decision) if _has_tally(decision) else None
    return words("council.for_against", **tally.model_dump()) if tally else ""


def fix_line(fix: Fix, words: Words, length: int = _REASON_LENGTH) -> Line:
    flaw, change = (whole_sentences(text, length) for text in (fix.flaw, fix.fix))
    return line(Code(fix.task), " ", words("advice.fix", flaw=flaw, fix=change))


def _has_tally(decision: Decision) -> bool:
    """A choice without a winner has nothing to be for or against."""
    return decision.state is State.DECIDED and bool(decision.choice or not decision.options)


def _choice_meaning(count: ChoiceCount, words: Words) -> str:
    if count.no_winner is NoWinner.TIE:
        return words("choice.tie")
    codes = {Verdict.APPROVE: "choice.chosen", Verdict.VETO: "choice.vetoed"}
    return words(codes.get(count.verdict, "choice.unaccepted"), option=count.favourite or "")


def _choice_stance(decision: Decision, opinion: Opinion, words: Words) -> str:
    if not decision.closed:
        return words("choice.ranked")
    first = opinion.ranking[0]
    wish = words("choice.prefers" if opinion.acceptable else "choice.accepts_none", option=first)
    if decision.choice is None:
        return wish
    stance = words("choice.accepts" if opinion.stance is Stance.APPROVE else "choice.refuses")
    return stance if first == decision.choice else words.listed((stance, wish))


def _gist(decision: Decision, unit: Unit, words: Words) -> tuple[Line, ...]:
    """The advice speaks for the majority, so only a dissent or a plan's review adds to a block."""
    opinion = decision.opinion_of(unit)
    if opinion is None:
        return ()
    if opinion.error:
        return (line(whole_sentences(words.of(opinion.error), 400)),)
    gist = line(whole_sentences(opinion.gist, _REASON_LENGTH))
    if decision.plan is None:
        summed_up = decision.advice or decision.awaits_advice
        leads = not summed_up and opinion is deciding_opinion(decision)
        return (gist,) if gist and _dissents(decision, opinion) and not leads else ()
    worries = excerpt(words.listed(opinion.worries), _REASON_LENGTH)
    named = worries and not opinion.fixes  # the plan's card lists the fixes, merged
    lines = (gist, line(words("council.worries", ids=worries)) if named else ())
    return tuple(filter(None, lines))


def _dissents(decision: Decision, opinion: Opinion) -> bool:
    """Whether the unit's first option lost, or it stands alone among those that voted."""
    if decision.state is not State.DECIDED:
        return False
    if decision.options and opinion.ranking[:1] != (decision.choice,):
        return True
    return sum(x.stance is opinion.stance and not x.failed for x in decision.opinions) == 1
