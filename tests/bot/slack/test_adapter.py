import json
import logging
from contextlib import asynccontextmanager
from urllib.parse import parse_qs, urlsplit

import aiohttp
import pytest
from starlette.applications import Starlette

from bot.chat.adapter import Unreachable
from bot.chat.cards import File
from bot.slack.adapter import SlackAdapter
from bot.slack.api import SlackError
from bot.slack.manifest import create_app_link, manifest
from bot.slack.settings import SlackSettings
from core.findings import SetupError
from core.locales import Language
from tests.bot.contract import CARD, CATALOGUE, FORM, LONG_FORM, ScriptedBot, note
from tests.rig.proxy import LoopbackProxy
from tests.rig.slack.server import signed
from tests.rig.slack.stage import settings_from


@asynccontextmanager
async def adapter_for(slack, **changes):
    settings = settings_from(slack.env() | changes)
    adapter = SlackAdapter(settings, CATALOGUE, None, Starlette(), Language.EN)
    try:
        yield adapter
    finally:
        await adapter.close()


def test_settings_come_from_slacks_usual_variables(monkeypatch):
    assert not settings_from({}).configured
    monkeypatch.setenv("SLACK_APP_TOKEN", "xapp-secret")
    monkeypatch.setenv("MAGI_SLACK_API_URL", "https://slack-gov.com/api/")
    settings = SlackSettings(_env_file=None)
    assert settings.configured and not settings.over_http
    assert settings.slack_api_url == "https://slack-gov.com/api/"
    assert "xapp-secret" not in repr(settings)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"SLACK_BOT_TOKEN": None}, "SLACK_BOT_TOKEN is not set"),
        ({"SLACK_BOT_TOKEN": "xapp-1"}, "SLACK_BOT_TOKEN does not start with xoxb-"),
        ({"SLACK_BOT_TOKEN": "xoxb-wrong"}, "Slack refused SLACK_BOT_TOKEN (invalid_auth)"),
        ({"SLACK_BOT_TOKEN": "xoxe.xoxb-1-a"}, "SLACK_BOT_TOKEN is a rotating token"),
        ({"SLACK_APP_TOKEN": None}, "Neither SLACK_APP_TOKEN"),
        ({"SLACK_APP_TOKEN": "xoxb-1"}, "SLACK_APP_TOKEN does not start with xapp-"),
        ({"SLACK_APP_TOKEN": "xapp-wrong"}, "Slack refused SLACK_APP_TOKEN (invalid_auth)"),
    ],
)
async def test_serve_and_doctor_both_name_the_wrong_token(slack, changes, words):
    async with adapter_for(slack, **changes) as adapter:
        with pytest.raises(SetupError) as error:
            await adapter.start()
        (finding,) = await adapter.diagnose([CARD])
    assert words in str(error.value) and words in finding.detail
    assert not finding.ok and not isinstance(error.value, Unreachable)


@pytest.mark.parametrize(
    ("method", "fault"),
    [
        ("auth.test", {"status": 503, "times": 2}),
        ("apps.connections.open", {"status": 429, "times": 6}),
        ("socket", {"status": 503}),
    ],
)
async def test_after_an_outage_the_start_can_be_tried_again(slack, method, fault):
    slack.fail(method, **fault)
    async with adapter_for(slack) as adapter:
        with pytest.raises(Unreachable):
            await adapter.start()
        assert not adapter.connected
        await adapter.start()
        assert adapter.connected and len(slack.sockets) == 1


@pytest.mark.parametrize("transport", ["socket", "http"])
async def test_a_revoked_token_is_noticed_while_the_bot_is_idle(stage, slack, monkeypatch, caplog):
    monkeypatch.setattr("bot.slack.token_watch.CHECK_SECONDS", 0)
    bot = await ScriptedBot(stage).start()
    slack.methods.revoked = True
    await slack.until(lambda: not bot.adapter.connected)
    slack.methods.revoked = False
    await slack.until(lambda: bot.adapter.connected)
    assert caplog.text.count("Slack refused SLACK_BOT_TOKEN (token_revoked)") == 1


async def test_a_revoked_token_is_checked_at_once_when_a_call_meets_it(slack, bot, alice):
    slack.methods.revoked = True
    with pytest.raises(SlackError, match="token_revoked"):
        await bot.post(alice)
    await slack.until(lambda: len(slack.calls["auth.test"]) == 2)


async def test_the_doctor_has_forms_validated_and_shows_where_one_is_wrong(slack):
    wrong = {"pointer": "/blocks/2/element/type", "message": "must be a valid enum value"}
    slack.fail("blocks.validate", error="invalid_view", errors=[wrong], skip=3)
    async with adapter_for(slack) as adapter:
        assert (await adapter.diagnose([], [FORM, LONG_FORM]))[-1].ok
        *_, forms = await adapter.diagnose([], [FORM, LONG_FORM])
    assert forms.detail == (
        "blocks.validate refused “Review” (invalid_view). "
        "At /blocks/2/element/type: must be a valid enum value"
    )


