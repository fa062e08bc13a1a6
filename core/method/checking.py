"""From what someone wrote to a plan, or to everything that is wrong with it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain

from core.locales import Language, Phrase, Refusal, phrase
from core.method.limits import MAX_PROBLEMS, limit_bytes, limit_size, limit_tasks
from core.method.notation import bulk, fields, json_reader, markdown_reader, outline
from core.method.notation.reading import Reading
from core.method.plan import Plan, RawPlan
from core.method.problems import (
    FORM_FIELDS,
    FormField,
    Problem,
    Rule,
    field_of,
    outwards,
    problem,
    quote,
)
from core.method.rules import content_problems
from core.method.shape import shape_problems
from core.method.writing import to_fields, to_markdown
from core.records import Record


class Waived(Record):
    """A refused criterion that a person chose to keep."""

    path: str
    text: str


class Checked(Record):
    raw: RawPlan
    problems: tuple[Problem, ...]
    plan: Plan | None
    """Present only when there is no problem."""
    waived: tuple[Waived, ...] = ()
    set_aside: tuple[Phrase, ...] = ()
    """Names what was kept as notes because it fits nowhere, and what was left out."""


def decode(data: bytes) -> str:
    limit_bytes(len(data))
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Refusal(phrase("plan.not_utf8")) from error


def check_text(text: str, waived: Collection[str] = (), *, whole: bool = False) -> Checked:
    """Check Markdown or JSON. Raises Refusal if it is empty, past a limit, or broken JSON.

    With `whole`, the title and comments are kept as notes.
    """
    text = _plan_text(text)
    if not text.strip():
        raise Refusal(phrase("plan.empty"))
    if json_reader.is_json(text):
        return _check(json_reader.read_text(text), waived)
    return _check(markdown_reader.read(outline.of_text(text), whole=whole), waived)


def check_fields(values: Mapping[str, str], waived: Collection[str] = ()) -> Checked:
    """Check the five fields of the form."""
    texts = _form_texts(values)
    limit_size(*texts.values())
    bulk.refuse_junk("\n".join(texts.values()))
    return _check(markdown_reader.read(outline.of_fields(texts)), waived)


def check_json(value: object, waived: Collection[str] = ()) -> Checked:
    return _check(json_reader.read_value(value), waived)


def is_our_notation(text: str) -> bool:
    """Whether code can read tasks, or the start of a plan, so that no model need map the text."""
    text = _plan_text(text)
    if json_reader.is_json(text):
        return json_reader.resembles_plan(text)
    try:
        raw = _raw(outline.of_text(text))
    except Refusal:
        return True  # it has too many tasks, which checking it will say
    has_tasks = len(raw.tasks) >= 2 or any(task.done_when for task in raw.tasks)
    is_begun = raw.goal.non_goals and any(each.kind for each in raw.constraints)
    return has_tasks or bool(is_begun and not raw.notes and not raw.background)


def split_fields(text: str, language: Language = Language.EN) -> dict[str, str]:
    """Share a file out among the form's fields.

    Markdown stays as typed, faults and all, unless the form would read that in another way.
    JSON gets headings in the language, and a line for each member that a draft cannot hold.
    """
    text = _plan_text(text)
    if not json_reader.is_json(text):
        typed = fields.split(text)
        raw = _if_misread(outline.of_text(text), outline.of_fields(typed))
        return to_fields(raw, language) if raw else {str(x): each for x, each in typed.items()}
    reading = json_reader.read_text(text)
    lines = {
        field: [written]
        for field, written in to_fields(RawPlan.model_validate(reading.data), language).items()
    }
    faults = chain(reading.problems, shape_problems(reading.data))
    unheld = {each.path for each in faults if each.rule in (Rule.EXTRA, Rule.TYPE, Rule.REPEATED)}
    for path, line in json_reader.member_lines(text, unheld):
        lines[field_of(path)].append(line)
    return {field: "\n".join(each) for field, each in lines.items()}


def join_fields(values: Mapping[str, str], language: Language) -> str:
    """Write the form's fields as one file, which has the same draft and the same problems."""
    texts = _form_texts(values)
    typed = fields.join(texts, language)
    raw = _if_misread(outline.of_fields(texts), outline.of_text(typed))
    return to_markdown(raw, language) if raw else typed


def _if_misread(meant: Sequence[outline.Row], moved: Sequence[outline.Row]) -> RawPlan | None:
    """Return the draft that was meant, if its lines read differently after their move."""
    try:
        raw = _raw(meant)
        return None if raw == _raw(moved) else raw
    except Refusal:
        return None  # a draft past a limit can still be opened and mended


def _raw(rows: Sequence[outline.Row]) -> RawPlan:
    return RawPlan.model_validate(markdown_reader.read(rows).data)


def _form_texts(values: Mapping[str, str]) -> dict[FormField, str]:
    return {field: values.get(field, "") for field in FORM_FIELDS}


def _plan_text(text: str) -> str:
    limit_size(text)
    if "\0" in text:
        raise Refusal(phrase("plan.not_utf8"))
    text = outline.unfenced(text.removeprefix("\ufeff"))
    if not json_reader.is_json(text):
        bulk.refuse_junk(text)
    return text


def _check(reading: Reading, waived: Collection[str]) -> Checked:
    raw = RawPlan.model_validate(reading.data)
    limit_tasks(len(raw.tasks))
    unclear = {each.path for each in reading.problems if each.rule is Rule.UNCLEAR_CHOICE}
    asked = {"alternatives.chosen", "alternatives.reason"} if unclear else ()
    faults = (each for each in _in_both_layers(reading.data, raw) if each.path not in asked)
    found = map(reading.locate, faults)
    problems: list[Problem] = []
    let_through = []
    for each in chain(reading.problems, found):
        if each.criterion is not None and each.criterion in waived:
            let_through.append(Waived(path=each.path, text=each.criterion))
        elif len(problems) < MAX_PROBLEMS:
            problems.append(each)
        else:
            message = phrase("plan.too_many_problems", limit=MAX_PROBLEMS)
            problems.append(problem("", Rule.TOO_MANY_PROBLEMS, message))
            break
    problems.sort(key=lambda each: (FORM_FIELDS.index(each.field), each.line or 0))
    plan = None if problems else Plan.model_validate(raw.model_dump())
    return Checked(
        raw=raw,
        problems=tuple(problems),
        plan=plan,
        waived=tuple(let_through),
        set_aside=(*_kept_as_notes(reading), *reading.left_out),
    )


def _kept_as_notes(reading: Reading) -> Iterator[Phrase]:
    lines = {(x.field, x.number): x for x in reading.notes if x.markdown.strip()}
    if lines:
        first = min(lines.values(), key=lambda line: line.number)
        yield phrase("plan.kept_as_notes", count=len(lines), text=quote(first.markdown))


def _in_both_layers(data: object, raw: RawPlan) -> Iterator[Problem]:
    """A part of the wrong shape is not blamed for its content as well."""
    misshapen = set()
    for each in shape_problems(data):
        misshapen.add(each.path)
        yield each
    for each in content_problems(raw):
        if misshapen.isdisjoint(outwards(each.path)):
            yield each
