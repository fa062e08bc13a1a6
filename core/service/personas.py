"""Reading and changing the personas. Each change is a new version."""

from contextlib import suppress
from typing import ClassVar

from core.council.active_personas import ActivePersonas, Change, Edits, PersonaVersion
from core.council.opinion import Opinion
from core.council.personas import (
    BRIEF,
    BRIEF_LIMIT,
    EDITABLE,
    PERSONA_LIMIT,
    Persona,
    PersonaSet,
    Source,
    built_in,
)
from core.ledger import persona_versions, preferences, working_notes
from core.ledger.database import Transaction
from core.ledger.preferences import WHOLE_WORKSPACE
from core.ledger.working_notes import WorkingNote
from core.locales import Refusal, phrase
from core.records import Scope
from core.service.caller import Caller, Role
from core.service.context import Context, UseCases
from core.service.errors import Conflict, Duplicate, NotFound
from core.service.events import PersonaChanged
from core.service.persona_files import load_personas

_MOST_REMEMBERED = 10_000


class _Offer(WorkingNote):
    """A workspace has been offered the workplace personas."""

    kind: ClassVar[str] = "persona-offer"


class PersonaConflict(Conflict):
    """Someone else has changed the persona since the caller saw it."""

    def __init__(self, edits: Edits) -> None:
        super().__init__(phrase("persona.try_again"))
        self.edits = edits


async def active_personas(context: Context, tx: Transaction, scope: Scope) -> ActivePersonas:
    """The texts in force: the channel's, else the workspace's, else a file, else built in."""
    chosen = (await preferences.of(tx, scope)).persona_set
    versions = await persona_versions.in_force(tx, scope)
    edited = {
        name: Persona(name, each.text, each.source)
        for name, each in versions.items()
        if name != BRIEF
    }
    files = load_personas(context.settings.personas_dir, chosen)
    return ActivePersonas({**files, **edited}, versions, chosen)


async def persona_that_voted(
    context: Context, tx: Transaction, scope: Scope, opinion: Opinion
) -> Persona:
    """Today's stands in for a text that was not kept, such as a file that has been edited."""
    name = opinion.unit.slug
    current = (await active_personas(context, tx, scope)).personas[name]
    versions = await persona_versions.newest_first(tx, scope, name)
    texts = (
        current,
        load_personas(context.settings.personas_dir)[name],
        *(built_in(name, each) for each in PersonaSet),
        *(Persona(name, each.text, each.source) for each in versions),
    )
    return next((each for each in texts if each.fingerprint == opinion.persona), current)


