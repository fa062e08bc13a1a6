"""What is done with a text that is to become a plan. None of this needs the ledger."""

from collections.abc import Collection

from core.conversations.drafting import Drafted, draft_plan, map_document
from core.conversations.suggesting import Suggested, suggest
from core.council.new_decisions import CONTEXT_LIMIT
from core.llm.model import Model
from core.locales import Language, Refusal, phrase
from core.method.checking import Checked, check_text, is_our_notation
from core.method.limits import limit_size
from core.method.plan_draft import Stage
from core.method.suggestions import why_no_suggestions
from core.service.caller import Caller


def read_plan(
    caller: Caller, text: str, waived: Collection[str] = (), *, whole: bool = False
) -> Checked:
    """`check_text`, with the secrets masked."""
    limit_size(text)  # before masking, which takes its time
    return caller.mask_parsed(check_text(caller.mask(text), waived, whole=whole))


def first_stage(text: str, *, is_document: bool) -> Stage:
    """Code reads a plan. The model maps any other document, and drafts a plan for a task."""
    if not text.strip():
        raise Refusal(phrase("plan.empty"))
    if is_our_notation(text):
        return Stage.WRITING
    if not is_document and len(text) > CONTEXT_LIMIT:
        raise Refusal(phrase("method.task_too_long", length=len(text), limit=CONTEXT_LIMIT))
    return Stage.MAPPING if is_document else Stage.DRAFTING


def require_gaps(checked: Checked) -> None:
    if reason := why_no_suggestions(checked):
        raise Refusal(reason)


async def suggest_with_model(checked: Checked, language: Language, model: Model) -> Suggested:
    """The draft is written anew, so what its reader set aside is named once more."""
    suggested = await suggest(checked.raw, language, model)
    return suggested.but(remarks=(*checked.set_aside, *suggested.remarks))


async def write_with_model(stage: Stage, text: str, language: Language, model: Model) -> Drafted:
    return await (draft_plan if stage is Stage.DRAFTING else map_document)(text, language, model)
