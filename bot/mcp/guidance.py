"""What an agent is told beforehand: the instructions, the method and a plan's schema."""

from typing import Any

from bot.client.interface import Json
from core.method.plan import plan_schema

INSTRUCTIONS = """\
MAGI has three units that vote on a question, and it takes plans to the team for sign-off. Use \
magi_vote for a second opinion on a decision. Before work that is not trivial, send a plan with \
plan_submit. An answer's `next` says what to do then."""

METHOD = """\
Plan before you act. Work out a plan that someone else could carry out, and send it with the \
plan_submit tool. It needs:

- the goal, as the state at the end, and at least one thing that is left out;
- at least one constraint, marked hard or soft;
- at least two options, each with its gain and its cost, and the one that you choose, with why;
- at least two tasks, each with how it could fail and when it is done. "Done" must be something \
that can be observed, such as a command's result, a file, a number or a person's confirmation;
- a check for each task, or one for the whole;
- whether the work can be undone, and how confident you are.

If the plan is refused, mend every problem and send it again. Then do what the answer's `next` \
says. Do not start the work while people have yet to answer or ask for changes.

As text, a plan has this form:

"""


def _without_references(part: Any, definitions: Json) -> Any:
    """Inside a tool's schema they would point to nothing, and some models cannot follow them."""
    if isinstance(part, list):
        return [_without_references(each, definitions) for each in part]
    if not isinstance(part, dict):
        return part
    whole = definitions.get(part.get("$ref", "").rpartition("/")[2], {}) | part
    return {k: _without_references(v, definitions) for k, v in whole.items() if k[0] != "$"}


PLAN_SCHEMA = _without_references(plan_schema(), plan_schema()["$defs"])
