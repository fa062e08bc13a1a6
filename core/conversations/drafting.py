"""Having a model write a plan, revise one, or copy another kind of document into one."""

import asyncio
import re
from collections.abc import Callable, Collection
from typing import Any

from core.llm.model import Model, ModelError
from core.locales import Language, Phrase, Refusal, phrase
from core.method.checking import Checked, check_json
from core.method.fixing import fixing_prompt, with_fixes
from core.method.grounding import grounded, invented_figures, unmapped
from core.method.limits import MAX_NAME, limit_size
from core.method.long_documents import joined, parts_of
from core.method.notation.json_reader import unwrapped
from core.method.plan import Plan, RawPlan
from core.method.problems import Rule
from core.method.prompts import (
    mapping_prompt,
    repair_prompt,
    retry_prompt,
    short_drafting_prompt,
    thorough_drafting_prompt,
)
from core.method.text import folded
from core.prompts.prompt import Answer, ModelKind, Prompt
from core.prompts.reading import Unreadable, read_object
from core.records import Record, now

MAX_REPAIRS = 3
_MAX_GUESSES = 10
_PART_SIZE = 12_000
_PART_SIZE_EMBEDDED = 2400
_MOST_PARTS = 24
_MOST_PARTS_EMBEDDED = 6  # each takes minutes
_PATIENCE = 4  # a plan is many times as long as an opinion

# Slips in copying. Every other problem is a gap in the document, which only its author may fill.
_SLIPS = {
    Rule.BAD_ID,
    Rule.CYCLE,
    Rule.SELF_DEPENDENCY,
    Rule.TOO_LONG,
    Rule.UNKNOWN_OPTION,
    Rule.UNKNOWN_TASK,
}
_PLACEHOLDER = re.compile(r"<[^<>][^<> ]*+ [^<>]++>")


class Drafted(Record):
    checked: Checked
    """The attempt with the fewest problems, which may still have some."""
    guesses: tuple[str, ...]
    """Facts that the model made up, as far as it or the code can tell."""
    tokens: int
    remarks: tuple[Phrase, ...] = ()
    """Names what was not read or not mapped."""


class NoDraft(Refusal):
    """The text is too long for the model, or none of its replies could be read."""

    def __init__(self, reason: Phrase, tokens: int) -> None:
        super().__init__(reason)
        self.tokens = tokens


async def draft_plan(task: str, language: Language, model: Model) -> Drafted:
    """Raises NoDraft, or Refusal if the task is blank or past the size limit."""
    _require_text(task)
    if model.kind is ModelKind.EMBEDDED:
        prompt = short_drafting_prompt(task, language)
        drafted = await _submit(prompt, model, _check_without_phantoms, set(Rule))
    else:
        prompt = thorough_drafting_prompt(task, language, now().date())
        drafted = await _submit(prompt, model, check_json, set(Rule))
    guesses = (*invented_figures(drafted.checked.raw, task), *drafted.guesses)
    return drafted.but(guesses=tuple(dict.fromkeys(guesses)))


async def apply_fixes(plan: Plan, findings: str, waived: Collection[str], model: Model) -> Drafted:
    def check(reply: object) -> Checked:
        return check_json(with_fixes(plan, reply).model_dump(mode="json"), waived)

    return await _submit(fixing_prompt(plan, findings), model, check, set(Rule), is_whole=False)


async def map_document(text: str, language: Language, model: Model) -> Drafted:
    """What the document does not say is left out, and comes back as problems."""
    _require_text(text)
    is_small = model.kind is ModelKind.EMBEDDED
    parts = list(parts_of(text, _PART_SIZE_EMBEDDED if is_small else _PART_SIZE))
    mapped: list[Drafted] = []
    failures: list[NoDraft] = []
    most = _MOST_PARTS_EMBEDDED if is_small else _MOST_PARTS
    for part in filter(str.strip, parts[:most]):
        try:
            mapped.append(await _map_part(part, language, model))
        except NoDraft as failure:
            failures.append(failure)
            if failures[1:]:
                break  # the rest would most likely fail too
    tokens = sum(each.tokens for each in mapped) + sum(each.tokens for each in failures)
    too_long = phrase("plan.too_long_for_model", model=model.name)
    reasons = [each.reason for each in failures] + [too_long] * (len(parts) > most)
    if not mapped:
        raise NoDraft(reasons[0], tokens)
    raw = joined([each.checked.raw for each in mapped])
    try:
        checked = await asyncio.to_thread(check_json, raw.model_dump(exclude_none=True))
    except Refusal as refusal:
        raise NoDraft(refusal.reason, tokens) from refusal
    missing = await asyncio.to_thread(unmapped, raw, text)
    warnings = [remark for each in mapped for remark in each.remarks]
    return Drafted(
        checked=checked,
        guesses=tuple(dict.fromkeys(x for each in mapped for x in each.guesses))[:_MAX_GUESSES],
        tokens=tokens,
        remarks=(*warnings[:1], *((missing, *reasons[:1]) if missing else ())),
    )


