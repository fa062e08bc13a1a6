"""The caller's own unposted plans. Whatever is submitted is stored, posted or not.

Checking a plan can take a second, so it is done before the transaction, which then makes sure that
the stored draft is still the one that was checked.
"""

import asyncio
import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from core.ledger import drafts
from core.ledger.database import Transaction
from core.locales import Phrase, Refusal, phrase
from core.method.checking import Checked, split_fields
from core.method.plan_draft import Base, PlanDraft, Stage
from core.method.review import PostedPlan
from core.method.suggestions import unchanged
from core.method.writing import to_fields
from core.records import new_key
from core.service.caller import Caller
from core.service.context import UseCases
from core.service.errors import Conflict, Duplicate, Forbidden, NotFound
from core.service.events import DraftChanged
from core.service.plans import posting
from core.service.plans.draft_run import DRAFT
from core.service.plans.plan_sources import first_stage, require_gaps
from core.service.plans.posted import Plans, picked

_OF_THE_LAST_TRY = ("suggest.failed", "suggest.left_blank", "model.read_in_part")


@dataclass(frozen=True)
class CheckedDraft:
    draft: PlanDraft
    checked: Checked
    posted: PostedPlan | None = None
    refusal: Refusal | None = None
    """Why a plan with no problems was not posted."""


