import pytest

from core.locales import Language
from core.method.changes import changes
from core.method.plan import Plan
from tests.core.method.samples import PLAN, plan_json


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, []),
        ({"goal__statement": "Billing is off"}, ["The goal is now: Billing is off"]),
        (
            {"goal__nonGoals": ["Reports"]},
            ["Removed non-goal: Changing the invoice format", "Added non-goal: Reports"],
        ),
        (
            {"constraints__1__kind": "hard"},
            ["Changed constraint: Finish before the quarter closes"],
        ),
        ({"alternatives__options__0__pros": "Safe"}, ["Changed option: Dual write"]),
        (
            {"alternatives__chosen": "Dump and restore", "alternatives__reason": "Quick"},
            [
                "The choice changed from Dual write to Dump and restore",
                "The reason for the choice is now: Quick",
            ],
        ),
        (
            {"tasks__1__id": "go", "tasks__1__title": "Go"},
            ["Removed task: switch: Point the service at PostgreSQL", "Added task: go: Go"],
        ),
        (
            {"tasks__1__dependsOn": [], "tasks__1__doneWhen": "0 errors"},
            ["Changed what task switch waits for", "Task switch is now done when: 0 errors"],
        ),
        ({"verification__0__expected": "Exit code 0"}, ["Changed check: Run `make reconcile`"]),
        (
            {"reversible": False, "confidence": "low"},
            ["The plan is now irreversible", "Confidence changed from medium to low"],
        ),
        (
            {"tasks__0__owner": "Ana", "tasks__0__steps": [{"title": "Export"}]},
            ["Changed the steps of task copy", "The owner of task copy changed from — to Ana"],
        ),
        (
            {"rollback": "Switch back", "risks": ["Drift"]},
            ["Added rollback: Switch back", "Added risk: Drift"],
        ),
        ({"tasks": plan_json()["tasks"][::-1]}, ["Changed the order of some items"]),
    ],
)
def test_a_revision_says_what_it_changed(change, expected):
    found = changes(PLAN, Plan.model_validate(plan_json(**change)))
    assert [phrase.say(Language.EN) for phrase in found] == expected
