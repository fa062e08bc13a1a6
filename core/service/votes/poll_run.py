"""The jobs of a poll: keeping its number of voters up to date, and closing it."""

from contextlib import suppress
from functools import partial

from core.council.decision import Decision
from core.council.links import Relation
from core.ledger import decisions, polls, working_notes
from core.ledger.database import Transaction
from core.records import now
from core.service.context import Context
from core.service.votes.stored import save_decision

COUNT_VOTERS = "count-voters"
CLOSE_POLL = "close-poll"


async def schedule_close(context: Context, tx: Transaction, decision: Decision) -> None:
    if (poll := decision.poll) and poll.is_open:
        await context.schedule(tx, CLOSE_POLL, decision.key, decision.scope, poll.closes_at)


async def count_voters(context: Context, key: str) -> None:
    """A job, so that a rush of votes rewrites the decision and its card only a few times."""
    with suppress(decisions.Missing):
        async with context.ledger.write() as tx:
            decision = await decisions.locked(tx, key)
            voters = await polls.count_votes(tx, key)
            if (poll := decision.poll) and poll.is_open and poll.voters != voters:
                await save_decision(context, tx, decision.but(poll=poll.but(voters=voters)))


async def close_when_due(context: Context, key: str) -> None:
    with suppress(decisions.Missing):
        async with context.ledger.write() as tx:
            await close(context, tx, await decisions.locked(tx, key))


async def close(context: Context, tx: Transaction, locked: Decision) -> Decision:
    """Move the team's votes into the decision, and with them what the council has said so far."""
    if (poll := locked.poll) is None or not poll.is_open:
        return locked
    votes, _ = await polls.votes(tx, locked.key)
    closed = poll.but(closed_at=min(now(), poll.closes_at), votes=votes, voters=len(votes))
    decision = (await polls.with_council(tx, locked)).but(poll=closed)
    if locked.hidden:
        decision = await _with_earlier_verdict(tx, decision)
        if decision.closed:
            tx.after_commit.append(partial(context.metrics.count_decision, decision))
    await working_notes.remove(tx, polls.Withheld, decision.key)
    await polls.remove_votes(tx, [decision.key])
    return await save_decision(context, tx, decision)


async def _with_earlier_verdict(tx: Transaction, decision: Decision) -> Decision:
    """A repeated question's link waits for the close too, since it names a verdict."""
    earlier = await decisions.same_question(tx, decision) if decision.stands_alone else None
    if earlier and earlier.seq < decision.seq:
        return decision.but(origin=earlier.link(Relation.REPEAT))
    return decision
