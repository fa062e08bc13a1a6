"""What a unit is asked to reply.

The formats live here and not in the contract, so that no edit can break the reading of replies.
In each, the side that a unit takes comes just before "confidence", where `magi eval --quick` stops.
"""

from dataclasses import dataclass
from typing import Any

from core.council.vote_input import VoteInput
from core.prompts.writing import TEXT, choice_schema, joined, list_schema, object_schema

MOST_QUOTES = 3
MOST_FIXES = 5


@dataclass(frozen=True)
class ReplyFormat:
    description: str
    schema: dict[str, Any]
    tokens: int


STANCE_FIRST = """\
Reply with one JSON object and nothing else:
{"stance": "yes" to approve or "no" to reject, "confidence": 0 to 1, "reason": text, \
"key_factors": [short phrases], "risks": [short phrases], "caveats": what would change your vote}"""

_WORRIES = (
    'The context is a plan. Add "worries" to your reply: the ids of the tasks that worry you.'
)
_SHORT_CHOICE = 'In place of "stance", give "ranking": the options, best first.'

_PLAN_REVIEW = """\
The context is a plan. Walk its tasks in every order that their dependencies allow, and test each \
hard constraint against the plan's own figures. Look for a missing step, for a check that would \
pass despite failure, and for what cannot be undone."""
_CHOICE = """\
This is a choice among the listed options, whose order means nothing. Weigh each against the \
others, and copy their texts exactly."""

_NUMBER = {"type": "number"}

Fields = dict[str, tuple[str, dict[str, Any]]]
"""For each field of a reply, its description and its schema."""


def working_format(vote_input: VoteInput) -> ReplyFormat:
    """For a hosted model: the working first and without caps, and the side last."""
    texts = {"type": "array", "items": TEXT}
    fields: Fields = {
        "analysis": ("your working, as long as it needs to be", TEXT),
        "quotes": (
            "[up to three exact phrases from the material that decide it]",
            list_schema(TEXT, most=MOST_QUOTES),
        ),
        "findings": (
            "[what your own check found, most important first, each one full sentence with its "
            "figures; a simple question needs only one]",
            texts,
        ),
        "steps": ("[what to do, in order, with who and by when where the material says]", texts),
        **_fixes(vote_input),
        **_side(vote_input),
        "confidence": ("0 to 1", _NUMBER),
        "headline": ("your answer and its main reason, in one sentence of at most 20 words", TEXT),
        "next_step": ("one sentence", TEXT),
    }
    shape = ",\n ".join(f'"{name}": {words}' for name, (words, _) in fields.items())
    description = joined(
        _PLAN_REVIEW if vote_input.task_ids else "",
        _CHOICE if vote_input.options else "",
        f"Reply with one JSON object and nothing else:\n{{{shape}}}",
        by="\n\n",
    )
    return ReplyFormat(description, object_schema(**_schemas(fields)), tokens=2000)


def short_format(vote_input: VoteInput) -> ReplyFormat:
    """For a small model. Its description is what this vote adds to STANCE_FIRST."""
    # The side comes first: a small model that reasons first votes on its own sentence.
    # It also ties yes and no to the question far better than approve and reject.
    fields = {
        **_schemas(_side(vote_input)),
        "confidence": _NUMBER,
        "reason": TEXT,
        "key_factors": list_schema(TEXT, most=2),
        "risks": list_schema(TEXT, most=2),
        "caveats": TEXT,
    }
    # Asked what it accepts, it lists the options that lost. So it accepts its first alone.
    fields.pop("acceptable", None)
    if vote_input.task_ids:
        fields["worries"] = list_schema(choice_schema(*vote_input.task_ids), most=3)
    description = joined(
        _WORRIES if vote_input.task_ids else "", _SHORT_CHOICE if vote_input.options else ""
    )
    tokens = 400 + sum(map(len, vote_input.options))  # a Chinese character is about a token
    return ReplyFormat(description, object_schema(**fields), tokens)


def _side(vote_input: VoteInput) -> Fields:
    if not vote_input.options:
        return {"stance": ('"yes" or "no"', choice_schema("yes", "no"))}
    options = list_schema(choice_schema(*vote_input.options), most=len(vote_input.options))
    return {
        "ranking": ("[every option, best first]", options | {"minItems": 1}),
        "acceptable": ("[the options that you could go ahead with now; it may be empty]", options),
    }


def _fixes(vote_input: VoteInput) -> Fields:
    if not vote_input.task_ids:
        return {}
    fix = object_schema(task=choice_schema(*vote_input.task_ids), flaw=TEXT, fix=TEXT)
    words = (
        '[{"task": the id of the task at fault or nearest to a missing step, "flaw": one sentence, '
        '"fix": the change to make, in one sentence}, worst first; none if the plan is sound]'
    )
    return {"fixes": (words, list_schema(fix, most=MOST_FIXES))}


def _schemas(fields: Fields) -> dict[str, Any]:
    return {name: schema for name, (_, schema) in fields.items()}
