"""People approving a plan's revision, or asking for changes."""

from core.locales import phrase
from core.method.review import PostedPlan, SignOff
from core.service.caller import Caller
from core.service.context import UseCases
from core.service.errors import Forbidden
from core.service.plans import Plans, PlanState, locked_plan, save_plan


class SignOffs(UseCases):
    async def require_signer(self, caller: Caller, seq: int, revision: int) -> None:
        """Refuse now whoever would be refused after typing their reason."""
        _require_other_writer(caller, await Plans(self.context).find(caller, seq, revision))

    async def approve(self, caller: Caller, seq: int, revision: int) -> PostedPlan:
        sign_off = SignOff(revision=revision, person=caller.person, approves=True)
        return await self._sign(caller, seq, sign_off)

    async def object(self, caller: Caller, seq: int, revision: int, reason: str) -> PostedPlan:
        reason = caller.required(reason)
        sign_off = SignOff(revision=revision, person=caller.person, approves=False, reason=reason)
        return await self._sign(caller, seq, sign_off)

    async def _sign(self, caller: Caller, seq: int, sign_off: SignOff) -> PostedPlan:
        await self.access.require_member(caller)
        async with self.context.write_once(caller) as tx:
            state = await locked_plan(tx, caller, seq, sign_off.revision)
            _require_other_writer(caller, state)
            signed = state.posted.signed(sign_off)
            return await save_plan(self.context, tx, caller, state.posted, signed)


def _require_other_writer(caller: Caller, state: PlanState) -> None:
    if state.revision.writer == caller.person:
        raise Forbidden(phrase("method.own_revision"))
