"""A valid plan, in the forms that scenarios need."""

import json
from pathlib import Path

from core.method.plan import Plan
from core.method.writing import to_fields

_SAMPLES = Path(__file__).parents[1] / "core" / "method" / "samples"

MARKDOWN = (_SAMPLES / "plan.md").read_text("utf-8")
JSON = json.loads((_SAMPLES / "plan.json").read_text("utf-8"))
FIELDS = to_fields(Plan.model_validate(JSON))
VAGUE_TASKS = FIELDS["tasks"].replace("Row counts match in both databases", "Works well")


def long_plan(tasks):
    """Each task waits for the one before, and they are listed last first."""
    steps = [
        {
            **JSON["tasks"][0],
            "id": f"t{number}",
            "title": f"Move table {number}",
            "dependsOn": [f"t{number - 1}"] if number else [],
        }
        for number in reversed(range(tasks))
    ]
    return {**JSON, "tasks": steps}


async def submit_plan(member, **changed):
    return await member.submit((await member.command("method")).form, **FIELDS | changed)


async def post_plan(member, **changed):
    return await member.card_after(submit_plan(member, **changed))


async def post_file(member, plan):
    await member.command("method", file=("plan.json", json.dumps(plan).encode()))
    return await member.card_after(member.click(member.told, "Post"))


def files_in(seen_messages):
    return [content.decode() for seen in seen_messages for content in seen.files.values()]
