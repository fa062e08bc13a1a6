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


def task_list(tasks):
    """A list as Kiro writes it, which has none of the other parts of a plan."""
    items = (f"- [ ] {n}. Build part {n}\n  - Write part_{n}.py\n" for n in range(1, tasks + 1))
    return "# Implementation Plan\n\n" + "\n".join(items)


def suggestions_for(schema):
    """A reply that passes the rules, for each part that a prompt asks about."""
    reply = {
        key: part.get("enum", [f"The test for {key} exits with code 0"])[0]
        for key, part in schema["properties"].items()
    }
    names = {f"alternatives.options.{n}.name": name for n, name in enumerate(["Build", "Buy"])}
    fixed = names | {"alternatives.chosen": "Build"}
    return {key: fixed.get(key, text) for key, text in reply.items()}


def suggester(body):
    return suggestions_for(body["response_format"]["json_schema"]["schema"])
