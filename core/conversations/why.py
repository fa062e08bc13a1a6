"""Asking a unit why it voted as it did."""

from core.council.decision import Decision
from core.council.examples import coached, split_cue
from core.council.opinion import Explanation
from core.council.personas import Personas
from core.council.units import Unit
from core.council.why import why_prompt
from core.llm.model import Model, ModelError
from core.locales import phrase
from core.prompts.prompt import Image
from core.prompts.reading import Unreadable, read_object


async def ask_why(
    decision: Decision,
    unit: Unit,
    question: str,
    personas: Personas,
    model: Model,
    images: tuple[Image, ...] = (),
) -> Explanation:
    """Never raises: if the unit did not vote or the model fails, the result has an error."""
    opinion = decision.opinion_of(unit)
    if opinion is None or opinion.failed:
        return Explanation(unit=unit, error=phrase("advice.did_not_vote"))
    role, _ = split_cue(coached(personas[unit.slug].text))
    try:
        async with model.time_slot():
            answer = await model.complete(why_prompt(role, decision, opinion, question, images))
        reply = read_object(answer)
    except ModelError as failure:
        return Explanation(unit=unit, error=failure.reason)
    except Unreadable as failure:
        return Explanation(unit=unit, error=failure.reason, tokens=answer.tokens)
    text = reply.get("answer")
    if not isinstance(text, str) or not text.strip():
        return Explanation(unit=unit, error=phrase("model.blank"), tokens=answer.tokens)
    new_facts = str(reply.get("new_facts")).lower() == "true"
    return Explanation(unit=unit, answer=text.strip(), new_facts=new_facts, tokens=answer.tokens)