async def test_the_doctor_checks_without_connecting_or_posting(slack):
    slack.methods.scopes.remove("groups:history")
    async with adapter_for(slack) as adapter:
        assert [finding.ok for finding in await adapter.diagnose([CARD])] == [True] * 3
        slack.methods.scopes.remove("files:write")
        slack.fail("blocks.validate", error="invalid_blocks")
        _, scopes, cards = await adapter.diagnose([CARD])
    assert not scopes.ok and "files:write" in scopes.detail
    assert not cards.ok and "APPROVE" in cards.detail
    assert slack.sockets == slack.calls["chat.postMessage"] == []


@pytest.mark.parametrize("transport", ["http"])
@pytest.mark.parametrize(
    ("signing", "status"), [({}, 200), ({"secret": "wrong"}, 401), ({"age": 301}, 401)]
)
async def test_only_freshly_signed_requests_are_taken(slack, bot, signing, status):
    body = json.dumps({"type": "url_verification", "challenge": "abc"})
    headers = signed(body, **signing) | {"Content-Type": "application/json"}
    async with aiohttp.request("POST", slack.events_url, data=body, headers=headers) as response:
        assert response.status == status
        assert ("abc" in await response.text()) == (status == 200)


async def test_oauth_variables_of_another_app_change_nothing(stage, monkeypatch):
    monkeypatch.setenv("SLACK_CLIENT_ID", "1.2")
    monkeypatch.setenv("SLACK_CLIENT_SECRET", "other")
    bot = await ScriptedBot(stage).start()
    await stage.seat("alice").type("/magi Ship?")
    assert bot.event.options == {"question": "Ship?"}


async def test_the_socket_is_renewed_when_slack_asks_and_sends_its_last_ack(slack, bot, alice):
    (old,) = slack.sockets

    async def meanwhile(interaction):
        await old.send_json({"type": "disconnect", "reason": "refresh_requested"})
        await slack.until(lambda: len(slack.sockets) == 2)

    bot.then(meanwhile)
    await alice.type("/magi Wait?")
    await slack.until(lambda: slack.sockets and old not in slack.sockets)
    await alice.type("/magi Ship?")
    assert bot.event.options == {"question": "Ship?"}


async def test_each_try_to_reconnect_has_a_new_address(slack, bot, alice, monkeypatch):
    monkeypatch.setattr("bot.slack.socket_mode._PAUSES", (0,))
    slack.fail("socket", status=503, times=2)
    slack.fail("apps.connections.open", status=503, times=2)
    (old,) = slack.sockets
    await old.close()
    await slack.until(lambda: slack.sockets and old not in slack.sockets)
    assert len(set(slack.calls["socket"])) == 4
    await alice.type("/magi Ship?")
    assert bot.event.options == {"question": "Ship?"}


@pytest.mark.parametrize("scheme", ["http", "socks5"])
async def test_all_traffic_goes_through_the_proxy(stage, slack, monkeypatch, scheme):
    slack.url = slack.methods.url = slack.url.replace("127.0.0.1", "slack.test")
    async with LoopbackProxy() as proxy:
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://{proxy.address}")
        bot, alice = await ScriptedBot(stage).start(), stage.seat("alice")
        bot.then(lambda interaction: interaction.tell(note("Export"), File("a.md", b"# A")))
        (told,) = (
            await alice.choose(await alice.say("Plan", file=("b.md", b"# B")), "ask")
        ).private
        assert (told.ephemeral, told.files) == (True, {"a.md": b"# A"})
        assert await bot.event.message.uploads[0].read() == b"# B"
        await bot.adapter.close()
    assert set(proxy.hosts) == {"slack.test"}


async def test_debug_logs_hold_no_question_and_no_secret(stage, caplog):
    caplog.set_level(logging.DEBUG)
    bot = await ScriptedBot(stage).start()
    bot.then(lambda interaction: interaction.tell(note("Merger")))
    await stage.seat("alice").type("/magi Merger?")
    await bot.post(stage.seat("alice"), note("Merger"))
    assert not any(word in caplog.text for word in ("Merger", "xoxb-", "xapp-", "/respond/"))


def test_the_socket_manifest_needs_no_address():
    socket = manifest(CATALOGUE, Language.EN, None)
    assert socket["settings"]["socket_mode_enabled"]
    assert socket["settings"]["interactivity"] == {"is_enabled": True}
    assert [(c["command"], c["usage_hint"]) for c in socket["features"]["slash_commands"]] == [
        ("/magi", "[question] | ask | history | show"),
        ("/method", "[task] | list | on | off"),
    ]
    for site in ("slack.com", "slack-gov.com"):
        link = urlsplit(create_app_link(socket, f"https://{site}/api/"))
        assert link.hostname == f"api.{site}"
        assert json.loads(parse_qs(link.query)["manifest_json"][0]) == socket


@pytest.mark.parametrize("path", ["", "/", "/slack/events"])
def test_the_http_manifest_sends_everything_to_one_address(path):
    http = manifest(CATALOGUE, Language.EN, f"https://magi.example{path}")
    addresses = [command["url"] for command in http["features"]["slash_commands"]]
    addresses += [
        http["settings"][k]["request_url"] for k in ("interactivity", "event_subscriptions")
    ]
    assert set(addresses) == {"https://magi.example/slack/events"}
    assert not http["settings"]["socket_mode_enabled"]
