"""All traffic to Slack, over one session, with its failures sorted into kinds."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError, SlackRequestError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse
from yarl import URL

from bot.slack.settings import SlackSettings
from core.findings import Loggable
from core.locales import Refusal, phrase

Json = dict[str, Any]
Request = Callable[[AsyncWebClient], Awaitable[AsyncSlackResponse]]

DOWNLOAD_LIMIT_MB = 10
_RATE_LIMIT_RETRIES = 5
_FILE_DOMAINS = (".slack.com", ".slack-gov.com")
_SERVER_FAULTS = {"internal_error", "fatal_error", "service_unavailable", "request_timeout"}
TOKEN_FAULTS = {"invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"}
_NETWORK_FAULTS = (aiohttp.ClientError, TimeoutError)


class SlackError(Loggable):
    """A call failed. It names Slack's error code, and nothing that was sent."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code


class OutcomeUnknown(SlackError):
    """Slack may or may not have carried the call out."""


class RateLimited(SlackError):
    def __init__(self, seconds: float) -> None:
        super().__init__("ratelimited")
        self.seconds = seconds


@dataclass(frozen=True)
class Identity:
    """Who the bot token says we are. A payload may speak for a Slack Connect partner instead."""

    team: str
    workspace: str
    organisation: str | None
    bot_user: str
    bot: str
    url: str
    """The workspace's own address, which on GovSlack is not under slack.com."""
    scopes: frozenset[str] | None


def library_logger() -> logging.Logger:
    """Below this level, Slack's libraries log whole payloads."""
    logger = logging.getLogger("bot.slack.library")
    logger.setLevel(logging.ERROR)
    return logger


class Api:
    def __init__(self, settings: SlackSettings) -> None:
        self._token = settings.bot_token.get_secret_value().strip() if settings.bot_token else ""
        self._base = URL(settings.slack_api_url)
        self._identity: Identity | None = None

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=30))

    @cached_property
    def client(self) -> AsyncWebClient:
        return AsyncWebClient(
            self._token,
            base_url=str(self._base),
            session=self._session,
            logger=library_logger(),
            retry_handlers=[],  # the default one would send a post twice
        )

    async def close(self) -> None:
        await self._session.close()

    async def identity(self, *, afresh: bool = False) -> Identity:
        if afresh or not self._identity:
            auth = await self.call_repeatable(lambda slack: slack.auth_test())
            granted = auth.headers.get("x-oauth-scopes")
            self._identity = Identity(
                team=auth.get("team", ""),
                workspace=auth["team_id"],
                organisation=auth.get("enterprise_id"),
                bot_user=auth["user_id"],
                bot=auth["bot_id"],
                url=auth["url"],
                scopes=frozenset(granted.replace(",", " ").split()) if granted else None,
            )
        return self._identity

    async def attempt(self, request: Request) -> AsyncSlackResponse:
        """Make the call once."""
        try:
            return await request(self.client)
        except SlackApiError as error:
            raise _sorted(error.response) from None
        except (*_NETWORK_FAULTS, SlackRequestError) as error:
            raise OutcomeUnknown(type(error).__name__) from None

    async def call(self, request: Request) -> AsyncSlackResponse:
        """Make the call, waiting out rate limits."""
        for _ in range(_RATE_LIMIT_RETRIES):
            try:
                return await self.attempt(request)
            except RateLimited as limit:
                await asyncio.sleep(limit.seconds)
        return await self.attempt(request)

    async def call_repeatable(self, request: Request) -> AsyncSlackResponse:
        """Make a call that does no harm if it is carried out twice."""
        try:
            return await self.call(request)
        except OutcomeUnknown:
            return await self.call(request)

    async def as_member(
        self, channel: str, call: Callable[[], Awaitable[AsyncSlackResponse]]
    ) -> AsyncSlackResponse:
        """Make a call that needs the bot in the channel, joining it if Slack asks for that."""
        try:
            return await call()
        except SlackError as error:
            if error.code != "not_in_channel":
                raise
        await self.call_repeatable(lambda slack: slack.conversations_join(channel=channel))
        return await call()

    async def respond(self, url: str, message: Json) -> bool:
        """Say whether a response URL took the message. It works five times in 30 minutes."""
        if not url:
            return False
        try:
            async with self._session.post(url, json=message, proxy=self.client.proxy) as response:
                return response.status == 200
        except _NETWORK_FAULTS:
            return False

    async def download(self, file: Json) -> bytes:
        """Fetch a shared file. The token goes to Slack's own hosts and nowhere else."""
        url, name = URL(file.get("url_private", "")), file.get("name") or file.get("id", "")
        if file.get("file_access", "visible") != "visible":
            raise Refusal(phrase("slack.file_unreadable", name=name))
        if not self._is_slack(url):
            raise Refusal(phrase("slack.file_elsewhere", name=name))
        if file.get("size", 0) > DOWNLOAD_LIMIT_MB * 2**20:
            raise Refusal(phrase("slack.file_too_large", name=name, limit=DOWNLOAD_LIMIT_MB))
        try:
            async with self._session.get(
                url,
                headers={"Authorization": f"Bearer {self._token}"},
                allow_redirects=False,  # without `files:read`, Slack redirects to its login page
                proxy=self.client.proxy,
            ) as response:
                if response.status == 200:
                    return await response.read()
        except _NETWORK_FAULTS:
            pass
        raise Refusal(phrase("slack.file_unreadable", name=name))

    def _is_slack(self, url: URL) -> bool:
        if not url.host:
            return False
        hosted = url.scheme == "https" and url.host.endswith(_FILE_DOMAINS)
        return hosted or url.origin() == self._base.origin()


def _sorted(response: AsyncSlackResponse | aiohttp.ClientResponse) -> SlackError:
    if not isinstance(response, AsyncSlackResponse):
        return OutcomeUnknown("unreadable reply")
    if response.status_code == 429:
        return RateLimited(float(response.headers.get("Retry-After", 1)))
    code = response.data.get("error") if isinstance(response.data, dict) else None
    if not code or code in _SERVER_FAULTS or response.status_code >= 500:
        return OutcomeUnknown(code or f"HTTP {response.status_code}")
    return SlackError(code)
