"""A ledger whose one channel has voted a great many times, over three years."""

from datetime import timedelta
from itertools import product
from random import Random

from core.council.decision import Decision
from core.council.links import Relation
from core.council.opinion import Opinion
from core.council.team_notes import TeamNote, TurnedOut
from core.council.units import Stance, Unit
from core.council.vote_input import ClerkResult
from core.ledger import counters, decisions, matters, tables
from core.ledger.opening import open_ledger
from core.ledger.settings import LedgerSettings
from core.records import Scope, new_key, now
from tests.rig.model import opinion

CHANNEL = "busy"
RARE_WORD = "zeppelin"
"""In the oldest decision alone, so that a search for it reads them all."""

_SPAN = timedelta(days=3 * 365)
_BATCH = 1000


async def fill(size, home, world):
    channel = world.channel(CHANNEL)
    scope = Scope(platform="slack", workspace=channel.team, channel=channel.id)
    settings = LedgerSettings(home=home, database_url=None, _env_file=None)
    async with open_ledger(settings) as ledger:
        await fill_channel(ledger, scope, size)


async def fill_channel(ledger, scope, size):
    """Every tenth decision is an appeal. Half have a context, and a third an outcome."""
    chance, start = Random(0), now() - _SPAN
    kinds = [_decided(scope, stances) for stances in product(Stance, repeat=len(Unit))]

    def made(seq):
        turned_out = chance.choice([*TurnedOut])
        note = TeamNote(went_ahead=chance.random() < 0.6, why="So.", by="U1", turned_out=turned_out)
        return chance.choice(kinds).but(
            key=new_key(),
            seq=seq,
            created_at=start + _SPAN * seq / size,
            asker=f"U{chance.randrange(30)}",
            question=f"Should team {seq} hire a {RARE_WORD if seq == 1 else 'van'} for the move?",
            context="Some background of the usual length. " * 10 * (seq % 2),
            team_notes=(note,) * (seq % 3 == 0),
        )

    async with ledger.write() as tx:
        await counters.add(tx, counters.series_name("decision", scope), size)
        for first in range(1, size + 1, _BATCH):
            batch = [made(seq) for seq in range(first, min(first + _BATCH, size + 1))]
            for place in range(9, len(batch), 10):
                earlier, appeal = batch[place - 1 : place + 1]
                batch[place - 1] = earlier.but(follow_ups=(appeal.link(Relation.APPEAL),))
                batch[place] = appeal.but(origin=earlier.link(Relation.APPEAL))
            await tx.execute(tables.decisions.insert(), [*map(decisions.row_of, batch)])
            await matters.mark_counted(tx, [each.key for each in batch if each.origin])


def _decided(scope, stances):
    decided = Decision(**scope.model_dump(), question="", clerk_result=ClerkResult())
    for unit, stance in zip(Unit, stances, strict=True):
        said = opinion(stance, reason="A reason of the usual length. " * 10)
        decided = decided.with_opinion(Opinion(unit=unit, tokens=900, **said), now())
    return decided
