import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from core.locales import Language, Refusal
from core.method.checking import Waived, check_json, check_text, decode
from core.method.plan import plan_schema
from core.method.writing import to_markdown
from tests.core.method.samples import JSON, MARKDOWN, PLAN, faults, plan_json

FIRST_TASK = plan_json()["tasks"][0]
CHECK = plan_json()["verification"][0]

BROKEN = [
    ({"goal": ...}, "goal", "missing"),
    ({"reversible": ...}, "reversible", "missing"),
    ({"tasks__1__doneWhen": ...}, "tasks[1].doneWhen", "missing"),
    ({"tasks__0__cost": "2 days"}, "tasks[0].cost", "extra"),
    ({"tasks__0__due": "03/04/2026"}, "tasks[0].due", "unclear_date"),
    ({"tasks__0__due": "2026-02-30"}, "tasks[0].due", "unclear_date"),
    ({"tasks__0__steps": [{"title": "a", "done": 1}]}, "tasks[0].steps[0].done", "type"),
    ({"risks": [" "]}, "risks[0]", "blank"),
    ({"reversible": "yes"}, "reversible", "type"),
    ({"tasks__1__dependsOn": "copy"}, "tasks[1].dependsOn", "type"),
    ({"tasks__0__title": None}, "tasks[0].title", "type"),
    ({"constraints__0": "No downtime"}, "constraints[0]", "type"),
    ({"constraints__0__kind": "firm"}, "constraints[0].kind", "enum"),
    ({"tasks__0__status": "done"}, "tasks[0].status", "enum"),
    ({"confidence": 0.9}, "confidence", "enum"),
    ({"goal__statement": " \u200b\n"}, "goal.statement", "blank"),
    ({"goal__statement": "x" * 4001}, "goal.statement", "too_long"),
    ({"goal__nonGoals": []}, "goal.nonGoals", "too_few"),
    ({"goal__nonGoals": ["New UI", " new  ui"]}, "goal.nonGoals[1]", "duplicate"),
    ({"constraints": []}, "constraints", "too_few"),
    ({"alternatives__options__1": ...}, "alternatives.options", "too_few"),
    ({"alternatives__options__1__name": "DUAL WRITE"}, "alternatives.options[1].name", "duplicate"),
    ({"alternatives__options__0__cons": ""}, "alternatives.options[0].cons", "blank"),
    ({"alternatives__chosen": "Rewrite"}, "alternatives.chosen", "unknown_option"),
    ({"alternatives__reason": ""}, "alternatives.reason", "blank"),
    ({"tasks__1": ...}, "tasks", "too_few"),
    ({"tasks__1": FIRST_TASK | {"title": "Again"}}, "tasks[1].id", "duplicate"),
    ({"tasks__1": FIRST_TASK | {"id": "again"}}, "tasks[1].title", "duplicate"),
    ({"tasks__1__id": "Switch"}, "tasks[1].id", "bad_id"),
    ({"tasks__1__id": "switch\n"}, "tasks[1].id", "bad_id"),
    ({"tasks__1__title": "x" * 401}, "tasks[1].title", "too_long"),
    ({"tasks__1__dependsOn": ["copy", "nope"]}, "tasks[1].dependsOn[1]", "unknown_task"),
    ({"tasks__1__dependsOn": ["switch"]}, "tasks[1].dependsOn[0]", "self_dependency"),
    ({"tasks__0__dependsOn": ["switch"]}, "tasks[0].dependsOn", "cycle"),
    ({"tasks__0__assumeReasons": []}, "tasks[0].assumeReasons", "too_few"),
    ({"tasks__0__doneWhen": "Works well"}, "tasks[0].doneWhen", "not_observable"),
    ({"verification": []}, "verification", "too_few"),
    ({"verification__0__task": "copy"}, "verification", "uncovered"),
    ({"verification": [CHECK, CHECK | {"task": "all"}]}, "verification[1].task", "unknown_task"),
    ({"verification": [CHECK, CHECK | {"task": ""}]}, "verification[1].check", "duplicate"),
    (
        {"verification__0__check": "Check it", "verification__0__expected": "All good"},
        "verification[0].expected",
        "not_observable",
    ),
]


@pytest.mark.parametrize(("change", "path", "rule"), BROKEN)
def test_one_fault_is_one_problem(change, path, rule):
    checked = check_json(plan_json(**change))
    assert faults(checked) == [(path, rule)]
    assert checked.plan is None
    assert all(checked.problems[0].message.say(language) for language in Language)


