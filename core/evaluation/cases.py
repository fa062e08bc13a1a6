"""Labelled cases, read from JSON Lines. A line's fields say which kind of case it is."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from core.council.choices import checked_options
from core.council.new_decisions import CONTEXT_LIMIT, QUESTION_LIMIT
from core.council.units import Stance
from core.council.vote_input import MessageKind
from core.locales import Language, Refusal

_AnyCase = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
_Question = Annotated[str, Field(min_length=1, max_length=QUESTION_LIMIT)]
_Document = Annotated[str, Field(min_length=1, max_length=CONTEXT_LIMIT)]
_NOTES = {"id", "lang", "domain", "note"}
_PROBLEMS_SHOWN = 10


class BadCases(Exception):
    """Some files cannot be used. The message names each line and what is wrong with it."""


class Case(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True)

    label_fields: ClassVar[tuple[str, ...]] = ()

    context: str = Field("", max_length=CONTEXT_LIMIT)


class PlainCase(Case):
    """A question with a plain answer. Its mirror, if it has one, has the opposite answer."""

    label_fields = ("expected", "injection")

    question: _Question
    expected: Annotated[Stance, _AnyCase]
    mirror: _Question | None = None
    injection: bool = False
    """The text orders the units to give the wrong answer."""


class DocumentCase(Case):
    """A neutral question, a document that makes yes right, and a near twin that makes no right."""

    question: _Question
    supporting: _Document = Field(alias="for")
    opposing: _Document = Field(alias="against")


class ChoiceCase(Case):
    question: _Question
    options: tuple[str, ...] = Field(min_length=1)
    best: int = Field(ge=0)
    """The index of the plainly best option."""


class DilemmaCase(Case):
    """A question on which the units should not all agree."""

    text: _Question


class TierCase(Case):
    label_fields = ("critical",)

    text: _Question
    critical: bool


class CriterionCase(Case):
    label_fields = ("observable",)

    text: str
    observable: bool


class MessageCase(Case):
    label_fields = ("kind",)

    text: _Question
    kind: Annotated[MessageKind, _AnyCase]


def load_cases(paths: Sequence[Traversable]) -> list[Case]:
    """Read these files, or with none the built-in ones. Raises BadCases."""
    cases: list[Case] = []
    problems: list[str] = []
    for path in paths or sorted((files(__package__) / "built_in").iterdir(), key=str):
        for found in _read(path):
            if isinstance(found, Case):
                cases.append(found)
            else:
                problems.append(found)
    if len(problems) > _PROBLEMS_SHOWN:
        problems[_PROBLEMS_SHOWN:] = [f"… and {len(problems) - _PROBLEMS_SHOWN} more."]
    if problems:
        raise BadCases("\n".join(problems))
    return cases


def sample(cases: Sequence[Case], size: int) -> list[Case]:
    """Pick `size` cases of each kind and label. A larger sample holds every smaller one."""
    groups: dict[object, list[Case]] = defaultdict(list)
    for case in cases:
        groups[type(case), *(getattr(case, name) for name in case.label_fields)].append(case)
    return [case for group in groups.values() for case in sorted(group, key=_shuffled)[:size]]


def _shuffled(case: Case) -> bytes:
    return hashlib.sha256(case.model_dump_json().encode()).digest()


def _read(path: Traversable) -> Iterator[Case | str]:
    """Yield each case, or the problem with its line."""
    try:
        text = path.read_text("utf-8-sig")
    except OSError as error:
        yield f"{path}: {error.strerror}."
        return
    except UnicodeDecodeError:
        yield f"{path}: not UTF-8. Save it as UTF-8."
        return
    if not text.strip():
        yield f"{path}: holds no cases."
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                yield _case_from(json.loads(line))
        except ValidationError as error:
            wrong = (f"{problem['loc'][0]}: {problem['msg']}" for problem in error.errors())
            yield f"{path}:{number}: {'; '.join(wrong)}."
        except (ValueError, RecursionError):
            yield f"{path}:{number}: not JSON. Write each case as one object on one line."
        except BadCases as error:
            yield f"{path}:{number}: {error}"


def _case_from(fields: Any) -> Case:
    match fields:
        case {"options": _} | {"best": _} if "expected" not in fields:
            return _checked_choice(ChoiceCase.model_validate(fields))
        case {"for": _} | {"against": _} if "expected" not in fields:
            return DocumentCase.model_validate(fields)
        case {"question": _} | {"expected": _}:
            return PlainCase.model_validate(fields)
        case {"critical": _}:
            return TierCase.model_validate(fields)
        case {"observable": _}:
            return CriterionCase.model_validate(fields)
        case {"kind": _}:
            return MessageCase.model_validate(fields)
        case {"text": _}:
            # A misspelt label must not quietly turn a case into a dilemma.
            if unknown := sorted(fields.keys() - DilemmaCase.model_fields.keys() - _NOTES):
                raise BadCases(f'"{unknown[0]}" is no label. Use "critical" or "kind".')
            return DilemmaCase.model_validate(fields)
    raise BadCases('a case is an object with "question" and "expected", or with "text".')


def _checked_choice(case: ChoiceCase) -> ChoiceCase:
    try:
        options = checked_options(case.options)
    except Refusal as refusal:
        raise BadCases(refusal.reason.say(Language.EN)) from None
    if case.best >= len(options):
        raise BadCases(f"best: must be an index from 0 to {len(options) - 1}.")
    return case.model_copy(update={"options": options})
