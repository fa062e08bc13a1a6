"""The prompt that puts a question to one unit.

The reply format lives here and not in the contract, so that no edit can break the reading of
replies. All that varies with the question comes last, so that a server can cache the rest.
"""

from typing import Any

from core.council.ability import Ability
from core.council.examples import EXAMPLES, split_cue
from core.council.vote_input import VoteInput
from core.locales import Language, language_of
from core.prompts.prompt import Message, Prompt
from core.prompts.writing import as_json, choice_schema, list_schema, object_schema, quoted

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


def unit_prompt(role: str, vote_input: VoteInput, ability: Ability | None = None) -> Prompt:
    """Ask the model that `role` describes."""
    instructions = _joined(role, _FORMAT, _offer(ability), by="\n\n")
    request = _joined(_material(vote_input), _demands(vote_input))
    return _prompt([Message("system", instructions), Message("user", request)], vote_input, ability)


def prompt_with_examples(
    persona: str, contract: str, vote_input: VoteInput, ability: Ability | None = None
) -> Prompt:
    """Ask a small model, with example turns and the persona last.

    It heeds most what it read last. And it reads slowly, so what all three units share comes
    first, where one reading serves them all.
    """
    messages = [Message("system", _joined(contract, _FORMAT, by="\n\n"))]
    for example, reply in EXAMPLES:
        messages += [Message("user", _material(example)), Message("assistant", as_json(reply))]
    outlook, cue = split_cue(persona)
    request = _joined(_material(vote_input), outlook, _offer(ability), _demands(vote_input), cue)
    return _prompt([*messages, Message("user", request)], vote_input, ability)


def opinion_schema(vote_input: VoteInput) -> dict[str, Any]:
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
    if vote_input.task_ids:
        fields["worries"] = list_schema(choice_schema(*vote_input.task_ids), most=3)
    return object_schema(**fields)


def _prompt(messages: list[Message], vote_input: VoteInput, ability: Ability | None) -> Prompt:
    if ability is None:
        return Prompt("opinion", messages, opinion_schema(vote_input), OPINION_TOKENS)
    # Strict structured output allows no choice at the root.
    schema = object_schema(reply={"anyOf": [opinion_schema(vote_input), _request_schema(ability)]})
    return Prompt("opinion", messages, schema, ABILITY_TOKENS)


def _offer(ability: Ability | None) -> str:
    if ability is None:
        return ""
    return _ABILITY.format(calls=ability.max_calls, name=ability.name, manual=ability.manual)


def _demands(vote_input: VoteInput) -> str:
    return _joined(_WORRIES if vote_input.task_ids else "", _WRITE_IN[_reply_language(vote_input)])


def _joined(*parts: str, by: str = "\n") -> str:
    return by.join(filter(None, parts))


def _request_schema(ability: Ability) -> dict[str, Any]:
    return object_schema(
        action=choice_schema("tool"), tool=choice_schema(ability.name), args=ability.args_schema
    )


def _material(vote_input: VoteInput) -> str:
    question = quoted("question", vote_input.question)
    return (
        f"{quoted('context', vote_input.context)}\n{question}" if vote_input.context else question
    )


def _reply_language(vote_input: VoteInput) -> Language:
    """A card falls back on the default language, but a reply to Korean should be in Korean."""
    return (
        vote_input.language if language_of(vote_input.question) is not Language.EN else Language.EN
    )
