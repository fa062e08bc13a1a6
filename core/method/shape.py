"""The first layer of rules: the JSON Schema."""

import json
from collections.abc import Iterator
from functools import cache, reduce

from jsonschema import Draft202012Validator, ValidationError

from core.locales import phrase
from core.method.plan import Plan, plan_schema
from core.method.problems import Problem, Rule, child, gap, problem, quote

_TYPE_MESSAGES = {
    "string": "plan.must_be_text",
    "array": "plan.must_be_list",
    "object": "plan.must_be_object",
    "boolean": "plan.need_reversible",
}


def shape_problems(data: object) -> Iterator[Problem]:
    """Yield at most one problem for each path."""
    if _is_well_shaped(data):
        return
    seen = set()
    for error in _validator().iter_errors(data):
        for found in _explained(error):
            if found.path not in seen:
                seen.add(found.path)
                yield found


def _is_well_shaped(data: object) -> bool:
    """The model that the schema is made from says so many times faster."""
    try:
        Plan.model_validate_json(json.dumps(data), strict=True, by_name=False)
    except ValueError:
        return False
    return True


@cache
def _validator() -> Draft202012Validator:
    return Draft202012Validator(plan_schema())


def _explained(error: ValidationError) -> Iterator[Problem]:
    path = reduce(child, error.absolute_path, "")
    match error.validator, error.schema, error.instance:
        case "required", {"required": keys}, dict(given):
            yield from (gap(child(path, key), Rule.MISSING) for key in keys if key not in given)
        case "additionalProperties", {"properties": known}, dict(given):
            for key in (key for key in given if key not in known):
                message = phrase("plan.extra_field", key=quote(key), known=", ".join(known))
                yield problem(child(path, key), Rule.EXTRA, message)
        case _, {"enum": _}, _:
            yield gap(path, Rule.ENUM)
        case _ if path.endswith(".done"):
            yield problem(path, Rule.TYPE, phrase("plan.must_be_flag"))
        case _:
            yield problem(path, Rule.TYPE, phrase(_TYPE_MESSAGES[str(error.validator_value)]))
