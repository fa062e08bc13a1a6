"""The prompt that puts a question to one unit.

All that varies with the question comes last, so that a server can cache the rest.
"""

from dataclasses import replace

from core.council.ability import Ability
from core.council.examples import EXAMPLES, coached, split_cue
from core.council.material import language_demand, material
from core.council.reply_formats import STANCE_FIRST, ReplyFormat, short_format, working_format
from core.council.units import Stance
from core.council.vote_input import VoteInput
from core.locales import Language
from core.prompts.prompt import Message, Prompt
from core.prompts.writing import (
    TEXT,
    as_json,
    choice_schema,
    defused,
    joined,
    object_schema,
    quoted,
)

ABILITY_TOKENS = 700
SUMMARY_TOKENS = 150

_ABILITY = """\
You have one ability, which you may use up to {calls} times before you vote. Use it only if its \
result could change your vote or the asker needs it. To use it, reply with this object instead, \
and you will get the result:
{{"action": "tool", "tool": "{name}", "args": {{...}}}}
{manual}"""

_SUMMARISE = (
    'Do not vote yet. Reply with {"finding": what was found, reported or measured, and any problem '
    "that it shows, in two short sentences. Give no advice}."
)
_CHOICE_CUE = "Given the facts, which option is best?"


def unit_prompt(role: str, vote_input: VoteInput, ability: Ability | None = None) -> Prompt:
    """Ask the model that `role` describes to work the question out, and then take a side."""
    return _role_first(role, vote_input, working_format(vote_input), ability)


def adviser_prompt(role: str, vote_input: VoteInput) -> Prompt:
    """Ask for a short answer that starts with its side, with no examples."""
    reply = short_format(vote_input)
    return _role_first(joined(role, STANCE_FIRST, by="\n\n"), vote_input, reply)


def prompt_with_examples(
    persona: str, contract: str, vote_input: VoteInput, ability: Ability | None = None
) -> Prompt:
    """Ask a small model, with example turns and the persona last.

    It heeds most what it read last. And it reads slowly, so what all three units share comes
    first, where one reading serves them all.
    """
    if summary := vote_input.evidence_summary:
        said = Message("assistant", as_json({"finding": defused(summary)}))
        earlier = [*evidence_summary_prompt(contract, vote_input).messages, said]
        # It heeds a fact beside the question, as in the examples, and overlooks one in a document.
        matter = quoted("question", f"{summary} {vote_input.question}")
    else:
        earlier, matter = _example_turns(contract), _question_and_material(vote_input)
    reply = short_format(vote_input)
    outlook, cue = split_cue(coached(persona))
    request = joined(
        matter,
        outlook,
        _offer(ability),
        reply.description,
        language_demand(vote_input),
        _CHOICE_CUE if vote_input.options else cue,
    )
    return Prompt("opinion", [*earlier, Message("user", request)], reply.schema, reply.tokens)


def evidence_summary_prompt(contract: str, vote_input: VoteInput) -> Prompt:
    """Ask a small model what the evidence reports. With a persona, it would bend the facts."""
    request = joined(_question_and_material(vote_input), _SUMMARISE, language_demand(vote_input))
    messages = [*_example_turns(contract), Message("user", request)]
    # A model that runs on is stopped within its tokens, so that its reply is still JSON.
    text = TEXT | {"maxLength": 320 if vote_input.language is Language.EN else 120}
    return Prompt("evidence_summary", messages, object_schema(finding=text), SUMMARY_TOKENS)


def needs_evidence_summary(vote_input: VoteInput) -> bool:
    return vote_input.has_evidence_text and not vote_input.options


def _example_turns(contract: str) -> list[Message]:
    messages = [Message("system", joined(coached(contract), STANCE_FIRST, by="\n\n"))]
    for example, answer in EXAMPLES:
        messages += [Message("user", material(example)), Message("assistant", as_json(answer))]
    return messages


def _question_and_material(vote_input: VoteInput) -> str:
    """A small model notices the deciding fact more often if it knows the question as it reads."""
    purpose = f"Read the evidence to answer this: {defused(vote_input.question)}"
    return joined(purpose if vote_input.has_evidence_text else "", material(vote_input))


def for_stance_alone(prompt: Prompt) -> Prompt:
    """The same messages, and so the same stance, but nothing after it."""
    return replace(prompt, schema=object_schema(stance=prompt.schema["properties"]["stance"]))


def held_to(stance: Stance, prompt: Prompt) -> Prompt:
    """The reply can only explain the stance that was counted."""
    word = choice_schema("yes" if stance is Stance.APPROVE else "no")
    return replace(prompt, schema=object_schema(**prompt.schema["properties"] | {"stance": word}))


def _offer(ability: Ability | None) -> str:
    if ability is None:
        return ""
    return _ABILITY.format(calls=ability.max_calls, name=ability.name, manual=ability.manual)


def allowing(ability: Ability | None, prompt: Prompt) -> Prompt:
    """Let the reply ask for the ability instead of voting."""
    if ability is None:
        return prompt
    request = object_schema(
        action=choice_schema("tool"), tool=choice_schema(ability.name), args=ability.args_schema
    )
    # Strict structured output allows no choice at the root.
    schema = object_schema(reply={"anyOf": [prompt.schema, request]})
    reply_tokens = max(prompt.reply_tokens, ABILITY_TOKENS)
    return replace(prompt, schema=schema, reply_tokens=reply_tokens, offers_ability=True)


def _role_first(
    role: str, vote_input: VoteInput, reply: ReplyFormat, ability: Ability | None = None
) -> Prompt:
    instructions = joined(role, reply.description, _offer(ability), by="\n\n")
    request = joined(material(vote_input), language_demand(vote_input))
    messages = [Message("system", instructions), Message("user", request, vote_input.images)]
    return Prompt("opinion", messages, reply.schema, reply.tokens)
