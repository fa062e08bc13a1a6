"""The tools and the prompt. Their docstrings are what the agent reads."""

import asyncio
from collections.abc import Callable
from importlib.metadata import version
from inspect import cleandoc
from pathlib import Path
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations
from pydantic import AfterValidator, Field, WithJsonSchema

from bot.client.interface import Client, Json
from bot.mcp.answers import (
    HistoryAnswer,
    PersonaAnswer,
    PlanAnswer,
    VoteAnswer,
    plan_answer,
    vote_answer,
)
from bot.mcp.guidance import INSTRUCTIONS, METHOD, PLAN_SCHEMA
from bot.mcp.strict_server import StrictServer
from core.council.personas import PersonaSet
from core.locales import Language
from core.method.writing import template
from core.service.persona_files import export_personas
from core.service.public.base import Text

LONGEST_WAIT = 45
"""Seconds. Several clients give a call up after a minute."""


Key = Annotated[Text, Field(min_length=1, description="The `key` of an earlier answer.")]
Wait = Annotated[
    float,
    Field(ge=0, description=f"Seconds to wait. One call waits {LONGEST_WAIT} at most."),
    AfterValidator(lambda seconds: min(seconds, LONGEST_WAIT)),
]
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_ADDS = ToolAnnotations(destructive_hint=False, open_world_hint=False)


def build_server(client: Callable[[], Client], personas_folder: Path | None = None) -> MCPServer:
    """`personas_folder` is given where MAGI runs alone: on the agent's machine, with no channel."""
    server = StrictServer(
        "magi",
        instructions=INSTRUCTIONS,
        version=version("magi-council"),
        log_level=None,
        subscriptions=False,
    )
    has_channel = personas_folder is None

    async def magi_vote(
        question: Annotated[str, Field(description="Yes or no must answer it, or an option.")],
        context: Annotated[str, Field(description="The facts. The units know no others.")] = "",
        criticality: Annotated[
            Literal["normal", "critical"] | None,
            Field(description="Critical needs all three units. Left out, MAGI judges it."),
        ] = None,
        label: Annotated[str, Field(description="A short tag for the record.")] = "",
        options: Annotated[tuple[str, ...], Field(description="2 to 6 to choose among.")] = (),
        force: Annotated[bool, Field(description="Vote even if the clerk objects.")] = False,
        wait: Wait = LONGEST_WAIT,
    ) -> VoteAnswer:
        """Put a decision to three independent units, and get their opinions and the verdict.

        If the vote is still running when the wait ends, call magi_wait. Do not ask again.
        """
        asked = {"question": question, "context": context, "criticality": criticality}
        accepted = await client().vote(asked | {"label": label, "options": options, "force": force})
        return vote_answer(await client().result(accepted["id"], wait), accepted["warnings"])

    async def magi_wait(key: Key, wait: Wait = LONGEST_WAIT) -> VoteAnswer:
        """Wait for a vote to end. Call it again for as long as `next` says so."""
        return vote_answer(await client().result(key, wait), [])

    async def magi_history(
        limit: Annotated[int, Field(ge=1, le=100)] = 20,
        key: Annotated[Text, Field(description="A key or a number, to read one in full.")] = "",
        search: Annotated[Text, Field(description="Only those with all of these words.")] = "",
    ) -> HistoryAnswer:
        """List past decisions, newest first, or read one with its opinions."""
        if key:
            return HistoryAnswer.model_validate({"decision": await client().result(key)})
        return HistoryAnswer.model_validate(await client().history(limit, search))

    async def magi_personas(
        action: Literal["show", "export"] = "show",
        force: Annotated[bool, Field(description="Let an export overwrite files.")] = False,
    ) -> PersonaAnswer:
        """Show the units' texts with their sources and hashes, or write them out to be edited."""
        note = ""
        if action == "export" and personas_folder:
            await asyncio.to_thread(export_personas, personas_folder, PersonaSet.CLASSIC, force)
            note = f"Wrote {personas_folder}. Votes read that folder if MAGI_PERSONAS_DIR names it."
        elif action == "export":
            note = "The texts are the server's, so no file was written. Save each as NAME.md."
        return PersonaAnswer.model_validate(await client().personas() | {"note": note})

    async def plan_submit(
        # The schema guides the agent. The service does the checking, and names every problem.
        plan: Annotated[Json | None, WithJsonSchema(PLAN_SCHEMA)] = None,
        text: Annotated[str, Field(description="In place of `plan`: the plan as Markdown.")] = "",
        key: Annotated[str, Field(description="The key of the plan that this revises.")] = "",
        wait: Wait = 0,
    ) -> PlanAnswer:
        """Send a plan to be checked by code, reviewed by the council and signed off by people.

        A refused plan comes back with every problem: mend them and send it again. Send a revision
        with its plan's key. Sending the same plan twice does no harm.
        """
        sent = await client().submit_plan({"plan": plan, "text": text or None, "key": key or None})
        if not has_channel:
            reviewed = await client().review_of(sent, wait or LONGEST_WAIT)
            return plan_answer(reviewed, has_channel=False)
        return plan_answer(await client().answer_to(sent, wait), has_channel=True)

    async def plan_wait(key: Key, wait: Wait = LONGEST_WAIT) -> PlanAnswer:
        """Wait for people to sign a plan off or object. Call it again while `next` says so."""
        if not has_channel:
            reviewed = await client().review_of(await client().plan_status(key), wait)
            return plan_answer(reviewed, has_channel=False)
        return plan_answer(await client().plan_status(key, wait), has_channel=True)

    tools: list[tuple[Callable[..., Any], ToolAnnotations | None]] = [
        (magi_vote, _ADDS),
        (magi_wait, _READS),
        (magi_history, _READS),
        (magi_personas, _READS if has_channel else None),
        (plan_submit, _ADDS),
        (plan_wait, _READS),
    ]
    for tool, hints in tools:
        server.add_tool(tool, description=cleandoc(tool.__doc__ or ""), annotations=hints)

    @server.prompt()
    def method(task: str = "") -> str:
        """Plan a task by the method, and have the plan signed off before the work starts."""
        return METHOD + template(Language.EN) + (f"\nThe task:\n\n{task}" if task else "")

    return server
