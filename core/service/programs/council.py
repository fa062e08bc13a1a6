"""The personas and the settings, for programs."""

from contextlib import suppress
from importlib.metadata import version

from core.council.personas import NAMES, Source
from core.council.units import Unit
from core.service.caller import Caller, Role
from core.service.context import UseCases
from core.service.errors import Duplicate
from core.service.personas import Personas
from core.service.programs.repeats import answer_once
from core.service.public.base import warnings_for
from core.service.public.council import (
    Config,
    PersonaList,
    PersonaRequest,
    PersonaSaved,
    PublicPersona,
)


class ProgramCouncil(UseCases):
    async def personas(self, caller: Caller) -> PersonaList:
        active = await Personas(self.context).active(caller)
        personas = tuple(PublicPersona.of(active.personas[name]) for name in NAMES)
        return PersonaList(personas=personas, persona_set=active.persona_set)

    async def save_persona(self, caller: Caller, request: PersonaRequest) -> PersonaSaved:
        """For the caller's channel alone."""

        async def save() -> PersonaSaved:
            personas = Personas(self.context)
            with suppress(Duplicate):
                await personas.edit(caller, request.name, Source.CHANNEL, request.text, None)
            saved = (await personas.active(caller)).personas[request.name]
            return PersonaSaved(persona=PublicPersona.of(saved), warnings=warnings_for(caller))

        return await answer_once(self.ledger, caller, request, PersonaSaved, save)

    async def config(self, caller: Caller) -> Config:
        role, settings = await self.access.require_member(caller), self.context.settings
        return Config(
            version=version("magi-council"),
            scope=caller.scope,
            admin=role is Role.ADMIN,
            models={unit: self.context.models.for_unit(unit).name for unit in Unit},
            weights=settings.weights,
            clerk=settings.clerk,
            critical_keywords=settings.critical_keywords,
            hourly_limit=self.context.quotas.hourly_limit(caller),
        )