async def _map_part(text: str, language: Language, model: Model) -> Drafted:
    def check(reply: object) -> Checked:
        raw = grounded(RawPlan.model_validate(reply), text)
        return check_json(raw.model_dump(exclude_none=True))

    return await _submit(mapping_prompt(text, language), model, check, _SLIPS, may_shorten=False)


async def _submit(
    first: Prompt,
    model: Model,
    check: Callable[[object], Checked],
    mendable: Collection[Rule],
    *,
    may_shorten: bool = True,
    is_whole: bool = True,
) -> Drafted:
    """`is_whole` tells whether a reply is a plan, or only changes to one."""
    prompt, tokens = first, 0
    attempts: list[Drafted] = []
    remarks: tuple[Phrase, ...] = ()
    failure = phrase("plan.too_long_for_model", model=model.name)
    for _ in range(1 + MAX_REPAIRS):
        if not model.fits(prompt):
            break
        try:
            answer = await ask(model, prompt)
        except ModelError as error:
            failure = error.reason
            break
        tokens += answer.tokens
        remarks = (answer.warning,) if answer.warning else remarks
        try:
            plan, guesses = _plan_and_guesses(_without_filler(read_object(answer)))
        except Unreadable as error:
            if answer.cut and not may_shorten:
                break  # a part of a document must never pass for the whole
            failure, following = error.reason, retry_prompt(first, cut=answer.cut)
        else:
            checked = await asyncio.to_thread(check, plan)
            attempts.append(Drafted(checked=checked, guesses=guesses, tokens=0, remarks=remarks))
            problems = [problem for problem in checked.problems if problem.rule in mendable]
            if not problems:
                return attempts[-1].but(tokens=tokens)
            attempt = checked.raw.model_dump() if is_whole else plan
            following = repair_prompt(first, attempt, problems)
        if following == prompt and model.kind is ModelKind.EMBEDDED:
            break  # it would take minutes to say the same again
        prompt = following
    if not attempts:
        raise NoDraft(failure, tokens)
    return min(reversed(attempts), key=lambda each: len(each.checked.problems)).but(tokens=tokens)


def _check_without_phantoms(reply: object) -> Checked:
    """A small model makes its first task wait for a `t0`, and mends that into a circle."""
    raw = RawPlan.model_validate(reply)
    ids = {task.id for task in raw.tasks}
    tasks = tuple(
        task.but(depends_on=tuple(other for other in task.depends_on if other in ids - {task.id}))
        for task in raw.tasks
    )
    return check_json(raw.but(tasks=tasks).model_dump(exclude_none=True))


async def ask(model: Model, prompt: Prompt) -> Answer:
    async with model.time_slot(patience=_PATIENCE):
        return await model.complete(prompt)


def _without_filler(value: Any) -> Any:
    """Made to fill a list, a small model writes `["]"]` or `["<a risk>"]`."""
    match value:
        case dict():
            return {key: _without_filler(item) for key, item in value.items()}
        case list():
            return [_without_filler(item) for item in value if not is_filler(item)]
    return value


def is_filler(item: object) -> bool:
    if not isinstance(item, str):
        return False
    return not any(map(str.isalnum, item)) or _PLACEHOLDER.fullmatch(item) is not None


def _plan_and_guesses(reply: dict[str, Any]) -> tuple[object, tuple[str, ...]]:
    """The guesses may stand beside the plan's own fields, or beside its wrapper."""
    plan = unwrapped(reply)
    listed = reply.pop("guesses", None)
    if isinstance(plan, dict):
        listed = plan.pop("guesses", listed)
    guesses = listed if isinstance(listed, list) else [listed]
    texts = (guess.strip()[:MAX_NAME] for guess in guesses if isinstance(guess, str))
    return plan, tuple(dict.fromkeys(filter(None, texts)))[:_MAX_GUESSES]


def _require_text(text: str) -> None:
    limit_size(text)
    if not folded(text):
        raise Refusal(phrase("plan.empty"))
