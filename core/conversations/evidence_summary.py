"""Before the embedded model votes on evidence, it says briefly what that reports."""

import logging
from collections.abc import Iterable
from dataclasses import replace

from core.council.personas import CONTRACT, Personas
from core.council.unit_prompt import evidence_summary_prompt, needs_evidence_summary
from core.council.vote_input import VoteInput
from core.llm.model import Model, ModelError
from core.prompts.prompt import ModelKind
from core.prompts.reading import Unreadable, read_object

log = logging.getLogger(__name__)


async def with_evidence_summary(
    vote_input: VoteInput, personas: Personas, voters: Iterable[Model]
) -> VoteInput:
    """One call serves all units. If it fails, they vote on the evidence alone."""
    model = next((each for each in voters if each.kind is ModelKind.EMBEDDED), None)
    if model is None or not needs_evidence_summary(vote_input):
        return vote_input
    prompt = evidence_summary_prompt(personas[CONTRACT].text, vote_input)
    try:
        async with model.time_slot():
            answer = await model.complete(prompt)
        summary = str(read_object(answer).get("finding", "")).strip()
    except (ModelError, Unreadable) as failure:
        log.warning("The evidence got no summary: %s", failure.reason.code)
        return vote_input
    return replace(vote_input, evidence_summary=summary)
