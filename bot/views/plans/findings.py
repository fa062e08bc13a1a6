"""What the council found wrong with a plan, merged into a few lines."""

from difflib import SequenceMatcher

from bot.chat.cards import Part, Small
from bot.chat.text import Strong, line
from bot.views.votes.council import fix_line
from bot.views.words import Words
from core.council.decision import Decision
from core.council.opinion import Fix
from core.council.units import Stance

_SHOWN = 4
_LENGTH = 130
_ALIKE = 0.6


def finding_lines(review: Decision, words: Words) -> list[Part]:
    """Each task's first finding comes before any task's second."""
    by_task = sorted(_by_task(review), key=lambda fixes: -len(fixes))
    ranked = [pair for fixes in by_task for pair in enumerate(_distinct(fixes))]
    if not (found := [fix for _, fix in sorted(ranked, key=lambda pair: pair[0])]):
        return []
    parts: list[Part] = [line(Strong(words("review.findings")))]
    parts += (line("• ", fix_line(each, words, _LENGTH)) for each in found[:_SHOWN])
    if len(found) > _SHOWN:
        parts.append(Small(line(words("review.more_findings", count=len(found) - _SHOWN))))
    return parts


def _by_task(review: Decision) -> list[list[Fix]]:
    """The units that rejected the plan speak first."""
    groups: dict[str, list[Fix]] = {}
    for opinion in sorted(review.opinions, key=lambda each: each.stance is Stance.APPROVE):
        for fix in opinion.fixes:
            groups.setdefault(fix.task, []).append(fix)
    return list(groups.values())


def _distinct(fixes: list[Fix]) -> list[Fix]:
    kept: list[Fix] = []
    for fix in fixes:
        if not any(_alike(fix.flaw, each.flaw) for each in kept):
            kept.append(fix)
    return kept


def _alike(one: str, other: str) -> bool:
    return SequenceMatcher(None, one[:_LENGTH].lower(), other[:_LENGTH].lower()).ratio() > _ALIKE
