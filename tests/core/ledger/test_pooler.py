"""The ledger behind a real PgBouncer."""

import asyncio
import os
import shutil
import socket
from contextlib import asynccontextmanager

import asyncpg
import pytest
from yarl import URL

from core.findings import SetupError
from core.ledger.opening import open_ledger
from core.ledger.settings import LedgerSettings
from tests.core.ledger.storing import store
from tests.rig.postgres import new_database

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("pgbouncer"), reason="needs pgbouncer"),
]


@asynccontextmanager
async def pooled(folder, options):
    """Yield the URL of an empty database behind a pooler with these options."""
    async with new_database() as direct:
        url = URL(direct)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        login = f"user={url.user}" + (f" password={url.password}" if url.password else "")
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host={url.host} port={url.port or 5432} {login}\n[pgbouncer]\n"
            f"listen_addr=127.0.0.1\nlisten_port={port}\nunix_socket_dir=\nauth_type=any\n{options}"
        )
        user = ["--user", "nobody"] if os.getuid() == 0 else []  # it refuses to run as root
        process = await asyncio.create_subprocess_exec(
            "pgbouncer", *user, "pgbouncer.ini", cwd=folder, stderr=asyncio.subprocess.PIPE
        )
        try:
            while b"process up" not in (line := await process.stderr.readline()):
                assert line, "pgbouncer did not start"
            yield str(url.with_host("127.0.0.1").with_port(port))
        finally:
            process.kill()
            await process.wait()


async def keep_a_session_busy(url):
    connection = await asyncpg.connect(url)
    await connection.execute("SELECT pg_sleep(0.1)")
    await connection.close()


@pytest.mark.parametrize(
    "options",
    [
        "pool_mode=transaction",
        "pool_mode=transaction\nserver_round_robin=1",
        "pool_mode=transaction\ndefault_pool_size=1",
        "pool_mode=statement",
    ],
)
async def test_a_transaction_pooler_is_refused_with_what_to_use(tmp_path, options):
    async with pooled(tmp_path, options) as url:
        await asyncio.gather(
            *(keep_a_session_busy(url) for _ in range(2))
        )  # so that it has several
        with pytest.raises(SetupError, match="direct address, or a pooler in session mode"):
            async with open_ledger(LedgerSettings(database_url=url), serving=True):
                pass


async def test_a_session_pooler_works(tmp_path):
    async with pooled(tmp_path, "pool_mode=session") as url:
        for seq in (1, 2):
            async with open_ledger(LedgerSettings(database_url=url), serving=True) as ledger:
                assert (await store(ledger)).seq == seq
