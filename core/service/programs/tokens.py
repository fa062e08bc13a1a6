"""Making, checking and revoking tokens. Each lets a program act in one channel."""

import hashlib
import logging
import re
import secrets
from dataclasses import dataclass
from functools import partial

from core.ledger import tokens, working_notes
from core.ledger.tokens import Token
from core.locales import Language, Refusal, phrase
from core.records import PERSONAL
from core.service.caller import Caller, Operator, Role
from core.service.context import UseCases
from core.service.errors import Conflict, Forbidden, NotFound, Unauthenticated
from core.service.public.tokens import MOST_TOKENS, NAME_LIMIT, ListedToken

log = logging.getLogger(__name__)

_NAME = re.compile(rf"\w[\w.-]{{0,{NAME_LIMIT - 1}}}")


@dataclass(kw_only=True)
class TokenCaller(Caller):
    """A program. What it sends counts as written by the token's owner."""

    admin: bool

    async def role(self) -> Role:
        return Role.ADMIN if self.admin else Role.MEMBER


class Tokens(UseCases):
    async def create(self, caller: Caller, name: str, owner: str, *, admin: bool = False) -> str:
        """Return the secret, which nobody can see again."""
        await self._require_manager(caller)
        if not _NAME.fullmatch(name) or caller.mask(name) != name:
            raise Refusal(phrase("token.bad_name", limit=NAME_LIMIT))
        secret = f"magi_{secrets.token_hex(24)}"
        token = Token(
            digest=hash_of(secret), name=name, scope=caller.scope, owner=owner, admin=admin
        )
        async with self.context.write_once(caller) as tx:
            await tx.lock("tokens")
            taken = [t.name for t in await tokens.oldest_first(tx) if t.scope == caller.scope]
            if name in taken:
                raise Conflict(phrase("token.name_taken", name=name))
            if len(taken) >= MOST_TOKENS:
                raise Conflict(phrase("token.too_many", limit=MOST_TOKENS))
            await working_notes.put(tx, token.digest, token)
        log.info("%s made a token for %s", caller.person or "The operator", caller.scope)
        return secret

    async def of_channel(self, caller: Caller) -> list[ListedToken]:
        await self._require_manager(caller)
        return [each for each in await self._listed() if each.scope == caller.scope]

    async def of_all_channels(self, _: Operator) -> list[ListedToken]:
        return await self._listed()

    async def revoke(self, caller: Caller, name: str) -> None:
        await self._require_manager(caller)
        async with self.context.write_once(caller) as tx:
            named = {(each.scope, each.name): each for each in await tokens.oldest_first(tx)}
            if (token := named.get((caller.scope, name))) is None:
                raise NotFound(phrase("token.not_found"))
            await working_notes.remove(tx, Token, token.digest)
            tx.after_commit.append(partial(self.context.watcher.wake, token.digest))
        log.info("%s revoked a token of %s", caller.person or "The operator", caller.scope)

    async def authenticate(self, secret: str, language: Language) -> TokenCaller:
        async with self.ledger.read() as tx:
            token = await working_notes.get(tx, Token, hash_of(secret))
        if token is None:
            raise Unauthenticated(phrase("token.refused"))
        caller = TokenCaller(
            scope=token.scope,
            person=token.owner,
            language=language,
            via=token.name,
            credential=(Token.kind, token.digest),
            admin=token.admin,
        )
        self.access.require_served(caller)
        return caller

    async def _listed(self) -> list[ListedToken]:
        async with self.ledger.read() as tx:
            return [ListedToken(**dict(each)) for each in await tokens.oldest_first(tx)]

    async def _require_manager(self, caller: Caller) -> None:
        if caller.is_token:
            raise Forbidden(phrase("token.people_only"))
        if caller.scope.workspace.startswith(PERSONAL) and not isinstance(caller, Operator):
            # Anyone is the admin there, and each token would add to their quota.
            raise Forbidden(phrase("token.not_in_private"))
        await self.access.require_admin(caller)


def hash_of(secret: str) -> str:
    """The secret is long and random, so a quick hash is enough."""
    return hashlib.sha256(secret.encode()).hexdigest()
