"""What the embedded model can read before anybody has asked anything."""

from core.council.clerk import clerk_prompt
from core.council.personas import CONTRACT, Personas
from core.council.unit_prompt import prompt_with_examples
from core.council.vote_input import VoteInput
from core.llm.pool import Models
from core.prompts.prompt import ModelKind, Prompt


def openings(personas: Personas, models: Models, with_clerk: bool) -> list[Prompt]:
    blank = VoteInput("")
    prompts = [prompt_with_examples("", personas[CONTRACT].text, blank)]
    if with_clerk and models.shared.kind is ModelKind.EMBEDDED:
        prompts.append(clerk_prompt(blank, ModelKind.EMBEDDED))
    return prompts
