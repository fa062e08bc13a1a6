import json

import pytest

from core.locales import Language
from core.method.checking import check_fields, check_text, join_fields, split_fields
from tests.core.method.samples import MARKDOWN, plan_json

FORM = {
    "goal": "Billing runs on PostgreSQL\nNon-goals:\n- Invoices",
    "constraints": "hard: Ten minutes of downtime",
    "options": "Sync\npros: Safe\ncons: Slow\nDump\npros: Quick\ncons: Down\nChoice: Sync: Safe",
    "tasks": "copy: Copy rows\nfails if: A lock\ndone when: Row counts match\n"
    "switch: Go live\nfails if: A typo\ndone when: MySQL logs 0 queries",
    "verification": "all: Run make check\nexpect: Exit code 0\nreversible: yes\nconfidence: low",
}


def outcome(checked):
    return checked.raw, sorted((p.path, p.rule, p.message.code, p.field) for p in checked.problems)


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize(
    "changes",
    [
        {},
        dict.fromkeys(FORM, ""),
        {"goal": "# Billing\n" + FORM["goal"]},
        {"goal": "Move billing\nGoal: Lower costs\nNon-goals: Invoices"},
        {"constraints": "## Notes\nAsk Bob"},
        {"tasks": "fails if: Nothing above\n" + FORM["tasks"] + "\nowner: Bob"},
        {"tasks": FORM["tasks"].replace("copy:", "## copy:").replace("switch:", "## switch:")},
    ],
)
def test_joined_fields_are_as_typed_and_check_the_same(changes, language):
    fields = FORM | changes
    text = join_fields(fields, language)
    assert outcome(check_text(text)) == outcome(check_fields(fields))
    assert all(line in text.splitlines() for each in fields.values() for line in each.splitlines())


@pytest.mark.parametrize("name", ["decision", "assessment", "verification", "not"])
def test_a_task_named_like_a_heading_is_still_a_task_in_the_joined_file(name):
    fields = FORM | {"tasks": FORM["tasks"].replace("switch", name)}
    plan = check_text(join_fields(fields, Language.EN)).plan
    assert plan.tasks[1].id == name
    assert plan == check_fields(fields).plan


def test_joining_undoes_splitting():
    assert join_fields(split_fields(MARKDOWN), Language.JA) == MARKDOWN


@pytest.mark.parametrize("later", ["Goal: Lower costs", "目的：降低成本"])
def test_the_first_line_of_the_goal_field_is_never_dropped_as_a_title(later):
    checked = check_fields(FORM | {"goal": f"Move billing\n{later}\nNon-goals: Tax"})
    assert checked.plan.notes == "Move billing"


@pytest.mark.parametrize(
    ("right", "wrong", "field", "line"),
    [
        ('"dependsOn": ["copy"]', '"depends": ["copy"]', "tasks", '"tasks[1].depends": ["copy"]'),
        ('"reversible": true', '"reversible": "no"', "verification", '"reversible": "no"'),
        ('"reason":', '"reason": "Old", "reason":', "options", '"alternatives.reason": "Old"'),
        ('"goal":', '"owner": {"id": 7}, "goal":', "goal", '"owner": {"id": 7}'),
    ],
)
def test_what_faulty_json_has_no_place_for_reaches_the_form_as_a_problem(right, wrong, field, line):
    fields = split_fields(json.dumps(plan_json()).replace(right, wrong))
    number = fields[field].splitlines().index(line) + 1
    places = [(p.rule, p.field, p.line) for p in check_fields(fields).problems]
    assert ("unplaced", field, number) in places
