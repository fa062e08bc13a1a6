"""Which unit has which ability, on this machine."""

import asyncio
import logging
from typing import Self

from core.abilities.compose_text import ComposeText
from core.abilities.desire_map import DesireMap
from core.abilities.run_script import RunScript
from core.abilities.scripts.engines import BUILT_IN, Engine, bubblewrapped
from core.abilities.scripts.watchdog import run_watched
from core.abilities.settings import AbilitySettings
from core.abilities.tool import one_line
from core.council.ability import Ability
from core.council.units import Unit
from core.findings import Finding
from core.prompts.prompt import ModelKind

log = logging.getLogger(__name__)

PROBE_SECONDS = 30


class Toolbox:
    """Entering it starts no process, unless the operator opted in to bubblewrap."""

    def __init__(self, settings: AbilitySettings) -> None:
        self._settings = settings
        self._probes: list[Finding] = []
        self._abilities: dict[Unit, Ability] = {
            Unit.MELCHIOR: RunScript(settings, BUILT_IN),
            Unit.BALTHASAR: ComposeText(settings),
            Unit.CASPER: DesireMap(settings),
        }

    async def start(self) -> None:
        if self._settings.bubblewrap and self._settings.abilities is not False:
            await self._add_bubblewrap()

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *exception: object) -> None:
        """Each script's processes end with it, so there is nothing to close."""

    def for_unit(self, unit: Unit, model_kind: ModelKind) -> Ability | None:
        wanted = self._settings.abilities
        enabled = model_kind is ModelKind.HOSTED if wanted is None else wanted
        return self._abilities[unit] if enabled else None

    async def diagnose(self) -> list[Finding]:
        """Run one line in each engine."""
        if self._settings.abilities is False:
            return [Finding("Abilities", "off (MAGI_ABILITIES=false)")]
        return [*await asyncio.gather(*map(_probe, BUILT_IN)), *self._probes]

    async def _add_bubblewrap(self) -> None:
        engines = bubblewrapped()
        self._probes = await asyncio.gather(*map(_probe, engines))
        working = [engine for engine, probe in zip(engines, self._probes, strict=True) if probe.ok]
        self._abilities[Unit.MELCHIOR] = RunScript(self._settings, [*BUILT_IN, *working])
        for probe in self._probes:
            if not probe.ok:
                log.warning("%s: %s. %s", probe.subject, probe.detail, probe.fix)


async def _probe(engine: Engine) -> Finding:
    subject = f"Scripts in {engine.language}"
    run = await run_watched(engine, engine.probe, PROBE_SECONDS, max_chars=500)
    if not run.problem and run.output == "42":
        return Finding(subject, f"run in {engine.sandbox}")
    cause = one_line(run.output)[-200:] or run.problem
    return Finding(subject, f"{engine.sandbox} does not run them ({cause})", engine.fix)
