"""The prompt that puts a matter before one unit.

The reply format lives here and not in the contract, so that no edit can break the reading of
replies. All that varies with the matter comes last, so that a server can cache the rest.
"""

from typing import Any

from core.abilities.ability import Ability
from core.council.coaching import EXAMPLES
from core.council.matter import Matter
from core.council.prompting import as_json, choice_schema, list_schema, object_schema, quoted
from core.llm.model import Message, Prompt
from core.locales import Language, language_of

OPINION_TOKENS = 400
ABILITY_TOKENS = 700

_FORMAT = """\
Reply with one JSON object and nothing else:
{"stance": "yes" to approve or "no" to reject, "confidence": 0 to 1, "reason": text, \
"key_factors": [short phrases], "risks": [short phrases], "caveats": what would change your vote}"""

_ABILITY = """\
You have one ability, which you may use up to {calls} times before you vote. Use it only if its \
result could change your vote or the asker needs it. To use it, reply with this object instead, \
and you will get the result:
{{"action": "tool", "tool": "{name}", "args": {{...}}}}
{manual}"""

_WORRIES = (
    'The context is a plan. Add "worries" to your reply: the ids of the tasks that worry you.'
)

_WRITE_IN = {
    Language.EN: "Write in English, unless the question is in another language.",
    Language.ZH: "请用中文写。",
    Language.JA: "日本語で書いてください。",
}

_TEXT = {"type": "string"}


def briefing(role: str, matter: Matter, ability: Ability | None = None, *, cue: str = "") -> Prompt:
    """Ask the model that `role` describes. With a `cue` to end on, it gets example turns too."""
    instructions = [role, _FORMAT]
    schema = opinion_schema(matter)
    if ability:
        instructions.append(
            _ABILITY.format(calls=ability.max_calls, name=ability.name, manual=ability.manual)
        )
        # Strict structured output allows no choice at the root.
        schema = object_schema(reply={"anyOf": [schema, _request_schema(ability)]})
    messages = [Message("system", "\n\n".join(instructions))]
    for example, reply in EXAMPLES if cue else ():
        messages += [Message("user", _material(example)), Message("assistant", as_json(reply))]
    worries = _WORRIES if matter.task_ids else ""
    request = (_material(matter), worries, _WRITE_IN[_reply_language(matter)], cue)
    messages.append(Message("user", "\n".join(filter(None, request))))
    return Prompt("opinion", messages, schema, ABILITY_TOKENS if ability else OPINION_TOKENS)


def opinion_schema(matter: Matter) -> dict[str, Any]:
    # The stance comes first: a small model that reasons first votes on its own sentence.
    # It also ties yes and no to the question far better than approve and reject.
    fields = {
        "stance": choice_schema("yes", "no"),
        "confidence": {"type": "number"},
        "reason": _TEXT,
        "key_factors": list_schema(_TEXT, most=2),
        "risks": list_schema(_TEXT, most=2),
        "caveats": _TEXT,
    }
    if matter.task_ids:
        fields["worries"] = list_schema(choice_schema(*matter.task_ids), most=3)
    return object_schema(**fields)


def _request_schema(ability: Ability) -> dict[str, Any]:
    return object_schema(
        action=choice_schema("tool"), tool=choice_schema(ability.name), args=ability.args_schema
    )


def _material(matter: Matter) -> str:
    question = quoted("question", matter.question)
    return f"{quoted('context', matter.context)}\n{question}" if matter.context else question


def _reply_language(matter: Matter) -> Language:
    """A card falls back on the default language, but a reply to Korean should be in Korean."""
    return matter.language if language_of(matter.question) is not Language.EN else Language.EN