class Personas(UseCases):
    """`seen` is the count of a persona's edits that the caller knows of."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._offered: dict[Scope, bool] = {}
        """By workspace. The ledger is asked once, since writing the offer has the last word."""
        self._seen: set[str] = set()
        """Who has come before their workspace had the offer, so that no role is asked twice."""

    async def active(self, caller: Caller) -> ActivePersonas:
        await self.access.require_member(caller)
        async with self.ledger.read() as tx:
            return await active_personas(self.context, tx, caller.scope)

    async def with_edits(self, caller: Caller, name: str) -> tuple[ActivePersonas, Edits]:
        async with self.ledger.read() as tx:
            # Read first, so that a change in between is a conflict and is not overwritten.
            edits = await persona_versions.edits(tx, caller.scope, known(name))
        return await self.active(caller), edits

    async def versions(self, caller: Caller, name: str) -> list[PersonaVersion]:
        await self.access.require_member(caller)
        async with self.ledger.read() as tx:
            return await persona_versions.newest_first(tx, caller.scope, known(name))

    async def version(self, caller: Caller, name: str, source: str, number: int) -> PersonaVersion:
        for version in await self.versions(caller, name):
            if (version.source, version.number) == (source, number):
                return version
        raise NotFound(phrase("persona.no_version", number=number))

    async def edit(
        self, caller: Caller, name: str, reach: str, text: str, seen: int | None
    ) -> bool:
        """Return whether anything changed, as the other changes do."""
        if name == BRIEF and not text.strip():
            return await self.reset(caller, name, reach, seen)
        text = caller.required(text, BRIEF_LIMIT if name == BRIEF else PERSONA_LIMIT)
        return await self._change(caller, Change.EDITED, name, reach, text, seen)

    async def reset(self, caller: Caller, name: str, reach: str, seen: int | None) -> bool:
        return await self._change(caller, Change.RESET, name, reach, "", seen)

    async def restore(
        self, caller: Caller, name: str, reach: str, number: int, seen: int | None
    ) -> bool:
        await self.access.require_admin(caller)
        text = (await self.version(caller, name, reach, number)).text
        change = Change.RESTORED if text else Change.RESET
        return await self._change(caller, change, name, reach, text, seen)

    async def choose_set(self, caller: Caller, chosen: str, reach: str) -> bool:
        await self.access.require_admin(caller)
        if chosen not in tuple(PersonaSet):
            raise Refusal(phrase("bot.unknown_action"))
        here, scope = caller.scope, _scope(caller, _source(reach))
        async with self.context.write_once(caller) as tx:
            before = {(await preferences.of(tx, each)).persona_set for each in (scope, here)}
            await preferences.forget(tx, here, "persona_set")
            await preferences.choose(tx, scope, "persona_set", chosen)
            if changed := before != {chosen}:
                event = PersonaChanged(Change.CHOSE_SET, chosen, Source(reach), caller)
                await self.events.emit(tx, event)
        return changed

    async def claim_offer(self, caller: Caller) -> bool:
        """Whether to offer the workplace set now: once, to a workspace's first admin."""
        workspace = _scope(caller, Source.WORKSPACE)
        if workspace not in self._offered:
            async with self.ledger.read() as tx:
                made = await working_notes.get(tx, _Offer, _key_of(workspace))
            self._offered[workspace] = made is not None
        person = f"{_key_of(workspace)}/{caller.person}"
        if self._offered[workspace] or person in self._seen:
            return False
        if len(self._seen) > _MOST_REMEMBERED:
            self._seen.clear()
        self._seen.add(person)
        if await self.access.role(caller) is not Role.ADMIN:
            return False
        self._offered[workspace] = True
        with suppress(Duplicate):
            async with self.ledger.write() as tx:
                await working_notes.add(tx, _key_of(workspace), _Offer())
                return (
                    "persona_set" not in (await preferences.of(tx, caller.scope)).model_fields_set
                )
        return False

    async def _change(
        self, caller: Caller, change: Change, name: str, reach: str, text: str, seen: int | None
    ) -> bool:
        await self.access.require_admin(caller)
        # A text for the whole workspace is meant for this channel too, whose own would hide it.
        wanted = ({Source.CHANNEL: ""} if text else {}) | {_source(reach): text}
        async with self.context.write_once(caller) as tx:
            await tx.lock(f"persona/{caller.scope.workspace}/{name}")
            edits = await persona_versions.edits(tx, caller.scope, known(name))
            texts = {source: new for source, new in wanted.items() if new != edits.text_of(source)}
            if not texts:
                return False
            if seen not in (None, edits.count):
                raise PersonaConflict(edits)
            for source, new in texts.items():
                place, number = _scope(caller, source).model_dump(), edits.next_number(source)
                await persona_versions.add(
                    tx,
                    PersonaVersion(
                        **place, name=name, number=number, text=new, author=caller.person
                    ).but(via=caller.via),
                )
            await self.events.emit(tx, PersonaChanged(change, name, Source(reach), caller))
        return True


def known(name: str) -> str:
    if name not in EDITABLE:
        raise NotFound(phrase("bot.unknown_action"))
    return name


def _source(reach: str) -> Source:
    if reach not in (Source.CHANNEL, Source.WORKSPACE):
        raise Refusal(phrase("bot.unknown_action"))
    return Source(reach)


def _scope(caller: Caller, reach: Source) -> Scope:
    return caller.scope.but(channel=WHOLE_WORKSPACE) if reach is Source.WORKSPACE else caller.scope


def _key_of(workspace: Scope) -> str:
    return f"{workspace.platform}/{workspace.workspace}"