class Drafts(UseCases):
    """`base` is the plan that a draft revises, with the latest revision that the caller knows."""

    async def unfinished(self, caller: Caller) -> list[PlanDraft]:
        async with self.ledger.read() as tx:
            return await drafts.unfinished(tx, caller.scope, caller.person)

    async def find(self, caller: Caller, key: str, base: Base | None = None) -> PlanDraft:
        return await self._based(caller, _require_open(await self._stored(caller, key)), base)

    async def find_or_blank(self, caller: Caller, key: str, base: Base | None = None) -> PlanDraft:
        """The draft that a form belongs to. It is not stored until the form is submitted."""
        draft = await self._stored(caller, key) or blank_draft(caller, key)
        return await self._based(caller, draft, base)

    async def of_plan(self, caller: Caller, base: Base) -> CheckedDraft:
        """The caller's unfinished revision of a plan, or else a new one."""
        state = await Plans(self.context).find(caller, base.seq, base.revision)
        fields = await asyncio.to_thread(to_fields, state.revision.plan, caller.language)
        begun = (d for d in await self.unfinished(caller) if d.base and d.base.seq == base.seq)
        draft = next(begun, blank_draft(caller).but(base=base, fields=fields))
        result = await self.check(caller, draft)
        async with self.ledger.read() as tx:
            return replace(
                result, refusal=await posting.edit_conflict(tx, state, draft.base or base)
            )

    async def check(self, caller: Caller, draft: PlanDraft) -> CheckedDraft:
        return CheckedDraft(
            draft, await asyncio.to_thread(lambda: caller.mask_parsed(draft.check()))
        )

    async def submit(
        self,
        caller: Caller,
        key: str,
        fields: Mapping[str, str],
        base: Base | None = None,
        reviewers: Iterable[str] | None = None,
    ) -> CheckedDraft:
        """Store what was typed into the form, and post it if it has no problems."""
        fields = {name: caller.mask(text) for name, text in fields.items()}
        stored = await self._stored(caller, key)
        was_posted = stored is not None and stored.stage is Stage.POSTED
        if stored and was_posted and fields == stored.fields:
            raise Conflict(phrase("method.posted_already"))
        draft = await self._writable(caller, stored, key, base)
        draft = draft if reviewers is None else draft.but(reviewers=tuple(reviewers))
        caller.answer_in_language_of(fields["goal"])
        result = await asyncio.to_thread(_judged, caller, draft.written(fields, caller.language))
        async with self.ledger.write() as tx:
            current = await _lock_once(tx, caller, draft.key)
            if current == stored or was_posted:
                await drafts.save(tx, result.draft)
                # A second copy of a form that was posted may not be meant as another plan.
                return result if was_posted else await self._post(tx, caller, result)
        if current and current.is_open and current.fields == fields:  # a double click
            return await self.check(caller, current)
        return await self.submit(caller, key, fields, base, reviewers)

    async def begin(
        self,
        caller: Caller,
        text: str,
        *,
        is_document: bool,
        key: str | None = None,
        base: Base | None = None,
        mentioned: bool = False,
        unread: Sequence[Phrase] = (),
    ) -> CheckedDraft | None:
        """Make a draft of a task or a document, in place of whatever the key held.

        `unread` names the files and pages that came with it and are not in the text.
        Returns None where the model is to write it.
        """
        key = key or _key_of_request(caller)
        draft = await self._writable(caller, await self._stored(caller, key), key, base)
        text = await asyncio.to_thread(caller.mask, text)
        caller.answer_in_language_of(text)
        stage = await asyncio.to_thread(first_stage, text, is_document=is_document)
        draft = draft.but(stage=stage, source=text, mentioned=mentioned, language=caller.language)
        draft = draft.but(remarks=tuple(unread))
        if stage is Stage.WRITING:
            return await self._read(caller, draft)
        async with self.ledger.write() as tx:
            await _lock_unposted(tx, caller, draft.key)
            await self._ask_model(tx, caller, draft)
        return None

    async def suggest(self, caller: Caller, key: str) -> None:
        """Have the model propose what the draft lacks. The author gets the result in private."""
        stored = _require_open(await self._stored(caller, key))
        if stored.awaits_model:
            return
        await asyncio.to_thread(lambda: require_gaps(stored.check()))
        remarks = tuple(each for each in stored.remarks if each.code not in _OF_THE_LAST_TRY)
        async with self.ledger.write() as tx:
            if await _lock_once(tx, caller, key) != stored:
                raise Conflict(phrase("method.draft_changed"))
            draft = stored.but(stage=Stage.SUGGESTING, mentioned=False, remarks=remarks)
            await self._ask_model(tx, caller, draft)

    async def apply_fixes(self, caller: Caller, base: Base) -> None:
        """Have the model draft a revision from the council's findings. Nothing is posted."""
        state = await Plans(self.context).find(caller, base.seq, base.revision)
        opinions = state.review.opinions if state.review else ()
        findings = [f"{x.task}: {x.flaw} Fix: {x.fix}" for each in opinions for x in each.fixes]
        if not findings:
            raise NotFound(phrase("suggest.no_fixes"))
        fields = await asyncio.to_thread(to_fields, state.revision.plan, caller.language)
        draft = await self._based(caller, blank_draft(caller, _key_of_request(caller)), base)
        draft = draft.but(stage=Stage.FIXING, fields=fields, source="\n".join(findings))
        async with self.ledger.write() as tx:
            await _lock_unposted(tx, caller, draft.key)
            await self._ask_model(tx, caller, draft)

    async def retry(self, caller: Caller, key: str) -> CheckedDraft | None:
        """Ask the model again, if it failed. Otherwise return the draft as it is."""
        async with self.ledger.write() as tx:
            draft = _require_open(_own(caller, await _lock_once(tx, caller, key)))
            if draft.error:
                await self._ask_model(tx, caller, draft)
        return None if draft.error else await self.check(caller, draft)

    async def post(self, caller: Caller, key: str, base: Base | None = None) -> CheckedDraft:
        stored = _require_open(await self._stored(caller, key))
        result = await self.check(caller, await self._based(caller, stored, base))
        async with self.ledger.write() as tx:
            if _require_open(await drafts.get(tx, key, lock=True)) != stored:
                raise Conflict(phrase("method.draft_changed"))
            return await self._post(tx, caller, result)

    async def pick_reviewers(
        self, caller: Caller, key: str, reviewers: Iterable[str]
    ) -> CheckedDraft:
        """They are asked once the draft is posted."""
        async with self.context.write_once(caller) as tx:
            draft = _require_open(_own(caller, await drafts.get(tx, key, lock=True)))
            await drafts.save(tx, draft := draft.but(reviewers=picked(reviewers)))
        return await self.check(caller, draft)

    async def discard(self, caller: Caller, key: str) -> None:
        async with self.context.write_once(caller) as tx:
            draft = _require_open(_own(caller, await drafts.get(tx, key, lock=True)))
            await drafts.save(tx, draft.but(stage=Stage.DISCARDED))
            await self.events.emit(tx, DraftChanged(draft.but(stage=Stage.DISCARDED)))

    async def _post(self, tx: Transaction, caller: Caller, result: CheckedDraft) -> CheckedDraft:
        draft, checked = result.draft, result.checked
        if checked.plan is None:
            return result
        revision = posting.new_revision(caller, checked, draft.waived_by)
        accepted = len(unchanged(draft.suggestions, checked.raw)) if draft.suggestions else 0
        revision = revision.but(suggested=len(draft.suggestions), accepted=accepted)
        try:
            posted = await posting.post(
                self.context, tx, caller, revision, draft.base, draft.reviewers
            )
        except Refusal as refusal:
            if isinstance(refusal, posting.Unchanged):
                await drafts.save(tx, draft.but(stage=Stage.DISCARDED))
            return CheckedDraft(draft, checked, refusal=refusal)
        await drafts.save(tx, draft.but(stage=Stage.POSTED))
        return CheckedDraft(draft, checked, posted)

    async def _read(self, caller: Caller, draft: PlanDraft) -> CheckedDraft:
        """A document takes the place of earlier uploads of the same plan."""
        fields = await asyncio.to_thread(split_fields, draft.source, draft.language)
        draft = draft.written(fields, draft.language).but(source=draft.source)
        draft, earlier = await asyncio.to_thread(draft.after, await self.unfinished(caller))
        result = await asyncio.to_thread(_judged, caller, draft)
        async with self.ledger.write() as tx:
            await _lock_unposted(tx, caller, draft.key)
            await drafts.save(tx, result.draft)
            for each in earlier:
                if await drafts.get(tx, each.key, lock=True) == each:
                    await drafts.save(tx, each.but(stage=Stage.DISCARDED))
            await self.events.emit(tx, DraftChanged(result.draft, caller))
        return result

    async def _ask_model(self, tx: Transaction, caller: Caller, draft: PlanDraft) -> None:
        draft = draft.but(error=None, idempotency_key=caller.idempotency_key)
        await self.context.quotas.charge(tx, caller)
        await drafts.save(tx, draft)
        await self.context.request(tx, DRAFT, draft.key, caller.scope)
        await self.events.emit(tx, DraftChanged(draft, caller))

    async def _writable(
        self, caller: Caller, stored: PlanDraft | None, key: str, base: Base | None
    ) -> PlanDraft:
        """What is handed in for a draft that has been posted becomes a new one."""
        if stored and stored.stage is Stage.POSTED:
            stored = stored.but(key=_key_of_request(caller))
        return await self._based(caller, stored or blank_draft(caller, key), base)

    async def _based(self, caller: Caller, draft: PlanDraft, base: Base | None) -> PlanDraft:
        if base is None:
            return draft
        current = (await Plans(self.context).find(caller, base.seq)).revision
        waived_by = draft.waived_by | {each.text: each.by for each in current.waived}
        return draft.but(base=base, waived_by=waived_by)

    async def _stored(self, caller: Caller, key: str) -> PlanDraft | None:
        async with self.ledger.read() as tx:
            return _own(caller, await drafts.get(tx, key))


