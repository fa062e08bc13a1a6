"""Plans for programs: submitting one, and waiting for people to answer."""

import asyncio
from collections.abc import Collection
from typing import ClassVar

from core.ledger import plans, working_notes
from core.ledger.database import Transaction
from core.ledger.working_notes import WorkingNote
from core.locales import Language, Refusal, phrase
from core.method.checking import Checked
from core.method.plan import Plan
from core.method.plan_draft import Base
from core.method.report import report_of
from core.method.review import PostedPlan, Revision
from core.method.writing import to_markdown
from core.service.caller import Caller
from core.service.context import UseCases
from core.service.errors import Conflict, NotFound
from core.service.plans import posting
from core.service.plans.plan_sources import read_plan
from core.service.plans.posted import PlanState, locked_plan, state_of
from core.service.programs.repeats import answer_once, digest
from core.service.public.base import LONGEST_WAIT, warnings_for
from core.service.public.plans import (
    PlanProblem,
    PlanRefused,
    PlanRequest,
    PlanStatus,
    awaits_people,
)


class _SessionPlan(WorkingNote):
    """The plan that a program's conversation sent last."""

    kind: ClassVar[str] = "session_plan"

    plan_key: str
    revision: int


class ProgramPlans(UseCases):
    async def submit(self, caller: Caller, request: PlanRequest) -> PlanStatus:
        """Post a plan or its next revision. One that is posted already is only found.

        Raises PlanRefused with every problem. Only people can keep a refused criterion.
        """

        async def submit() -> PlanStatus:
            earlier = await self._earlier(caller, request)
            waived_by = {each.text: each.by for each in earlier.revision.waived} if earlier else {}
            plan, checked = await asyncio.to_thread(_checked, caller, request, waived_by)
            if earlier and request.session and not request.key:
                await self._require_no_undoing(caller, request.session, earlier, plan)
                if _is_next_plan(earlier.posted, plan):
                    earlier = None
                    _, checked = await asyncio.to_thread(_checked, caller, request, ())
            revision = posting.new_revision(caller, checked, waived_by)
            async with self.ledger.write() as tx:
                state = await state_of(tx, await self._post(tx, caller, revision, earlier))
                if request.session:
                    note = _SessionPlan(plan_key=state.posted.key, revision=state.posted.revision)
                    await working_notes.put(tx, _session_key(caller, request.session), note)
            remarks = [*checked.set_aside]
            if not self.context.reaches(caller.scope.platform):
                remarks.append(phrase("api.no_channel"))
            said = (each.say(Language.EN) for each in remarks)
            return (await self._status(state)).but(warnings=(*said, *warnings_for(caller)))

        return await answer_once(self.ledger, caller, request, PlanStatus, submit)

    async def status(self, caller: Caller, key: str, wait: float = 0) -> PlanStatus:
        """With `wait`, as soon as people have answered the current revision."""
        state = await self._find(caller, key)
        if wait and awaits_people(state.posted):
            await self.context.watcher.until(
                caller, plans.by_key, key, _is_answered, min(wait, LONGEST_WAIT)
            )
            state = await self._find(caller, key)
        return await self._status(state)

    async def _earlier(self, caller: Caller, request: PlanRequest) -> PlanState | None:
        if request.key:
            return await self._find(caller, request.key)
        if not request.session:
            return None
        async with self.ledger.read() as tx:
            note = await working_notes.get(tx, _SessionPlan, _session_key(caller, request.session))
            posted = await plans.get(tx, note.plan_key) if note else None
            return await state_of(tx, posted) if posted and not posted.withdrawn else None

    async def _require_no_undoing(
        self, caller: Caller, session: str, current: PlanState, plan: Plan
    ) -> None:
        """A conversation that only asks again must not undo what someone has revised since."""
        async with self.ledger.read() as tx:
            note = await working_notes.get(tx, _SessionPlan, _session_key(caller, session))
            sent = note and await plans.revision(tx, note.plan_key, note.revision)
        if sent and sent.plan == plan != current.revision.plan:
            text = to_markdown(current.revision.plan, current.posted.language)
            raise Conflict(phrase("api.revised_since", text=text))

    async def _post(
        self, tx: Transaction, caller: Caller, revision: Revision, earlier: PlanState | None
    ) -> PostedPlan:
        if earlier:
            current = await locked_plan(tx, caller, earlier.posted.seq)
            if current.revision.plan == revision.plan:
                return current.posted
            base = Base(seq=current.posted.seq, revision=current.posted.revision)
            return await posting.post(self.context, tx, caller, revision, base)
        await tx.lock(f"submission/{caller.scope.channel}")
        for posted in await plans.with_goal(tx, caller.scope, revision.plan.goal.statement):
            sent = await plans.revision(tx, posted.key, posted.revision)
            # Another writer's copy may carry the approval of this caller's own person.
            if sent.plan == revision.plan and sent.writer == caller.person and not posted.withdrawn:
                return posted
        return await posting.post(self.context, tx, caller, revision, None)

    async def _find(self, caller: Caller, key: str) -> PlanState:
        async with self.ledger.read() as tx:
            posted = await plans.get(tx, key)
            if posted is None or posted.scope != caller.scope:
                raise NotFound(phrase("api.no_plan"))
            state = await state_of(tx, posted)
        await self.access.require_member_or(posted.author, caller)
        return state

    async def _status(self, state: PlanState) -> PlanStatus:
        url = await self.context.link_to_card(state.posted.key)
        text = to_markdown(state.revision.plan, state.posted.language)
        return PlanStatus.of(state.posted, state.review, url, text)


def _session_key(caller: Caller, session: str) -> str:
    return digest(caller.scope, caller.person, caller.via, session)


def _is_next_plan(earlier: PostedPlan, plan: Plan) -> bool:
    """A conversation that has had its sign-off may go on to other work."""
    return earlier.signed_off and earlier.goal != plan.goal.statement


def _is_answered(posted: PostedPlan) -> bool:
    return not awaits_people(posted)


def _checked(caller: Caller, request: PlanRequest, waived: Collection[str]) -> tuple[Plan, Checked]:
    is_agent = bool(request.session)  # it acts on all of its text, so people must see all of it
    try:
        checked = read_plan(caller, request.document, waived, whole=is_agent)
    except Refusal as refusal:
        whole = PlanProblem(path="", rule="unreadable", message=refusal.reason.say(Language.EN))
        raise PlanRefused(refusal.reason, [whole], [refusal.reason]) from None
    if checked.plan is None:
        found = (each if request.text else each.but(line=None) for each in checked.problems)
        reason = phrase("api.plan_refused", count=len(checked.problems))
        report = report_of(checked)
        summary = [*(group.message for group in report.groups), *filter(None, [report.more])]
        raise PlanRefused(reason, list(map(PlanProblem.of, found)), summary)
    return checked.plan, checked
