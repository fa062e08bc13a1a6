"""All traffic to Slack, over one session, with its failures sorted into kinds."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse
from yarl import URL

from bot.slack.settings import SlackSettings
from core.findings import Loggable
from core.locales import Refusal, phrase
from core.proxy_connector import ProxyConnector

Json = dict[str, Any]
Request = Callable[[AsyncWebClient], Awaitable[AsyncSlackResponse]]

DOWNLOAD_LIMIT_MB = 10
_RATE_LIMIT_RETRIES = 5
_FILE_DOMAINS = (".slack.com", ".slack-gov.com")
_HEARTBEAT_SECONDS = 15
_SERVER_FAULTS = {"internal_error", "fatal_error", "service_unavailable", "request_timeout"}
_SERVER_FAULTS |= {"org_login_required", "team_added_to_org"}  # while a workspace is being moved
TOKEN_FAULTS = {"invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"}
_NETWORK_FAULTS = (aiohttp.ClientError, TimeoutError)


class SlackError(Loggable):
    """A call failed. It names Slack's error code, and nothing that was sent."""

    def __init__(self, code: str, details: Sequence[str] = ()) -> None:
        super().__init__(code)
        self.code = code
        self.details = details
        """Where a payload is wrong, and how. These may quote it, so they are never logged."""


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
        self.token_doubted = asyncio.Event()

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        timeout = aiohttp.ClientTimeout(total=30)
        return aiohttp.ClientSession(connector=ProxyConnector(), timeout=timeout)

    @cached_property
    def client(self) -> AsyncWebClient:
        client = AsyncWebClient(
            self._token,
            base_url=str(self._base),
            session=self._session,
            logger=library_logger(),
            retry_handlers=[],  # the default one would send a post twice
        )
        client.proxy = None  # it has read the environment, but the session's connector decides
        return client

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

    async def socket_url(self, app_token: str) -> str:
        """An address that is good for one connection."""
        opened = await self.call_repeatable(
            lambda slack: slack.apps_connections_open(app_token=app_token)
        )
        return str(opened["url"])

    async def websocket(self, url: str) -> aiohttp.ClientWebSocketResponse:
        try:
            return await self._session.ws_connect(url, heartbeat=_HEARTBEAT_SECONDS)
        except _NETWORK_FAULTS as error:
            raise OutcomeUnknown(type(error).__name__) from None

    async def attempt(self, request: Request) -> AsyncSlackResponse:
        """Make the call once."""
        try:
            return await request(self.client)
        except SlackApiError as error:
            failure = _sorted(error.response)
            if failure.code in TOKEN_FAULTS:
                self.token_doubted.set()
            raise failure from None
        except _NETWORK_FAULTS as error:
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
            async with self._session.post(url, json=message) as response:
                return response.status == 200
        except _NETWORK_FAULTS:
            return False

    async def upload(self, name: str, content: bytes) -> str:
        """Store a file without sharing it, as part of a Request, and return its id.

        The library's own way gives the id only at the end, so a lost answer would hide it.
        """
        content = content or b"\n"  # Slack refuses an empty file
        ticket = await self.client.files_getUploadURLExternal(filename=name, length=len(content))
        async with self._session.post(ticket["upload_url"], data=content) as response:
            if response.status >= 500:
                raise OutcomeUnknown(f"HTTP {response.status}")
            if response.status != 200:
                raise SlackError("upload_refused")
        return str(ticket["file_id"])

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
            ) as response:
                if response.status == 200 and not _is_login_page(response, file):
                    return await response.read()
        except _NETWORK_FAULTS:
            pass
        raise Refusal(phrase("slack.file_unreadable", name=name))

    def _is_slack(self, url: URL) -> bool:
        if not url.host:
            return False
        hosted = url.scheme == "https" and url.host.endswith(_FILE_DOMAINS)
        return hosted or url.origin() == self._base.origin()


def _is_login_page(response: aiohttp.ClientResponse, file: Json) -> bool:
    may_be_html = file.get("filetype") in ("html", "quip", "canvas", "email")
    return response.content_type == "text/html" and not may_be_html


def _sorted(response: AsyncSlackResponse | aiohttp.ClientResponse) -> SlackError:
    if not isinstance(response, AsyncSlackResponse):
        return OutcomeUnknown("unreadable reply")
    if response.status_code == 429:
        return RateLimited(float(response.headers.get("Retry-After", 1)))
    code = response.data.get("error") if isinstance(response.data, dict) else None
    if not code or code in _SERVER_FAULTS or response.status_code >= 500:
        return OutcomeUnknown(code or f"HTTP {response.status_code}")
    errors: list[Json] = [each for each in response.get("errors") or () if isinstance(each, dict)]
    return SlackError(code, [f"At {e.get('pointer')}: {e.get('message')}" for e in errors])
