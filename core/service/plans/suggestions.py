"""Suggesting the missing parts of a text that is kept by its sender, not as a draft."""

import asyncio

from core.conversations.drafting import NoDraft
from core.conversations.suggesting import Suggested
from core.service.caller import Caller
from core.service.context import UseCases
from core.service.plans.plan_sources import read_plan, require_gaps, suggest_with_model


class Suggestions(UseCases):
    async def for_text(self, caller: Caller, text: str) -> Suggested:
        """Wait for the model, at the cost of one request. Nothing is stored."""
        checked = await asyncio.to_thread(read_plan, caller, text)
        caller.answer_in_language_of(text)
        await asyncio.to_thread(require_gaps, checked)
        async with self.ledger.write() as tx:
            await self.context.quotas.charge(tx, caller)
        try:
            result = await suggest_with_model(checked, caller.language, self.context.models.shared)
        except NoDraft as failure:
            await self._charge(caller, failure.tokens)
            raise
        await self._charge(caller, result.tokens)
        return result

    async def _charge(self, caller: Caller, tokens: int) -> None:
        async with self.ledger.write() as tx:
            await self.context.quotas.charge_tokens(tx, caller.scope, tokens, caller.via)
