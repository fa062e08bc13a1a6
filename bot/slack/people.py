"""Who people are. Cards show a name as text, because a real mention would notify its owner."""

import asyncio
import time
from collections.abc import Collection
from contextlib import suppress

from bot.slack.api import Api, Identity, Json, SlackError
from bot.slack.recent import Recent
from core.service.caller import Role

_NAME_LIFE = 3600
_NAME_WAIT = 1
_OUTSIDER_MARKS = ("is_restricted", "is_ultra_restricted", "is_stranger", "deleted")
_ADMIN_MARKS = ("is_admin", "is_owner", "is_primary_owner")


class People:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._names: Recent[tuple[str, float]] = Recent()

    def met(self, person: str, handle: str) -> None:
        """Keep the handle that came with an event, in case Slack is too busy to give a name."""
        if handle and person not in self._names:
            self._names[person] = (handle, 0)

    async def names(self, people: Collection[str]) -> dict[str, str]:
        """Never fails or waits long: a name is not worth holding a card back for."""
        now = time.monotonic()
        if stale := [person for person in people if self._known(person)[1] <= now]:
            with suppress(TimeoutError):
                async with asyncio.timeout(_NAME_WAIT):
                    await asyncio.gather(*map(self._look_up, stale))
        return {person: self._known(person)[0] for person in people}

    def name_if_known(self, person: str) -> str:
        return self._names.get(person, ("", 0))[0]

    async def role(self, person: str, workspace: str) -> Role:
        try:
            answer = await self._api.call_repeatable(lambda slack: slack.users_info(user=person))
        except SlackError as error:
            if error.code in ("user_not_found", "user_not_visible"):
                return Role.OUTSIDER
            raise
        self._remember(person, answer["user"])
        return _role(answer["user"], workspace, await self._api.identity())

    def _known(self, person: str) -> tuple[str, float]:
        return self._names.get(person, (person, 0))

    async def _look_up(self, person: str) -> None:
        with suppress(SlackError):
            answer = await self._api.attempt(lambda slack: slack.users_info(user=person))
            self._remember(person, answer["user"])

    def _remember(self, person: str, user: Json) -> None:
        profile = user.get("profile", {})
        name = profile.get("display_name") or profile.get("real_name") or user.get("name", person)
        self._names[person] = (name, time.monotonic() + _NAME_LIFE)


def _role(user: Json, workspace: str, us: Identity) -> Role:
    """Another workspace of our Enterprise organisation is ours. Slack Connect is not."""
    team, in_organisation = user.get("team_id", us.workspace), user.get("enterprise_user") or {}
    if not us.organisation or in_organisation.get("enterprise_id") != us.organisation:
        in_organisation = {}
    if any(map(user.get, _OUTSIDER_MARKS)) or not (team == us.workspace or in_organisation):
        return Role.OUTSIDER
    admin_here = team in (workspace, us.organisation) and any(map(user.get, _ADMIN_MARKS))
    return Role.ADMIN if admin_here or any(map(in_organisation.get, _ADMIN_MARKS)) else Role.MEMBER
