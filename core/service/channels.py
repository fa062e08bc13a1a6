"""What a channel has chosen for itself."""

from typing import Literal

from core.ledger import preferences
from core.ledger.preferences import Preferences
from core.service.caller import Caller
from core.service.context import UseCases


class Channels(UseCases):
    async def preferences(self, caller: Caller) -> Preferences:
        async with self.ledger.read() as tx:
            return await preferences.of(tx, caller.scope)

    async def switch(
        self, caller: Caller, name: Literal["terminal", "method_mode"], on: bool
    ) -> None:
        await self.access.require_member(caller)
        async with self.context.write_once(caller) as tx:
            await preferences.choose(tx, caller.scope, name, on)
