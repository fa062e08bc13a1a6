"""Working through a posted plan's tasks."""

from collections.abc import Iterable

from core.locales import Refusal, phrase
from core.method.plan import Status, Task
from core.method.progress import FINISHED, Progress
from core.records import NOTE_LIMIT
from core.service.caller import Caller
from core.service.context import UseCases
from core.service.errors import Conflict, NotFound
from core.service.plans.posted import Plans, locked_plan, picked, require_not_withdrawn, save_plan


class Tasks(UseCases):
    async def find(self, caller: Caller, seq: int, revision: int, index: int) -> Task:
        """The task at this place of this revision, with its status as the team last set it."""
        plans = Plans(self.context)
        state = await plans.find(caller, seq)
        [seen] = await plans.revisions(state, revision)
        if index >= len(seen.plan.tasks):
            raise NotFound(phrase("method.no_such_task"))
        return state.posted.with_progress(seen.plan).tasks[index]

    async def update(
        self,
        caller: Caller,
        seq: int,
        seen: Task,
        status: Status,
        evidence: str,
        owners: Iterable[str] | None = None,
    ) -> None:
        """`seen` is what `find` gave. Nobody completes a task, or undoes work, unseen."""
        evidence = caller.optional(evidence, NOTE_LIMIT)
        progress = Progress(status=status, evidence=evidence, by=caller.person)
        if status is Status.COMPLETED and not evidence:
            raise Refusal(phrase("method.needs_evidence"))
        await Plans(self.context).find(caller, seq)
        async with self.context.write_once(caller) as tx:
            state = await locked_plan(tx, caller, seq)
            require_not_withdrawn(state.posted)
            tasks = state.posted.with_progress(state.revision.plan).tasks
            if (task := next((each for each in tasks if each.id == seen.id), None)) is None:
                raise Conflict(phrase("method.no_such_task"))
            if (task.title, task.done_when) != (seen.title, seen.done_when):
                raise Conflict(phrase("method.task_revised", number=state.posted.revision))
            if task.status != seen.status and task.status in FINISHED:
                raise Conflict(phrase("method.task_moved", status=phrase(f"method.{task.status}")))
            posted, last = state.posted, state.posted.progress.get(task.id)
            if (status, progress.evidence) != (task.status, last.evidence if last else ""):
                posted = posted.advanced(state.revision.plan, task.id, progress)
            if owners is not None:
                posted = posted.but(owners={**posted.owners, task.id: picked(owners)})
            await save_plan(self.context, tx, caller, state.posted, posted)
