"""The team's vote: opening it on a verdict, voting, and closing it early.

A poll that begins with its question is asked like any vote, with `Asked.poll`. Votes and the close
take turns at the decision's lock, so a vote that was accepted is counted.
"""

from core.council.decision import Decision, State
from core.council.polls import REASON_LIMIT, Poll, PollTerms, TeamVote, answers_to
from core.ledger import polls
from core.ledger.database import Transaction
from core.locales import phrase
from core.records import now
from core.service.caller import Caller, Role
from core.service.context import UseCases
from core.service.errors import Conflict, Forbidden
from core.service.events import PollUsed
from core.service.votes import poll_run
from core.service.votes.asking import Votes
from core.service.votes.stored import locked_decision, not_now, numbered_decision, save_decision


class Polls(UseCases):
    async def verdict_to_poll(self, caller: Caller, seq: int) -> Decision:
        return _without_poll(await Votes(self.context).find(caller, seq, State.DECIDED))

    async def open(self, caller: Caller, seq: int, terms: PollTerms) -> Decision:
        """Ask the team about a verdict. A decision has one poll at most."""
        await Votes(self.context).find(caller, seq, State.DECIDED)
        async with self.context.write_once(caller) as tx:
            decision = _without_poll(await locked_decision(tx, caller, seq))
            decision = decision.but(poll=terms.opened(caller.person, blind=False))
            await poll_run.schedule_close(self.context, tx, decision)
            return await save_decision(self.context, tx, decision, caller)

    async def vote(self, caller: Caller, seq: int, index: int) -> tuple[Decision, TeamVote]:
        """Vote for the answer at this place. A reason stays only while its answer does."""
        await self.access.require_member(caller)
        async with self.context.write_once(caller) as tx:
            decision = await locked_decision(tx, caller, seq)
            poll, before = await _own_vote(tx, caller, decision)
            if index >= len(answers := answers_to(decision.options)):
                raise not_now(decision)
            if before and before.answer == answers[index]:
                return decision, before
            vote = TeamVote(answer=answers[index], by="" if poll.anonymous else caller.person)
            await polls.put_vote(tx, decision.key, caller.person, vote)
            await self.context.request(tx, poll_run.COUNT_VOTERS, decision.key, decision.scope)
            await self.events.emit(tx, PollUsed(decision, caller))
        return decision, vote

    async def own_vote(self, caller: Caller, seq: int) -> tuple[Decision, TeamVote]:
        async with self.ledger.read() as tx:
            decision = await numbered_decision(tx, caller, seq)
            return decision, await _cast_vote(tx, caller, decision)

    async def give_reason(self, caller: Caller, seq: int, reason: str) -> tuple[Decision, TeamVote]:
        """A blank reason takes the earlier one back."""
        await self.access.require_member(caller)
        reason = caller.optional(reason, REASON_LIMIT)
        async with self.context.write_once(caller) as tx:
            decision = await locked_decision(tx, caller, seq)
            vote = (await _cast_vote(tx, caller, decision)).but(reason=reason)
            await polls.put_vote(tx, decision.key, caller.person, vote)
        return decision, vote

    async def close(self, caller: Caller, seq: int) -> Decision:
        is_admin = await self.access.role(caller) is Role.ADMIN
        async with self.context.write_once(caller) as tx:
            decision = await locked_decision(tx, caller, seq)
            if caller.person != _open_poll(decision).opened_by and not is_admin:
                raise Forbidden(phrase("poll.not_yours"))
            await self.events.emit(tx, PollUsed(decision, caller))
            return await poll_run.close(self.context, tx, decision)


def _without_poll(decision: Decision) -> Decision:
    if decision.poll:
        raise Conflict(phrase("poll.asked_already", number=decision.number))
    return decision


def _open_poll(decision: Decision) -> Poll:
    if decision.poll is None:
        raise not_now(decision)
    if not decision.poll.is_open:
        raise Conflict(phrase("poll.has_closed", number=decision.number))
    return decision.poll


async def _own_vote(
    tx: Transaction, caller: Caller, decision: Decision
) -> tuple[Poll, TeamVote | None]:
    if (poll := _open_poll(decision)).closes_at <= now():  # its job is on the way
        raise Conflict(phrase("poll.has_closed", number=decision.number))
    try:
        return poll, await polls.vote_of(tx, decision.key, caller.person)
    except polls.Unchangeable:
        raise Conflict(phrase("poll.unchangeable")) from None


async def _cast_vote(tx: Transaction, caller: Caller, decision: Decision) -> TeamVote:
    _, vote = await _own_vote(tx, caller, decision)
    if vote is None:
        raise Conflict(phrase("poll.vote_first"))
    return vote
