"""Plans in Markdown and JSON: checked, shown, moved through the form, and written back."""

import re
from pathlib import Path
from random import Random

from core.locales import Language
from core.method.checking import (
    check_fields,
    check_text,
    is_our_notation,
    join_fields,
    split_fields,
)
from core.method.notation import words
from core.method.report import report_of
from core.method.suggestions import why_no_suggestions
from core.method.writing import template, to_fields, to_markdown
from tests.core.method.samples import JSON, MARKDOWN, MARKDOWN_FILE
from tests.core.method.test_writing import TRAPS
from tests.fuzz.promises import can_be_said, can_be_stored, may_be_refused

PASTED = [x.read_text("utf-8") for x in sorted(Path(MARKDOWN_FILE.parent, "pasted").iterdir())]
VALID = filter(None, (check_text(text).plan for text in PASTED))
SEEDS = [MARKDOWN, JSON, *map(template, Language), *PASTED, *(x.model_dump_json() for x in VALID)]
VOCABULARY = re.findall(r'[^"|\n]+(?=\|)', Path(words.__file__).read_text("utf-8"))
WORDS = [*TRAPS * 5, *VOCABULARY, *(f"{word}: " for word in VOCABULARY)]
WORDS += ["&#0;", "&#999999;", "||", "{code}", "(/)", "(x)", "# ", "> ", "\n  - ", "\n## "] * 5


def check(text):
    """Each input goes one way after its check, since each way takes as long again."""
    random = Random(text)
    language = random.choice(list(Language))
    with may_be_refused():
        checked = check_text(text, whole=random.random() < 0.2)
        _can_be_shown(checked)
        if checked.plan:
            write_back = random.choice([_as_markdown, _as_markdown, _as_fields, _as_json])
            _require_same(checked.plan, write_back(checked.plan, language))
        elif random.random() < 0.3:
            is_our_notation(text)
            join_fields(split_fields(text, language), language).encode()
        elif random.random() < 0.3:
            to_markdown(checked.raw, language).encode()


def _can_be_shown(checked):
    can_be_stored(checked)
    report = report_of(checked)
    assert (checked.plan is None) == bool(report.groups)
    can_be_said(*report.understood, *report.set_aside, *(each.message for each in report.groups))
    can_be_said(why_no_suggestions(checked))


def _as_markdown(plan, language):
    return check_text(to_markdown(plan, language))


def _as_fields(plan, language):
    return check_fields({name: text.strip() for name, text in to_fields(plan, language).items()})


def _as_json(plan, _):
    return check_text(plan.model_dump_json())


def _require_same(plan, again):
    before, after = plan.model_dump(mode="json"), again.raw.model_dump(mode="json")
    if changed := next(_differences(before, after), None):
        raise AssertionError(*changed)
    assert again.plan == plan, again.problems


def _differences(before, after, name="plan"):
    """Each begins with the name of the part, so that changes to two parts are two findings."""
    if isinstance(before, dict):
        for key in before | after:
            yield from _differences(before.get(key), after.get(key), key)
    elif isinstance(before, list) and len(before) == len(after or ()):
        for pair in zip(before, after or (), strict=True):
            yield from _differences(*pair, name)
    elif before != after:
        yield name, before, after
