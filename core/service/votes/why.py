"""Asking the units why they voted as they did. It changes no vote."""

import asyncio
from contextlib import suppress
from functools import partial

from core.conversations.why import ask_why
from core.council.decision import Decision, State
from core.council.new_decisions import Asked, check_lengths
from core.council.opinion import Explanation, WhyQuestion
from core.council.units import Unit
from core.ledger import decisions
from core.ledger.database import Transaction
from core.locales import phrase
from core.service.caller import Caller
from core.service.context import Context, UseCases
from core.service.errors import Conflict
from core.service.personas import persona_that_voted
from core.service.votes.asking import Votes
from core.service.votes.images import images_of
from core.service.votes.stored import locked_decision, not_now, save_decision

EXPLAIN = "explain"
MOST_QUESTIONS = 30


class Why(UseCases):
    async def ask(self, caller: Caller, seq: int, text: str, unit: Unit | None = None) -> Decision:
        """Put the question to one unit, or to all that voted. It is the decision's last one."""
        check_lengths(Asked(text))
        text = caller.required(text)
        await Votes(self.context).find(caller, seq)
        async with self.context.write_once(caller) as tx:
            decision = await locked_decision(tx, caller, seq)
            voters = [each.unit for each in decision.opinions if not each.failed]
            if not decision.closed:
                raise Conflict(phrase("why.too_early", number=decision.number))
            if decision.state is not State.DECIDED or not voters:
                raise not_now(decision)
            if unit and unit not in voters:
                raise Conflict(phrase("advice.did_not_vote"))
            if len(decision.why_questions) >= MOST_QUESTIONS:
                raise Conflict(phrase("why.too_many", limit=MOST_QUESTIONS))
            await self.context.quotas.charge(tx, caller)
            question = WhyQuestion(
                text=text,
                by=caller.person,
                via=caller.via,
                units=(unit,) if unit else tuple(voters),
            )
            decision = decision.but(why_questions=(*decision.why_questions, question))
            await self.context.request_of_any_server(tx, EXPLAIN, decision.key, decision.scope)
            return await save_decision(self.context, tx, decision, caller)


async def explain(context: Context, key: str) -> Decision | None:
    """Answer the decision's open questions. Returns None if it has been cleared."""
    async with context.ledger.read() as tx:
        if (decision := await decisions.get(tx, key)) is None:
            return None
        personas = {
            each.unit.slug: await persona_that_voted(context, tx, decision.scope, each)
            for each in decision.opinions
        }
        images = await images_of(tx, decision)
    model_of = context.models.for_unit
    for index, question in enumerate(decision.why_questions):
        if question.explanations:
            continue
        calls = [
            ask_why(decision, unit, question.text, personas, model_of(unit), images)
            for unit in question.units
        ]
        answers = await asyncio.gather(*calls)
        try:
            decision = await context.ledger.insist(partial(_store, context, key, index, answers))
        except decisions.Missing:
            return None
    return decision


async def abandon_questions(context: Context, key: str) -> None:
    with suppress(decisions.Missing):
        async with context.ledger.write() as tx:
            for index, question in enumerate((await decisions.locked(tx, key)).why_questions):
                failures = [
                    Explanation(unit=u, error=phrase("note.gave_up")) for u in question.units
                ]
                await _store(context, key, index, failures, tx)


async def _store(
    context: Context, key: str, index: int, answers: list[Explanation], tx: Transaction
) -> Decision:
    """The first answers stand."""
    decision = await decisions.locked(tx, key)
    questions, tokens = list(decision.why_questions), sum(each.tokens for each in answers)
    await context.quotas.charge_tokens(tx, decision.scope, tokens, questions[index].via)
    if questions[index].explanations:
        return decision
    questions[index] = questions[index].but(explanations=tuple(answers))
    return await save_decision(context, tx, decision.but(why_questions=tuple(questions)))
