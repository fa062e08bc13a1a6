"""Asking the clerk about a message."""

from core.council.clerk import clerk_prompt, read_result, trusted_part
from core.council.vote_input import ClerkResult, VoteInput
from core.llm.model import Model, ModelError
from core.prompts.prompt import ModelKind
from core.prompts.reading import Unreadable, read_object


async def consult_clerk(vote_input: VoteInput, model: Model) -> ClerkResult:
    """Get the clerk's result. If the model fails, it has an error and changes nothing."""
    try:
        async with model.time_slot():
            answer = await model.complete(clerk_prompt(vote_input, model.kind))
        clerk_result = read_result(read_object(answer)).but(tokens=answer.tokens)
    except ModelError as failure:
        return ClerkResult(error=failure.reason)
    except Unreadable as failure:
        return ClerkResult(error=failure.reason, tokens=answer.tokens)
    return (
        trusted_part(clerk_result, vote_input) if model.kind is ModelKind.EMBEDDED else clerk_result
    )
