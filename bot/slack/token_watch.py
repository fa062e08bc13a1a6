"""Noticing that the bot token was revoked, which leaves the socket open and silent."""

import asyncio
import logging
from contextlib import suppress

from bot.slack.api import TOKEN_FAULTS, Api, SlackError

log = logging.getLogger(__name__)

CHECK_SECONDS = 60


class TokenWatch:
    """Asks Slack every minute, and at once when any call is refused for its token."""

    def __init__(self, api: Api) -> None:
        self.refused = False
        self._api = api
        self._task = asyncio.create_task(self._watch())

    async def stop(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])

    async def _watch(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(CHECK_SECONDS):
                    await self._api.token_doubted.wait()
            await self._check()
            self._api.token_doubted.clear()

    async def _check(self) -> None:
        try:
            await self._api.identity(afresh=True)
        except SlackError as error:
            if error.code in TOKEN_FAULTS and not self.refused:
                self.refused = True
                log.error(
                    "Slack refused SLACK_BOT_TOKEN (%s). Install the app again, set its new "
                    "token, and restart",
                    error.code,
                )
        else:
            self.refused = False
