from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.locales import Language, Refusal, say
from core.method.checking import check_fields, check_json, check_text, join_fields, split_fields
from core.method.plan import Plan, RawPlan, Status
from core.method.problems import FORM_FIELDS
from core.method.report import report_of
from core.method.rules import counts
from core.method.text import folded
from core.method.writing import template, to_fields, to_markdown
from tests.core.method.samples import MARKDOWN, PLAN, faults, plan_json

TRAPS = [
    *"aB: ：,，、\n\r\t*`#-\\\x1b\x85\xa0\u2028\u3000\u200b\ufeff_/1字",
    *("- ", "1. ", "[x] ", "## ", "**", "```", "---", "<br>", "&#10;", "&", " - ", " because "),
    *("Goal", "Tasks", "pros: ", "done when: ", "reason: ", "hard: ", "(soft)", "none", "all"),
    *(
        "; cons: ",
        ", expect: ",
        " soft: ",
        "(after: ",
        "，理由：",
        "3、4",
        "\\[ \\] ",
        "✅",
        "。",
        ")",
    ),
    *("Option A", "Option: ", "Goal and non-goals", "> ", '"a": 1', "hard", "pros"),
    *("Notes", "Risks: ", "In scope: ", "owner: ", ", due: ", "confidence: ", "low", "@ann", "~~"),
    *("~", "<!--", "-->", "|", "h2. ", "[a]", "1.1 ", "T001 ", ": rejected", "go with ", "👍", "✔"),
]
TEXT = st.lists(st.sampled_from(TRAPS), min_size=1, max_size=4).map("".join).filter(folded)
OPTIONAL = st.just("") | TEXT
IDS = [
    "test",
    "owner",
    "1-1",
    "all",
    "a-l-l",
    "none",
    "1",
    "2",
    "task-1",
    "after",
    "expect",
    "confidence",
    "tasks",
    "and",
]


def texts(least, most=2):
    text = TEXT.filter(lambda text: counts("assumeReasons", text)) if least == 1 else TEXT
    return st.lists(text, min_size=least, max_size=most, unique_by=folded)


@st.composite
def plans(draw):
    ids = draw(st.lists(st.sampled_from(IDS), min_size=2, max_size=3, unique=True))
    names = draw(texts(2, 3))
    tasks = [
        {
            "id": task_id,
            "title": title,
            "status": draw(st.sampled_from(Status)),
            "dependsOn": [other for other in ids[:index] if draw(st.booleans())],
            "assumeReasons": draw(texts(1)),
            "doneWhen": draw(TEXT),
            "artifacts": draw(texts(0)),
            **{key: draw(OPTIONAL) for key in ("owner", "details")},
            "due": draw(st.sampled_from(["", "Friday", "2026-03-10"])),
            "steps": [{"title": text, "done": draw(st.booleans())} for text in draw(texts(0))],
        }
        for index, (task_id, title) in enumerate(zip(ids, draw(texts(3, 3)), strict=False))
    ]
    return plan_json(
        goal={"statement": draw(TEXT), "nonGoals": draw(texts(1))},
        constraints=[{"text": text, "kind": "soft"} for text in draw(texts(1))],
        alternatives={
            "options": [{"name": name, "pros": draw(TEXT), "cons": draw(TEXT)} for name in names],
            "chosen": draw(st.sampled_from(names)).upper(),
            "reason": draw(TEXT),
        },
        tasks=tasks,
        verification=[
            {"task": task, "check": draw(TEXT), "expected": draw(TEXT)} for task in ["*", *ids]
        ],
        reversible=draw(st.booleans()),
        **{key: draw(OPTIONAL) for key in ("background", "rollback", "notes")},
        **{key: draw(texts(0)) for key in ("risks", "openQuestions")},
    )


@settings(derandomize=True, max_examples=30, deadline=None)
@given(plans(), st.sampled_from(Language))
def test_nothing_is_lost_between_the_notations(value, language):
    kept = [problem.criterion for problem in check_json(value).problems]
    plan = Plan.model_validate(value)
    text = to_markdown(plan, language)
    assert check_text(text, kept).plan == plan
    assert check_fields(split_fields(text), kept).plan == plan
    trimmed = {name: field.strip() for name, field in to_fields(plan, language).items()}
    assert check_fields(trimmed, kept).plan == plan


SCRAPS = [*TRAPS, *MARKDOWN.splitlines(keepends=True), "\n", "\n  ", "|-|-|\n", "---\ntodos:\n"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(SCRAPS) | st.text(max_size=3), max_size=40).map("".join))
def test_any_text_gives_a_plan_or_problems(text):
    with suppress(Refusal):
        checked = check_text(text)
        assert (checked.plan is None) == bool(report_of(checked).groups)
        assert check_text(join_fields(split_fields(text), Language.EN)).raw
        assert check_text(to_markdown(checked.raw)).raw


def test_the_sample_is_written_as_it_stands():
    assert to_markdown(PLAN) == MARKDOWN


def test_a_gap_leaves_its_label_to_fill_in():
    raw = check_json(plan_json(tasks__0__doneWhen=..., reversible=...)).raw
    fields = to_fields(raw)
    assert faults(check_fields(fields)) == [
        ("tasks[0].doneWhen", "blank"),
        ("reversible", "missing"),
    ]
    fields["tasks"] = fields["tasks"].replace("when: \n", f"when: {PLAN.tasks[0].done_when}\n")
    fields["verification"] = fields["verification"].replace("reversible: ", "reversible: yes")
    assert check_fields(fields).plan == PLAN


def test_a_blank_artifact_can_be_written():
    raw = check_json(plan_json(tasks__0__artifacts=[""])).raw
    assert check_fields(to_fields(raw)).plan == PLAN


def test_labels_left_empty_are_not_taken_for_content():
    raw = check_text(to_markdown(RawPlan())).raw
    assert raw.tasks == raw.constraints == raw.alternatives.options == ()


@pytest.mark.parametrize("language", Language)
def test_the_template_is_a_valid_plan(language):
    assert faults(check_text(template(language))) == []


@pytest.mark.parametrize("language", Language)
def test_the_examples_fit_the_form_and_are_in_the_notation(language):
    examples = {field: say(language, f"plan.example_{field}") for field in FORM_FIELDS}
    assert max(map(len, examples.values())) <= 100
    examples["tasks"] = examples["tasks"].removesuffix("…")
    assert faults(check_fields(examples)) == [
        ("tasks[1].assumeReasons", "too_few"),
        ("tasks[1].doneWhen", "blank"),
    ]
