"""Signing in to the panel. A link works once, and becomes a session in one channel."""

import secrets
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import ClassVar

from pydantic import AwareDatetime

from core.ledger import working_notes
from core.ledger.working_notes import WorkingNote
from core.locales import Language, phrase
from core.records import Scope, now
from core.service.caller import Caller, Role
from core.service.context import UseCases
from core.service.errors import Forbidden, Unauthenticated
from core.service.programs.tokens import hash_of

LINK_MINUTES = 10
SESSION_HOURS = 12


class _Admission(WorkingNote):
    """Stored under the hash of its secret."""

    scope: Scope
    person: str
    role: str
    """The name of the role that the platform gave when the link was made."""
    expires_at: AwareDatetime


class SignInLink(_Admission):
    kind: ClassVar[str] = "sign-in-link"

    used: bool = False


class Session(_Admission):
    kind: ClassVar[str] = "session"


@dataclass(kw_only=True)
class SessionCaller(Caller):
    """A person at the panel."""

    granted: Role

    async def role(self) -> Role:
        return self.granted


class Sessions(UseCases):
    async def new_link(self, caller: Caller) -> str:
        """Return the link's secret. A token or a session gets none, so neither outlives itself."""
        if caller.credential:
            raise Forbidden(phrase("token.people_only"))
        await self.access.require_member(caller)
        secret = secrets.token_hex(24)
        link = SignInLink(
            scope=caller.scope,
            person=caller.person,
            role=(await caller.role()).name,
            expires_at=now() + timedelta(minutes=LINK_MINUTES),
        )
        async with self.context.write_once(caller) as tx:
            await working_notes.put(tx, hash_of(secret), link)
        return secret

    async def sign_in(self, link_secret: str) -> str:
        """Use the link up, and return the secret of its session."""
        key, secret = hash_of(link_secret), secrets.token_hex(24)
        async with self.ledger.write() as tx:
            await tx.lock(f"sign-in/{key}")
            if (link := await working_notes.get(tx, SignInLink, key)) is None:
                raise Unauthenticated(phrase("panel.link_unknown"))
            if link.used:
                raise Unauthenticated(phrase("panel.link_used"))
            if link.expires_at <= now():
                raise Unauthenticated(phrase("panel.link_old", minutes=LINK_MINUTES))
            await working_notes.put(tx, key, link.but(used=True))
            session = Session(
                scope=link.scope,
                person=link.person,
                role=link.role,
                expires_at=now() + timedelta(hours=SESSION_HOURS),
            )
            await working_notes.put(tx, hash_of(secret), session)
        return secret

    async def authenticate(self, secret: str, language: Language) -> SessionCaller:
        async with self.ledger.read() as tx:
            session = await working_notes.get(tx, Session, hash_of(secret))
        if session is None or session.expires_at <= now():
            raise Unauthenticated(phrase("panel.session_over"))
        caller = SessionCaller(
            scope=session.scope,
            person=session.person,
            language=language,
            credential=(Session.kind, hash_of(secret)),
            expires_at=session.expires_at,
            granted=Role[session.role],
        )
        self.access.require_served(caller)
        return caller

    async def sign_out(self, secret: str) -> None:
        async with self.ledger.write() as tx:
            await working_notes.remove(tx, Session, hash_of(secret))
            tx.after_commit.append(partial(self.context.watcher.wake, hash_of(secret)))
