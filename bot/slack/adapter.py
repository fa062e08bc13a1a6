"""The connection to Slack, over Socket Mode or HTTP."""

import asyncio
import logging
from collections.abc import Sequence, Set

from slack_bolt.adapter.starlette.async_handler import AsyncSlackRequestHandler
from slack_bolt.async_app import AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.web.async_client import AsyncWebClient
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response

from bot.chat.adapter import Misconfigured, Unreachable
from bot.chat.cards import Card
from bot.chat.commands import Catalogue
from bot.chat.forms import Form
from bot.chat.ports import Dispatch
from bot.slack import checks
from bot.slack.api import Api, Identity, SlackError, library_logger
from bot.slack.chat import SlackChat
from bot.slack.interaction import SlackServices
from bot.slack.listeners import PLATFORM, Listeners
from bot.slack.manifest import EVENTS_PATH
from bot.slack.pacing import Pacer
from bot.slack.people import People
from bot.slack.settings import SlackSettings
from bot.slack.socket_mode import SocketMode
from bot.slack.token_watch import TokenWatch
from core.findings import Finding, SetupError
from core.locales import Language

log = logging.getLogger(__name__)


class SlackAdapter:
    platform = PLATFORM

    def __init__(
        self,
        settings: SlackSettings,
        catalogue: Catalogue,
        dispatch: Dispatch,
        web: Starlette,
        language: Language,
    ) -> None:
        self._settings = settings
        self._api = Api(settings)
        people = People(self._api)
        self.chat = SlackChat(self._api, people, Pacer(settings.slack_posts_per_second))
        services = SlackServices(self._api, self.chat, people, language)
        self._listeners = Listeners(services, catalogue, dispatch)
        self._app: AsyncApp | None = None
        self._socket: SocketMode | None = None
        self._token: TokenWatch | None = None
        if settings.over_http:
            web.add_route(EVENTS_PATH, self._receive, ["POST"])

    @property
    def connected(self) -> bool:
        if self._token is None or self._token.refused:
            return False
        return self._socket is None or self._socket.connected

    @property
    def in_hand(self) -> Set[asyncio.Task[None]]:
        """The flows that are running."""
        return self._listeners.in_hand

    async def start(self) -> None:
        identity, socket_url = await checks.check_tokens(self._api, self._settings)
        if not (scopes := checks.check_scopes(identity.scopes)).ok:
            log.warning("%s", scopes)
        app = self._build_app(identity)
        if self._settings.app_token and socket_url:
            app_token = self._settings.app_token.get_secret_value().strip()
            socket = SocketMode(self._api, app, app_token)
            try:
                await socket.open(socket_url)
            except SlackError as error:
                raise Unreachable(
                    "Slack took the tokens, but its WebSocket could not be reached "
                    f"({error.code}). Check that the firewall and any proxy allow WebSockets."
                ) from None
            self._socket = socket
        self._app, self._token = app, TokenWatch(self._api)

    async def ended(self) -> str:
        """Never: the socket keeps reconnecting, and a refused token shows in `connected`."""
        return await asyncio.Future[str]()

    async def drain(self) -> None:
        await self._stop_listening()
        while self.in_hand:
            await asyncio.wait(self.in_hand)

    async def close(self) -> None:
        for task in self.in_hand:
            task.cancel()
        await self.drain()
        await self._api.close()

    async def diagnose(self, samples: Sequence[Card], forms: Sequence[Form] = ()) -> list[Finding]:
        try:
            identity, _ = await checks.check_tokens(self._api, self._settings)
        except Misconfigured as error:
            return [error.finding]
        except SetupError as error:
            return [Finding(checks.TOKENS, "They could not be tried.", str(error))]
        transport = f"HTTP at {EVENTS_PATH}" if self._settings.over_http else "Socket Mode"
        return [
            Finding(checks.TOKENS, f"Installed in {identity.team}, over {transport}."),
            checks.check_scopes(identity.scopes),
            await checks.check_cards(self._api, samples),
            *([await checks.check_forms(self._api, forms)] if forms else []),
        ]

    def _build_app(self, identity: Identity) -> AsyncApp:
        async def authorize(team_id: str | None) -> AuthorizeResult:
            # Our own, or SLACK_CLIENT_ID in the environment would switch Bolt over to OAuth.
            return AuthorizeResult(
                enterprise_id=identity.organisation,
                # Only in an Enterprise organisation can one token serve several workspaces.
                team_id=(identity.organisation and team_id) or identity.workspace,
                bot_user_id=identity.bot_user,
                bot_id=identity.bot,
            )

        secret = self._settings.signing_secret
        app = AsyncApp(
            name="magi",
            logger=library_logger(),
            client=AsyncWebClient(base_url=self._settings.slack_api_url, logger=library_logger()),
            authorize=authorize,
            signing_secret=secret.get_secret_value().strip() if secret else "",
            request_verification_enabled=self._settings.over_http,
            process_before_response=True,  # our listeners return in time; Bolt need not poll them
        )
        self._listeners.register(app)
        return app

    async def _receive(self, request: Request) -> Response:
        if self._app is None:
            return Response(status_code=503)
        try:
            response = await AsyncSlackRequestHandler(self._app).handle(request)
        except ValueError:  # Bolt parses the body before it checks the signature
            return Response(status_code=400)
        if response.status_code == 401:
            log.warning(
                "Refused a request to %s: check SLACK_SIGNING_SECRET and the clock", EVENTS_PATH
            )
        return response

    async def _stop_listening(self) -> None:
        self._app = None
        token, socket, self._token, self._socket = self._token, self._socket, None, None
        if token:
            await token.stop()
        if socket:
            await socket.shut()
