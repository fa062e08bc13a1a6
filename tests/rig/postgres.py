"""Databases of their own for tests, on the server that TEST_POSTGRES_URL names."""

import asyncio
import os
from contextlib import asynccontextmanager, suppress
from uuid import uuid4

import asyncpg
import pytest
from yarl import URL

SERVER = os.environ.get("TEST_POSTGRES_URL")


@asynccontextmanager
async def new_database():
    """Yield the URL of an empty database, or skip the test."""
    if not SERVER:
        pytest.skip("needs PostgreSQL: set TEST_POSTGRES_URL, or run `.ci/with-postgres pytest`")
    name = f"magi_test_{uuid4().hex}"
    await run_sql(SERVER, f"CREATE DATABASE {name}")
    try:
        yield str(URL(SERVER).with_path(name, keep_query=True))
    finally:
        await run_sql(SERVER, f"DROP DATABASE {name} WITH (FORCE)")


async def run_sql(url, statement):
    connection = await asyncpg.connect(url)
    try:
        return [tuple(row) for row in await connection.fetch(statement)]
    finally:
        await connection.close()


async def set_read_only(url, value):
    """As a failover to a standby does: it ends every connection."""
    name = URL(url).name
    await run_sql(SERVER, f"ALTER DATABASE {name} SET default_transaction_read_only = {value}")
    await run_sql(
        SERVER, f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'"
    )


class Cable:
    """A way to a database that can be cut. To a client, that is the server restarting."""

    def __init__(self, url):
        self._target = URL(url)
        self._ends = set()
        self._whole = True

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._carry, "127.0.0.1", 0)
        port = self._listener.sockets[0].getsockname()[1]
        self.url = str(self._target.with_host("127.0.0.1").with_port(port))
        return self

    async def __aexit__(self, *_):
        self.cut()
        self._listener.close()

    def cut(self):
        self._whole = False
        for end in self._ends:
            end.transport.abort()

    def mend(self):
        self._whole = True

    async def _carry(self, from_client, to_client):
        from_server, to_server = await asyncio.open_connection(
            self._target.host, self._target.port or 5432
        )
        self._ends |= {to_client, to_server}
        if not self._whole:
            self.cut()
        await asyncio.gather(_copy(from_client, to_server), _copy(from_server, to_client))


async def _copy(reader, writer):
    with suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
    writer.close()
