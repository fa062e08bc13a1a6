"""Asking the clerk to sum up a vote that has been counted."""

from core.council.advice import read_summing_up, summing_up_prompt
from core.council.decision import Decision
from core.council.summing_up import SummingUp
from core.llm.model import Model, ModelError
from core.prompts.prompt import ModelKind
from core.prompts.reading import Unreadable, read_object


async def sum_up(decision: Decision, model: Model) -> SummingUp:
    """Never raises: a result without a text means that one unit's words stand in.

    The embedded model is not asked, nor is anyone asked to defend a verdict that failures caused.
    """
    if model.kind is ModelKind.EMBEDDED or decision.verdict is None or decision.decided_by_failure:
        return SummingUp()
    try:
        async with model.time_slot():
            answer = await model.complete(summing_up_prompt(decision))
        return read_summing_up(read_object(answer), decision).but(tokens=answer.tokens)
    except ModelError as failure:
        return SummingUp(error=failure.reason)
    except Unreadable as failure:
        return SummingUp(error=failure.reason, tokens=answer.tokens)
