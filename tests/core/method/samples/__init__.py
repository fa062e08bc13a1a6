"""One valid plan in both notations."""

import json
from pathlib import Path

from core.method.plan import Plan

MARKDOWN_FILE = Path(__file__).with_name("plan.md")
JSON_FILE = Path(__file__).with_name("plan.json")
MARKDOWN = MARKDOWN_FILE.read_text("utf-8")
JSON = JSON_FILE.read_text("utf-8")
PLAN = Plan.model_validate_json(JSON)


def plan_json(**changes):
    """The plan as JSON values. `tasks__1__id="x"` sets a part, and `...` removes it."""
    plan = json.loads(JSON)
    for path, value in changes.items():
        *steps, last = [int(step) if step.isdigit() else step for step in path.split("__")]
        part = plan
        for step in steps:
            part = part[step]
        if value is ...:
            del part[last]
        else:
            part[last] = value
    return plan


def markdown(old, new):
    assert old in MARKDOWN
    return MARKDOWN.replace(old, new)


def faults(checked):
    return [(problem.path, problem.rule) for problem in checked.problems]
