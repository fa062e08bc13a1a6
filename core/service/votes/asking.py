"""Asking the council, following a verdict up, and recording what the team did."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import date
from functools import partial

from core.council import new_decisions
from core.council.decision import Decision, State
from core.council.new_decisions import Asked
from core.council.team_notes import TeamNote, TurnedOut
from core.ledger import decisions, preferences
from core.ledger.database import Transaction
from core.locales import phrase
from core.prompts.prompt import Image
from core.records import NOTE_LIMIT, now
from core.service.caller import Caller, Operator
from core.service.context import UseCases
from core.service.errors import Conflict, Duplicate, OverLimit
from core.service.events import DecisionChanged
from core.service.personas import active_personas
from core.service.votes.evidence import with_evidence
from core.service.votes.images import store_images
from core.service.votes.material import Material
from core.service.votes.outcomes import schedule_look_back
from core.service.votes.stored import not_now, numbered_decision
from core.service.votes.vote_start import fitted, start_vote
from core.text.long import in_thread_if_long

Build = Callable[[Transaction], Awaitable[Decision]]


class Votes(UseCases):
    async def ask(
        self,
        caller: Caller,
        asked: Asked,
        material: Material | None = None,
        *,
        terminal: bool = False,
        insisted: bool = False,
    ) -> Decision:
        caller.answer_in_language_of(asked.question[: new_decisions.QUESTION_LIMIT])
        new_decisions.check_lengths(asked)
        new = await in_thread_if_long(
            partial(self._propose, caller, asked), asked.question, asked.context
        )
        new = new.but(terminal=terminal, insisted=insisted or new.insisted)
        return await self.start(caller, new, material or Material())

    async def start(
        self, caller: Caller, new: Decision, material: Material | None = None
    ) -> Decision:
        async def build(_: Transaction) -> Decision:
            return new

        return await self._start(caller, build, caller.idempotency_key, material)

    async def find(self, caller: Caller, seq: int, *states: State) -> Decision:
        """A decision with its context. With `states`, only a question's, in one of those."""
        async with self.ledger.read() as tx:
            decision = await numbered_decision(tx, caller, seq, *states)
        await self.access.require_member_or(decision.asker, caller)
        return decision

    async def retry(self, caller: Caller, seq: int) -> Decision:
        def follow(earlier: Decision) -> Decision:
            if not earlier.failed_units:
                raise not_now(earlier)
            return new_decisions.retry(earlier, caller.person)

        return await self._follow(caller, seq, follow, "retry", State.DECIDED, State.FAILED)

    async def insist(self, caller: Caller, seq: int) -> Decision:
        def follow(earlier: Decision) -> Decision:
            return new_decisions.insist(earlier, caller.person)

        return await self._follow(caller, seq, follow, "anyway", State.UNVOTABLE)

    async def take_suggestion(self, caller: Caller, seq: int, index: int) -> Decision:
        def follow(earlier: Decision) -> Decision:
            if earlier.clerk_result is None or index >= len(earlier.clerk_result.suggestions):
                raise not_now(earlier)
            question = earlier.clerk_result.suggestions[index]
            return new_decisions.reword(earlier, question, caller.person, self.context.keywords)

        return await self._follow(caller, seq, follow, f"option-{index}", State.UNVOTABLE)

    async def choose(self, caller: Caller, seq: int) -> Decision:
        """Confirm the options that the clerk found in an "A or B?"."""

        def follow(earlier: Decision) -> Decision:
            return new_decisions.choose(earlier, caller.person, self.context.keywords)

        return await self._follow(caller, seq, follow, "choose", State.UNVOTABLE)

    async def reword(self, caller: Caller, seq: int, question: str) -> Decision:
        def follow(earlier: Decision) -> Decision:
            text = caller.required(question)
            return new_decisions.reword(earlier, text, caller.person, self.context.keywords)

        return await self._follow(caller, seq, follow, None, State.UNVOTABLE)

    async def appeal(self, caller: Caller, seq: int, change: str, *, critical: bool) -> Decision:
        def follow(earlier: Decision) -> Decision:
            text, keywords = caller.required(change), self.context.keywords
            return new_decisions.appeal(earlier, text, caller.person, keywords, critical=critical)

        return await self._follow(caller, seq, follow, None, State.DECIDED)

    async def record(
        self,
        caller: Caller,
        seq: int,
        went_ahead: bool,
        why: str,
        outcome: str = "",
        *,
        option: int | None = None,
        turned_out: TurnedOut | None = None,
        look_back: date | None = None,
    ) -> Decision:
        """`option` is the place, among a choice's options, of the one that the team took."""
        await self.access.require_member(caller)
        why, outcome = caller.required(why, NOTE_LIMIT), caller.optional(outcome, NOTE_LIMIT)
        note = TeamNote(went_ahead=went_ahead, why=why, outcome=outcome, by=caller.person)
        async with self.context.write_once(caller) as tx:
            found = await numbered_decision(tx, caller, seq, State.DECIDED)
            if option is not None and not 0 <= option < len(found.options):
                raise not_now(found)
            taken = None if option is None else found.options[option]
            note = note.but(option=taken, turned_out=turned_out, look_back=look_back)
            decision = await decisions.change(tx, found.key, lambda each: each.with_team_note(note))
            await schedule_look_back(self.context, tx, decision)
            await self.events.emit(tx, DecisionChanged(decision, caller))
        return decision

    async def shown(self, caller: Caller, seq: int) -> Decision:
        """A decision for its public card alone, which anyone in the channel may see."""
        async with self.ledger.read() as tx:
            return await numbered_decision(tx, caller, seq, *State)

    async def refresh(self, caller: Caller, seq: int) -> None:
        """Have a decision shown anew."""
        async with self.ledger.write() as tx:
            await self.events.emit(
                tx, DecisionChanged(await numbered_decision(tx, caller, seq, *State))
            )

    def _propose(self, caller: Caller, asked: Asked) -> Decision:
        question, context, label = map(caller.mask, (asked.question, asked.context, asked.label))
        options = tuple(map(caller.mask, asked.options))
        asked = replace(asked, question=question, context=context, label=label, options=options)
        return new_decisions.propose(
            asked, caller.scope, caller.person, self.context.keywords, caller.language
        )

    async def _follow(
        self,
        caller: Caller,
        seq: int,
        follow: Callable[[Decision], Decision],
        once: str | None,
        *states: State,
    ) -> Decision:
        """The new vote inherits the context, so only those who may read that can start it.

        `once` names a follow-up that may happen only one time, whoever asks.
        """

        async def build(tx: Transaction) -> Decision:
            return follow(await numbered_decision(tx, caller, seq, *states))

        earlier = await self.find(caller, seq, *states)
        key = f"{earlier.key}/{once}" if once else caller.idempotency_key
        try:
            return await self._start(caller, build, key, None if once == "retry" else Material())
        except Duplicate:
            if once:
                raise Conflict(phrase("vote.already_done")) from None
            raise

    async def _start(
        self, caller: Caller, build: Build, key: str, material: Material | None = None
    ) -> Decision:
        # A first look, so that what will be refused is not acknowledged. The write checks again.
        async with self.ledger.read() as tx:
            new = await build(tx)
            if isinstance(caller, Operator):  # whose acknowledgement may download a model
                fitted(self.context, new, await active_personas(self.context, tx, new.scope))
            try:
                await self.context.quotas.check(tx, caller)
            except OverLimit:
                if await decisions.delivered(tx, key):
                    raise Duplicate from None
                raise
        await caller.acknowledge()
        images: tuple[Image, ...] = ()
        if material:
            new, images = await with_evidence(self.context, caller, new, material)
        async with self.ledger.write() as tx:
            await build(tx)  # the earlier decision may have gone meanwhile
            terminal = new.terminal or (await preferences.of(tx, caller.scope)).terminal
            new = new.but(created_at=now(), terminal=terminal)
            await store_images(tx, new, images)
            return await start_vote(self.context, tx, caller, new, key)
