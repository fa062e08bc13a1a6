"""The models of one running program."""

import asyncio
import time
from collections.abc import Sequence
from typing import Self

from core.council.units import Unit
from core.findings import Finding, SetupError
from core.llm.client import ChatModel
from core.llm.embedded.progress import Progress, Step
from core.llm.embedded.source import source_of
from core.llm.link import Link
from core.llm.model import Model, ModelError
from core.llm.settings import Endpoint, ModelSettings
from core.llm.stub import StubModel
from core.locales import Language
from core.prompts.prompt import Message, ModelKind, Prompt
from core.prompts.reading import Unreadable, read_object
from core.prompts.writing import object_schema

_BEST_FIRST = (ModelKind.HOSTED, ModelKind.EMBEDDED, ModelKind.STUB)
_PROBE = Prompt(
    purpose="probe",
    messages=[Message("user", 'Reply with only this JSON object: {"ok": true}')],
    schema=object_schema(ok={"type": "boolean"}),
    reply_tokens=20,
)


class Models:
    """Gives each unit its model. Nothing is loaded before `start` or the first call."""

    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._progress = Progress()
        self._links: dict[object, Link] = {}
        self._slots = {
            ModelKind.HOSTED: asyncio.Semaphore(settings.max_calls),
            # In turns, so that each unit reuses what was read for the one before.
            ModelKind.EMBEDDED: asyncio.Semaphore(1),
        }
        self._units = {unit: self._model(settings.endpoint(unit)) for unit in Unit}
        self._shared = (
            self._model(settings.endpoint())
            if settings.model
            else min(self._units.values(), key=lambda model: _BEST_FIRST.index(model.kind))
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        for link in self._links.values():
            await link.close()

    def for_unit(self, unit: Unit) -> Model:
        return self._units[unit]

    @property
    def shared(self) -> Model:
        """The model of the clerk and of plan drafts: MAGI_MODEL, else the best of the units'."""
        return self._shared

    @property
    def step(self) -> Step | None:
        """What the embedded model is busy with before it can answer, if anything."""
        return self._progress.current

    async def start(self, openings: Sequence[Prompt] = ()) -> None:
        """Get every model ready, so that the first vote does not wait. Raises SetupError.

        The embedded model also reads the `openings`: prompts that start as later ones will.
        """
        for link in self._links.values():
            await link.open()
            await link.prime(openings)

    async def diagnose(self) -> list[Finding]:
        """Ask each hosted model one tiny question."""
        models = {f"{unit} model": model for unit, model in self._units.items()}
        addresses = {_address(self._settings.endpoint(unit)) for unit in Unit}
        if self._settings.model and _address(self._settings.endpoint()) not in addresses:
            models["Shared model"] = self._shared
        return await asyncio.gather(*(self._examine(*entry) for entry in models.items()))

    def _model(self, endpoint: Endpoint) -> Model:
        if endpoint.kind is ModelKind.STUB:
            return StubModel()
        link = self._links.setdefault(
            _address(endpoint), Link(endpoint, self._settings, self._progress)
        )
        return ChatModel(endpoint, self._settings, link, self._slots[endpoint.kind])

    async def _examine(self, subject: str, model: Model) -> Finding:
        if model.kind is ModelKind.STUB:
            return Finding(subject, "stub: an offline self-check that makes no judgement")
        if model.kind is ModelKind.EMBEDDED:
            return self._examine_embedded(subject, model)
        try:
            async with model.time_slot():
                started = time.monotonic()
                read_object(await model.complete(_PROBE))
        except (ModelError, Unreadable) as error:
            return Finding(subject, f"{model.name} did not answer", error.reason.say(Language.EN))
        return Finding(subject, f"{model.name} answered in {time.monotonic() - started:.1f} s")

    def _examine_embedded(self, subject: str, model: Model) -> Finding:
        """Check the setting alone, since loading may mean a download of gigabytes."""
        try:
            source_of(self._settings.local_model)
        except SetupError as error:
            return Finding(subject, f"{model.name} cannot be loaded", str(error))
        return Finding(subject, f"{model.name}, embedded, since MAGI_MODEL names no other")


def _address(endpoint: Endpoint) -> object:
    """The same for endpoints that reach the same model."""
    hosted = endpoint.kind is ModelKind.HOSTED
    return (endpoint.base_url, endpoint.api_key, endpoint.model) if hosted else endpoint.kind
