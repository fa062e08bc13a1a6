"""Counting the votes. Confidence never counts."""

from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal

from core.council.opinion import Opinion
from core.council.units import Stance, Tier, Unit, Verdict

Weights = Mapping[Unit, float]


def verdict_of(approving: Collection[Unit], tier: Tier, weights: Weights | None = None) -> Verdict:
    """Critical matters need all three units; the rest need more than half of the weight."""
    if tier is Tier.CRITICAL:
        return Verdict.APPROVE if len(approving) == len(Unit) else Verdict.VETO
    majority = 2 * weight_of(approving, weights) > weight_of(Unit, weights)
    return Verdict.APPROVE if majority else Verdict.REJECT


def settled_verdict(
    opinions: Collection[Opinion], tier: Tier, weights: Weights | None = None
) -> Verdict | None:
    """The verdict once real votes settle it, or once all are in. Three failures give none."""
    if all(opinion.failed for opinion in opinions):
        return None
    verdict = verdict_of(_approving(opinions), tier, weights)
    if len(opinions) == len(Unit) or verdict is _best_case(opinions, tier, weights):
        return verdict
    return None


def decided_by_failure(
    opinions: Collection[Opinion], tier: Tier, weights: Weights | None = None
) -> bool:
    """Whether the verdict would be different had the failed units approved."""
    verdict = settled_verdict(opinions, tier, weights)
    return verdict is not None and verdict is not _best_case(opinions, tier, weights)


def _best_case(opinions: Iterable[Opinion], tier: Tier, weights: Weights | None) -> Verdict:
    against = {each.unit for each in opinions if each.stance is Stance.REJECT and not each.failed}
    return verdict_of(set(Unit) - against, tier, weights)


def _approving(opinions: Iterable[Opinion]) -> set[Unit]:
    return {opinion.unit for opinion in opinions if opinion.stance is Stance.APPROVE}


def weight_of(units: Iterable[Unit], weights: Weights | None) -> Decimal:
    # Decimals, so that 0.1 + 0.2 against 0.3 is a tie.
    return sum((Decimal(str((weights or {}).get(unit, 1))) for unit in units), Decimal())
