"""Who may do what."""

from dataclasses import dataclass

from core.locales import phrase
from core.records import TERMINAL
from core.service.caller import Caller, Role
from core.service.errors import Forbidden
from core.service.settings import AccessSettings


@dataclass(frozen=True)
class Access:
    settings: AccessSettings

    def require_served(self, caller: Caller, *, any_channel: bool = False) -> None:
        if caller.scope == TERMINAL:
            return
        workspaces, channels = self.settings.allowed_workspaces, self.settings.allowed_channels
        if workspaces and caller.scope.workspace not in workspaces:
            raise Forbidden(phrase("bot.not_allowed_here"))
        if channels and caller.scope.channel not in channels and not any_channel:
            raise Forbidden(phrase("bot.not_allowed_here"))

    async def role(self, caller: Caller) -> Role:
        if caller.person in self.settings.admins and not caller.is_token:
            return Role.ADMIN
        role = await caller.role()
        return Role.MEMBER if role is Role.OUTSIDER and self.settings.allow_guests else role

    async def require_member(self, caller: Caller) -> Role:
        if (role := await self.role(caller)) is Role.OUTSIDER:
            raise Forbidden(phrase("bot.members_only"))
        return role

    async def require_member_or(self, owner: str, caller: Caller) -> None:
        """An outsider may work only with what is their own."""
        if caller.person != owner:
            await self.require_member(caller)

    async def require_admin(self, caller: Caller) -> None:
        if await self.role(caller) is not Role.ADMIN:
            raise Forbidden(phrase("bot.admins_only"))
