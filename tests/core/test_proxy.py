from pathlib import Path

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from core.findings import SetupError
from core.proxy import proxy_for
from core.proxy_connector import ProxyConnector
from tests.rig.proxy import LoopbackProxy

PROXY = "http://proxy.test:3128"


@pytest.mark.parametrize(
    ("variables", "url", "proxy"),
    [
        ({}, "https://a.test", None),
        ({"HTTPS_PROXY": PROXY}, "wss://a.test", PROXY),
        ({"HTTPS_PROXY": PROXY}, "http://a.test", None),
        ({"http_proxy": "proxy.test:3128", "HTTP_PROXY": "other.test"}, "ws://a.test", PROXY),
        ({"ALL_PROXY": "socks5://other.test", "https_proxy": PROXY}, "https://a.test", PROXY),
        ({"all_proxy": "socks5h://u:p@s.test"}, "https://a.test", "socks5://u:p@s.test:1080"),
        ({"ALL_PROXY": "socks://s.test:7890"}, "http://a.test", "socks5://s.test:7890"),
    ],
)
def test_each_scheme_has_its_variable(monkeypatch, variables, url, proxy):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert proxy_for(url) == proxy


@pytest.mark.parametrize(
    ("no_proxy", "direct", "proxied"),
    [
        ("", "localhost:1 a.localhost 127.0.0.2 [::1]:1 0.0.0.0", "notlocalhost"),
        ("a.test, .b.test *.C.test", "a.test x.a.test b.test x.c.test", "xa.test a.test.x"),
        ("a.test:8443", "a.test:8443", "a.test"),
        ("192.0.2.0/25,2001:db8::/32", "192.0.2.7:1 [2001:db8::1]", "192.0.2.200 a.test"),
        ("a.test,*", "b.test", ""),
    ],
)
def test_loopback_and_no_proxy_go_directly(no_proxy, direct, proxied):
    Path(".env").write_text(f"HTTPS_PROXY={PROXY}\nno_proxy='{no_proxy}'")
    expected = dict.fromkeys(direct.split()) | dict.fromkeys(proxied.split(), PROXY)
    assert {host: proxy_for(f"https://{host}/") for host in expected} == expected


@pytest.mark.parametrize("value", ["ftp://u:secret@proxy.test", "http://u:secret@proxy.test:x"])
def test_a_malformed_proxy_is_named_and_not_quoted(monkeypatch, value):
    Path(".env").write_text(f"https_proxy={PROXY}")
    monkeypatch.setenv("HTTPS_PROXY", value)
    with pytest.raises(SetupError, match="HTTPS_PROXY must be") as raised:
        proxy_for("https://a.test")
    assert "secret" not in str(raised.value)


async def greet(request):
    socket = web.WebSocketResponse()
    if not socket.can_prepare(request):
        return web.Response(text="hello")
    await socket.prepare(request)
    await socket.send_str("hello")
    return socket


@pytest.mark.parametrize("scheme", ["http", "socks5"])
async def test_requests_and_websockets_follow_the_rule(monkeypatch, scheme):
    async with RawTestServer(greet) as server, LoopbackProxy("me:p@ss") as proxy:
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://me:p%40ss@{proxy.address}")
        async with aiohttp.ClientSession(connector=ProxyConnector()) as session:
            async with session.get(f"http://api.test:{server.port}") as response:
                assert await response.text() == "hello"
            async with session.ws_connect(f"ws://gateway.test:{server.port}") as socket:
                assert await socket.receive_str() == "hello"
            async with session.get(server.make_url("/"), proxy=f"http://{proxy.address}") as direct:
                assert await direct.text() == "hello"
    assert proxy.hosts == ["api.test", "gateway.test"]


@pytest.mark.parametrize("scheme", ["http", "socks5"])
async def test_a_refusal_is_an_aiohttp_error_without_the_password(monkeypatch, scheme):
    async with LoopbackProxy("me:right") as proxy:
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://me:wrong@{proxy.address}")
        async with aiohttp.ClientSession(connector=ProxyConnector()) as session:
            with pytest.raises(aiohttp.ClientError) as raised:
                await session.get("https://api.test")
    assert "wrong" not in str(raised.value)
