"""What an open poll keeps outside its decision, on the way out of the ledger and back in."""

from core.archive.entries import Entry, PollEntry
from core.council.polls import answers_to
from core.council.summing_up import SummingUp
from core.ledger import decisions, polls, working_notes
from core.ledger.database import Ledger, Transaction
from core.locales import phrase


async def entries_of(ledger: Ledger, key: str) -> list[Entry]:
    """The decision is read last, so a poll that closes meanwhile is exported whole, as closed."""
    async with ledger.read() as tx:
        votes, voters = await polls.votes(tx, key)
        withheld = await working_notes.get(tx, polls.Withheld, key)
        decision = await decisions.get(tx, key)
    if decision is None:
        return []
    if not (decision.poll and decision.poll.is_open):
        return [decision]
    council = withheld and withheld.decision
    rest = PollEntry(**dict(decision.scope), key=key, votes=votes, voters=voters, council=council)
    return [decision, rest]


async def restore(tx: Transaction, key: str, entry: PollEntry | None) -> None:
    """Complete an open poll that was just added. A channel's export has no entry for it."""
    decision = await decisions.locked(tx, key)
    assert decision.poll
    if entry:
        offered = [vote for vote in entry.votes if vote.answer in answers_to(decision.options)]
        await polls.restore_votes(tx, key, offered, entry.voters)
    poll = decision.poll.but(voters=await polls.count_votes(tx, key))
    await decisions.save(tx, decision.but(poll=poll))
    if decision.hidden:
        council = (entry and entry.council) or decision
        # No job comes with an imported vote, so nothing else would ever end it.
        if not council.closed:
            council = council.abandoned(phrase("note.interrupted"), council.created_at)
        await polls.withhold(tx, council.with_summing_up(SummingUp()))
