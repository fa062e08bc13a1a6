"""MELCHIOR's ability: running a short script in a sandbox."""

import asyncio
from collections.abc import Sequence
from typing import Annotated

from pydantic import ConfigDict, Field

from core.abilities.scripts.engines import Engine
from core.abilities.scripts.watchdog import run_watched
from core.abilities.settings import AbilitySettings
from core.abilities.tool import AnyCase, Arguments, Tool, ToolFailed
from core.prompts.writing import choice_schema, object_schema

MAX_CODE_CHARS = 20_000

_ALIASES = {
    "py": "python",
    "python3": "python",
    "js": "javascript",
    "node": "javascript",
    "sh": "bash",
    "pwsh": "powershell",
    "c#": "csharp",
}


class Script(Arguments):
    model_config = ConfigDict(str_strip_whitespace=False)

    language: Annotated[str, AnyCase] = "python"
    code: str = Field(min_length=1, max_length=MAX_CODE_CHARS)


class RunScript(Tool[Script]):
    name = "run_script"
    arguments = Script

    def __init__(self, settings: AbilitySettings, engines: Sequence[Engine]) -> None:
        super().__init__(settings)
        self._engines = {engine.language: engine for engine in engines}
        self._seconds = settings.script_timeout
        self._slots = asyncio.Semaphore(settings.script_slots)
        self.args_schema = object_schema(
            language=choice_schema(*self._engines), code={"type": "string"}
        )
        self.manual = "\n".join(
            (
                "run_script checks an order of magnitude or simulates. Print the result. It has "
                f'{self._seconds:g} s, no network and no files. args: {{"language": name, "code": '
                "text}. Languages:",
                *(f"{engine.language}: {engine.gaps}" for engine in engines),
            )
        )

    async def perform(self, arguments: Script) -> str:
        engine = self._engines.get(_ALIASES.get(arguments.language, arguments.language))
        if engine is None:
            offered = ", ".join(self._engines)
            raise ToolFailed(f"That language is not available. Use one of: {offered}.")
        await self._take_slot()
        try:
            run = await run_watched(engine, arguments.code, self._seconds, self.max_output)
        finally:
            self._slots.release()
        if run.problem:
            raise ToolFailed(f"{run.output}\n[{run.problem}]".lstrip())
        return run.output or "[The script printed nothing.]"

    async def _take_slot(self) -> None:
        """The wait is bounded, so that other people's scripts cannot cost a unit its vote."""
        try:
            await asyncio.wait_for(self._slots.acquire(), self._seconds)
        except TimeoutError:
            raise ToolFailed("Not run: the sandbox is busy. Vote without it.") from None
