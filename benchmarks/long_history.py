"""A ledger whose one channel has voted a great many times."""

from core.council.decision import Decision
from core.council.opinion import Opinion
from core.council.units import Unit
from core.council.vote_input import ClerkResult
from core.ledger import counters, decisions
from core.ledger.opening import open_ledger
from core.ledger.settings import LedgerSettings
from core.records import Scope, new_key, now
from tests.rig.model import opinion

CHANNEL = "busy"
RARE_WORD = "zeppelin"
"""In the oldest decision alone, so that a search for it reads them all."""


async def fill(size, home, world):
    channel = world.channel(CHANNEL)
    scope = Scope(platform="slack", workspace=channel.team, channel=channel.id)
    decided = Decision(**scope.model_dump(), question="", clerk_result=ClerkResult())
    for unit in Unit:
        said = opinion("approve", reason="A reason of the usual length. " * 10)
        decided = decided.with_opinion(Opinion(unit=unit, **said), now())
    settings = LedgerSettings(home=home, database_url=None, _env_file=None)
    async with open_ledger(settings) as ledger, ledger.write() as tx:
        for _ in range(size):
            seq = await counters.next_number(tx, "decision", scope)
            question = f"Should team {seq} hire a {RARE_WORD if seq == 1 else 'van'} for the move?"
            await decisions.add(tx, decided.but(key=new_key(), seq=seq, question=question), None)