def blank_draft(caller: Caller, key: str | None = None) -> PlanDraft:
    place = caller.scope.model_dump()
    return PlanDraft(**place, key=key or new_key(), author=caller.person, language=caller.language)


def _key_of_request(caller: Caller) -> str:
    return hashlib.sha256(caller.idempotency_key.encode()).hexdigest()[:32]


def _judged(caller: Caller, draft: PlanDraft) -> CheckedDraft:
    """A secret that only parsing brings out is taken from the stored text too."""
    judged, checked = draft.judged(caller.idempotency_key)
    masked = caller.mask_parsed(checked)
    if masked.raw != checked.raw:
        rewritten = draft.written(to_fields(masked.raw, draft.language), draft.language)
        judged, masked = rewritten.judged(caller.idempotency_key)
    return CheckedDraft(judged, masked)


async def _lock_once(tx: Transaction, caller: Caller, key: str) -> PlanDraft | None:
    stored = await drafts.get(tx, key, lock=True)
    if stored and stored.idempotency_key == caller.idempotency_key:
        raise Duplicate
    return stored


async def _lock_unposted(tx: Transaction, caller: Caller, key: str) -> None:
    if (stored := await _lock_once(tx, caller, key)) and stored.stage is Stage.POSTED:
        raise Conflict(phrase("method.posted_already"))


def _own(caller: Caller, draft: PlanDraft | None) -> PlanDraft | None:
    if draft:
        if draft.author != caller.person:
            raise Forbidden(phrase("method.not_your_draft"))
        caller.language = draft.language
        if draft.scope != caller.scope:  # a slow draft may have been sent by direct message
            raise NotFound(phrase("method.draft_elsewhere"))
    return draft


def _require_open(draft: PlanDraft | None) -> PlanDraft:
    if draft is None or draft.stage is Stage.DISCARDED:
        raise NotFound(phrase("method.draft_gone"))
    if draft.stage is Stage.POSTED:
        raise Conflict(phrase("method.posted_already"))
    return draft