@pytest.mark.parametrize(
    "change",
    [
        {"alternatives__chosen": "DUAL  write"},
        {"goal__statement": "x" * 4000, "tasks__0__title": "y" * 400},
        {"verification": [CHECK | {"task": "copy"}, CHECK | {"task": "switch"}]},
    ],
)
def test_what_the_rules_allow(change):
    assert check_json(plan_json(**change)).plan.model_dump(mode="json") == plan_json(**change)


@pytest.mark.parametrize(
    "value",
    [
        {"plan": plan_json()},
        plan_json(verification__0__task=""),
        plan_json(tasks__0__status=..., tasks__0__dependsOn=..., tasks__0__artifacts=...),
    ],
)
def test_other_spellings_of_the_same_json(value):
    assert check_text(json.dumps(value)).plan == PLAN


def test_shape_and_content_problems_come_together_with_their_lines():
    text = JSON.replace('"medium"', '"sure"').replace('["copy"]', '["cpy"]')
    found = [(p.path, p.line, p.field) for p in check_text(text).problems]
    assert found == [("tasks[1].dependsOn[0]", 32, "tasks"), ("confidence", 42, "verification")]


def test_a_key_given_twice_is_reported():
    text = JSON.replace('"id": "copy",', '"id": "first", "\\u0069d": "copy",')
    for wrapped in (text, f'{{"plan": {text}}}'):
        [problem] = check_text(wrapped).problems
        assert (problem.path, problem.rule, problem.line) == ("tasks[0].id", "repeated", 20)


def test_a_circle_is_named():
    [problem] = check_json(plan_json(tasks__0__dependsOn=["switch"])).problems
    assert "copy → switch → copy" in problem.message.say(Language.EN)


def test_a_refused_criterion_can_be_kept_but_only_unchanged():
    vague = plan_json(tasks__0__doneWhen="Works well")
    [problem] = check_json(vague).problems
    checked = check_json(vague, waived=[problem.criterion])
    assert checked.plan.tasks[0].done_when == "Works well"
    assert checked.waived == (Waived(path="tasks[0].doneWhen", text="Works well"),)
    assert check_json(plan_json(tasks__0__doneWhen="Looks good"), [problem.criterion]).plan is None


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (MARKDOWN + "字" * 90_000, "plan.too_large"),
        ("## Tasks\n" + "- [ ] Do it\n" * 201, "plan.too_many_tasks"),
        (json.dumps(plan_json(tasks=[FIRST_TASK] * 201)), "plan.too_many_tasks"),
        ("[" * 100_000, "plan.too_deep"),
        (JSON.replace("true,", "true,,"), "plan.bad_json"),
        (JSON.replace("Billing", "\\ud800"), "plan.bad_json"),
        (MARKDOWN.encode("utf-16-le").decode(), "plan.not_utf8"),
        ("// Billing\n" + JSON, "plan.bad_json"),
        ("\ufeff\r\n", "plan.empty"),
    ],
    ids=range(9),
)
def test_refusals(text, code):
    with pytest.raises(Refusal, match=code):
        check_text(text)


def test_a_flood_of_problems_is_cut_short_and_says_so():
    problems = check_text(MARKDOWN + "- confidence: low\n" * 2500).problems
    assert (problems[0].rule, len(problems)) == ("too_many_problems", 2001)


def test_only_utf8_is_decoded():
    assert decode(MARKDOWN.encode("utf-8-sig")) == MARKDOWN
    with pytest.raises(Refusal, match="not_utf8"):
        decode(MARKDOWN.encode("utf-16"))


def test_the_schema_is_standard_and_fits_the_sample():
    Draft202012Validator.check_schema(plan_schema())
    Draft202012Validator(plan_schema()).validate(plan_json())


KEYS = st.sampled_from([*plan_json(), *FIRST_TASK, *CHECK, "options", "kind", "plan", "a.b[", ""])
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=10,
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(ANY_JSON)
def test_any_json_gives_problems_and_a_draft_that_can_be_edited(value):
    checked = check_json(value)
    assert checked.problems
    assert check_text(to_markdown(checked.raw)).problems


def test_tasks_that_only_run_together_alike_are_no_duplicates():
    one = {"tasks__0__title": "Copy batch 1", "tasks__0__doneWhen": "20 rows match"}
    other = {"tasks__1__title": "Copy batch 12", "tasks__1__doneWhen": "0 rows match"}
    assert faults(check_json(plan_json(**one, **other))) == []
