"""Outages, refusals and proxies, over real sockets."""

import pytest
from aiohttp import web

from bot.chat.adapter import Unreachable
from bot.chat.ports import Place
from core.findings import SetupError
from core.jobs.errors import Busy
from core.records import Scope
from tests.bot.contract import CARD, CATALOGUE, ScriptedBot
from tests.rig.discord.loopback import IDENTIFY, RECONNECT, RESUME, LoopbackStage, until
from tests.rig.proxy import LoopbackProxy

LOGIN, RESUMED = (IDENTIFY, "main"), (RESUME, "regional")


@pytest.fixture
async def stage():
    async with LoopbackStage() as stage:
        stage.seat("alice")
        yield stage


@pytest.fixture
def general(stage):
    channel = stage.channel("general")
    ids = {"workspace": str(channel.guild_id), "channel": str(channel.id)}
    return Place(scope=Scope(platform="discord", **ids))


async def heard_once(bot, alice):
    await alice.mention("Ship?")
    await until(lambda: bot.heard and bot.adapter.connected)
    return [event.message.text for _, event in bot.heard] == ["Ship?"]


@pytest.mark.parametrize("code", [1000, 1001, 1011, 4000, 4003, 4008, 4999])
async def test_a_closed_gateway_is_resumed_and_nothing_is_missed(stage, bot, alice, code):
    await stage.close_gateway(code)
    assert await heard_once(bot, alice)
    assert stage.handshakes == [LOGIN, RESUMED]


@pytest.mark.parametrize("outages", [[503], [502, 1001], [520, 1011, 503, 4000, 1000, 429]])
async def test_the_session_outlasts_an_outage(stage, bot, alice, outages):
    stage.outages = list(outages)
    await stage.session.socket.send_json({"op": RECONNECT, "d": None})
    await until(lambda: not bot.adapter.connected)
    assert await heard_once(bot, alice)
    assert [opcode for opcode, _ in stage.handshakes] == [IDENTIFY, RESUME]


async def test_a_blocked_regional_host_gives_way_to_the_main_one(stage, bot, alice):
    stage.regional_blocked = True
    await stage.close_gateway(4000)
    assert await heard_once(bot, alice)
    assert stage.handshakes == [LOGIN, (RESUME, "main")]


@pytest.mark.parametrize(("code", "tried"), [(4007, []), (4009, []), (4000, [RESUMED])])
async def test_a_session_that_is_over_is_replaced(stage, bot, alice, code, tried):
    socket = stage.session.socket
    stage.sessions.clear()
    await socket.close(code=code)
    await until(lambda: stage.sessions)
    assert await heard_once(bot, alice)
    assert stage.handshakes == [LOGIN, *tried, LOGIN]


async def test_an_event_that_cannot_be_read_is_passed_over(stage, bot, alice):
    await stage.deliver("MESSAGE_CREATE", {})
    assert await heard_once(bot, alice)


@pytest.mark.parametrize(
    ("code", "fix"),
    [
        (4004, "DISCORD_TOKEN"),
        *((code, "Restart") for code in (4010, 4011)),
        *((code, "Upgrade") for code in (4012, 4013)),
        (4014, "Message Content Intent"),
    ],
)
async def test_a_final_close_names_its_cause_and_leaves_rest_open(stage, bot, general, code, fix):
    await stage.close_gateway(code)
    assert fix in await bot.adapter.ended()
    assert not bot.adapter.connected and stage.handshakes == [LOGIN]
    await bot.chat.post(general, CARD, key="k")
    assert len(stage.messages()) == 1


async def test_every_shard_that_discord_asks_for_is_opened(stage):
    stage.api.gateway["shards"] = 3
    adapter = await stage.connect(CATALOGUE, None)
    await until(lambda: adapter.connected)
    assert sorted(s.events[0]["d"]["shard"][0] for s in stage.sessions.values()) == [0, 1, 2]


async def test_a_replica_without_the_gateway_notices_a_reset_token(stage, monkeypatch):
    monkeypatch.setattr("bot.discord.client.TOKEN_CHECK_SECONDS", 0)
    replica = await stage.connect(CATALOGUE, None, gateway=False)
    stage.token = "another"
    assert "DISCORD_TOKEN" in await replica.ended()
    assert not replica.connected


@pytest.mark.parametrize(("token", "refusal"), [("wrong", None), (None, 4004), (None, 4014)])
async def test_a_refused_start_is_not_taken_for_an_outage(stage, token, refusal):
    stage.refusal = refusal
    with pytest.raises(SetupError, match="Developer Portal") as failure:
        await stage.connect(CATALOGUE, None, token=token or stage.token)
    assert not isinstance(failure.value, Unreachable)


@pytest.mark.parametrize("down", ["login", "commands", "gateway"])
async def test_a_start_during_an_outage_can_be_repeated(stage, general, monkeypatch, down):
    adapter = stage.build(CATALOGUE, None)
    with monkeypatch.context() as outage:
        if down == "login":
            stage.edge = [web.Response(status=503, text="<html>Down</html>")]
        elif down == "commands":
            stage.inject_error("PUT", "/applications/*/commands", status=503)
        else:
            stage.outages = [503] * 10**5
            outage.setattr("bot.discord.client.START_SECONDS", 0.1)
        with pytest.raises(Unreachable, match=r"\*\.discord\.gg.*cdn\.discordapp\.com"):
            await adapter.start()
    with pytest.raises(Busy):
        await adapter.chat.post(general, CARD, key="k")

    stage.outages = []
    await adapter.start()
    await adapter.chat.post(general, CARD, key="k")
    assert adapter.connected and len(stage.messages()) == 1


async def test_a_ban_by_cloudflare_is_waited_out(stage, bot, general):
    stage.edge = [
        web.Response(status=429, text="error code: 1015", headers={"Retry-After": "3600"})
    ]
    with pytest.raises(Busy) as busy:
        await bot.chat.post(general, CARD, key="k")
    assert busy.value.seconds == 3600


@pytest.mark.parametrize("scheme", ["http", "socks5"])
async def test_rest_the_gateways_and_the_cdn_go_through_the_proxy(monkeypatch, scheme):
    hosts = ("api.test", "gateway.test", "regional.test", "cdn.test")
    async with LoopbackProxy() as proxy, LoopbackStage(hosts) as stage:
        for name in ("http_proxy", "https_proxy"):
            monkeypatch.setenv(name, f"{scheme}://{proxy.address}")
        monkeypatch.setenv("no_proxy", "elsewhere.test")
        alice = stage.seat("alice")
        bot = await ScriptedBot(stage).start()
        bot.then(lambda interaction: interaction.tell(CARD))
        await stage.close_gateway(4000)
        await alice.command("method", file=("plan.md", b"# Plan"))
        await until(alice.inbox)
        assert await bot.event.uploads[0].read() == b"# Plan"
        assert set(proxy.hosts) == set(hosts)
