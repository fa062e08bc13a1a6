"""People approving a plan's revision, asking for changes, and ending such an objection."""

from core.locales import phrase
from core.method.review import PostedPlan
from core.method.sign_off import Act, SignOff
from core.records import NOTE_LIMIT
from core.service.caller import Caller
from core.service.context import UseCases
from core.service.errors import Conflict, Forbidden
from core.service.plans.posted import Plans, locked_plan, save_plan


class SignOffs(UseCases):
    """Each `require_` method refuses now whoever would be refused after typing their reason."""

    async def require_approver(self, caller: Caller, seq: int, revision: int) -> None:
        _require_no_writer(caller, await self._find(caller, seq, revision), approves=True)

    async def require_objector(self, caller: Caller, seq: int, revision: int) -> None:
        _require_no_writer(caller, await self._find(caller, seq, revision), approves=False)

    async def require_overruler(self, caller: Caller, seq: int, revision: int) -> PostedPlan:
        posted = await self._find(caller, seq, revision)
        await self.access.require_admin(caller)
        if not posted.objections:
            raise Conflict(phrase("review.objection_gone"))
        return posted

    async def approve(self, caller: Caller, seq: int, revision: int, note: str = "") -> PostedPlan:
        note = caller.optional(note, NOTE_LIMIT)
        sign_off = SignOff(revision=revision, person=caller.person, approves=True, reason=note)
        return await self._sign(caller, seq, sign_off)

    async def object(self, caller: Caller, seq: int, revision: int, reason: str) -> PostedPlan:
        reason = caller.required(reason, NOTE_LIMIT)
        sign_off = SignOff(revision=revision, person=caller.person, approves=False, reason=reason)
        return await self._sign(caller, seq, sign_off)

    async def lift(self, caller: Caller, seq: int, revision: int) -> PostedPlan:
        """End the caller's own objection, without approving."""
        await self._require_person(caller)
        async with self.context.write_once(caller) as tx:
            posted = (await locked_plan(tx, caller, seq, revision)).posted
            if (own := posted.last_words.get(caller.person)) not in posted.objections:
                raise Conflict(phrase("review.no_objection"))
            assert own
            lifted = posted.lifted(own, Act(by=caller.person))
            return await save_plan(self.context, tx, caller, posted, lifted)

    async def overrule(
        self, caller: Caller, seq: int, revision: int, index: int, reason: str
    ) -> PostedPlan:
        """End the objection at this place of `sign_offs`, and never a newer one of its maker's."""
        await self.require_overruler(caller, seq, revision)
        act = Act(by=caller.person, reason=caller.required(reason, NOTE_LIMIT))
        async with self.context.write_once(caller) as tx:
            posted = (await locked_plan(tx, caller, seq, revision)).posted
            if index not in map(posted.sign_offs.index, posted.objections):
                raise Conflict(phrase("review.objection_gone"))
            overruled = posted.lifted(posted.sign_offs[index], act)
            return await save_plan(self.context, tx, caller, posted, overruled)

    async def _sign(self, caller: Caller, seq: int, sign_off: SignOff) -> PostedPlan:
        await self._require_person(caller)
        async with self.context.write_once(caller) as tx:
            posted = (await locked_plan(tx, caller, seq, sign_off.revision)).posted
            _require_no_writer(caller, posted, approves=sign_off.approves)
            return await save_plan(self.context, tx, caller, posted, posted.signed(sign_off))

    async def _find(self, caller: Caller, seq: int, revision: int) -> PostedPlan:
        await self._require_person(caller)
        return (await Plans(self.context).find(caller, seq, revision)).posted

    async def _require_person(self, caller: Caller) -> None:
        if caller.is_token:
            raise Forbidden(phrase("review.people_only"))
        await self.access.require_member(caller)


def _require_no_writer(caller: Caller, posted: PostedPlan, *, approves: bool) -> None:
    """No writer approves, but one may object to what a later writer made of the plan."""
    if caller.person == posted.writers[-1]:
        raise Forbidden(phrase("method.own_revision"))
    if approves and caller.person in posted.writers:
        raise Forbidden(phrase("review.own_plan"))
