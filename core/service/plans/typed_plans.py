"""A plan whose text its writer holds, as in the panel. Nothing is stored before it is posted."""

import asyncio
from collections.abc import Collection

from core.documents import Document, read_document
from core.locales import Refusal, phrase
from core.method.checking import Checked
from core.method.limits import limit_size
from core.method.plan_draft import Base
from core.method.review import PostedPlan
from core.service.caller import Caller
from core.service.context import UseCases
from core.service.plans import posting
from core.service.plans.plan_sources import read_plan
from core.service.plans.posted import Plans


class TypedPlans(UseCases):
    async def read(self, caller: Caller, name: str, data: bytes) -> Document:
        await self.access.require_member(caller)
        document = await asyncio.to_thread(read_document, name, data)
        limit_size(document.text)
        return document

    async def check(self, caller: Caller, text: str, kept: Collection[str]) -> Checked:
        """`kept` are the refused criteria that the writer stands by."""
        await self.access.require_member(caller)
        return await asyncio.to_thread(read_plan, caller, text, kept)

    async def post(
        self, caller: Caller, text: str, kept: Collection[str], base: Base | None
    ) -> PostedPlan:
        checked = await self.check(caller, text, kept)
        if checked.plan is None:
            raise Refusal(phrase("panel.problems", count=len(checked.problems)))
        earlier = (await Plans(self.context).find(caller, base.seq)).revision.waived if base else ()
        revision = posting.new_revision(caller, checked, {each.text: each.by for each in earlier})
        async with self.context.write_once(caller) as tx:
            return await posting.post(self.context, tx, caller, revision, base)
