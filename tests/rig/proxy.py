"""A proxy on loopback that speaks HTTP and SOCKS 5, and takes every host to be 127.0.0.1.

Loopback is never proxied, so give the client a name such as `model.test` with the real port.
"""

import asyncio
import base64
from contextlib import suppress

from yarl import URL


class LoopbackProxy:
    def __init__(self, login=None):
        self.login = login
        """`user:password`, if the proxy asks for one."""
        self.hosts = []
        """The host that each connection asked for."""
        self._tasks = []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.address = f"127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *exception):
        self._server.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _serve(self, reader, writer):
        self._tasks.append(asyncio.current_task())
        with suppress(OSError, EOFError, asyncio.CancelledError):
            first = await reader.readexactly(1)
            greet = self._socks if first == b"\5" else self._http
            if target := await greet(first, reader, writer):
                host, port, opening = target
                self.hosts.append(host)
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
                far_writer.write(opening)
                await asyncio.gather(_pipe(reader, far_writer), _pipe(far_reader, writer))
        writer.close()

    async def _http(self, first, reader, writer):
        head = first + await reader.readuntil(b"\r\n\r\n")
        if self.login and base64.b64encode(self.login.encode()) not in head:
            writer.write(b"HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n")
            return None
        method, target, _ = head.decode().split(" ", 2)
        if method == "CONNECT":
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
            target, head = f"//{target}", b""
        return URL(target).host, URL(target).port, head

    async def _socks(self, first, reader, writer):
        async def field():
            return await reader.readexactly((await reader.readexactly(1))[0])

        await field()
        writer.write(b"\5\2" if self.login else b"\5\0")
        if self.login:
            await reader.readexactly(1)
            known = b"%s:%s" % (await field(), await field()) == self.login.encode()
            writer.write(b"\1\0" if known else b"\1\1")
            if not known:
                return None
        assert await reader.readexactly(4) == b"\5\1\0\3", "the proxy must be left to find the host"
        host, port = await field(), await reader.readexactly(2)
        writer.write(b"\5\0\0\1" + bytes(6))
        return host.decode(), int.from_bytes(port), b""


async def _pipe(reader, writer):
    try:
        while chunk := await reader.read(1 << 16):
            writer.write(chunk)
    finally:
        writer.close()
