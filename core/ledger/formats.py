"""The ledger's format versions, and the way from an older one to the current one."""

from importlib.resources import files
from pathlib import Path

from sqlalchemy import Connection, inspect, text
from sqlalchemy.ext.asyncio import AsyncEngine

from core.findings import SetupError
from core.records import now

FORMATS = ("0001",)
"""Every version, oldest first. Each has a migration of that revision."""

_UPGRADE_LOCK = 0x4D414749


async def is_current(engine: AsyncEngine) -> bool:
    """Raises SetupError, having changed nothing, for a ledger from a newer release."""
    async with engine.connect() as connection:
        stored = await connection.run_sync(_stored_format)
    if stored is not None and stored not in FORMATS:
        raise SetupError(
            f"The ledger has format {stored}, from a newer MAGI; this one reads up to "
            f"{FORMATS[-1]}. Nothing was changed. Upgrade MAGI."
        )
    return stored == FORMATS[-1]


async def upgrade(engine: AsyncEngine, file: Path | None) -> None:
    """Migrate in one transaction, after a backup if the ledger is a SQLite file."""
    async with engine.begin() as connection:
        if file is None:
            await connection.execute(text(f"SELECT pg_advisory_xact_lock({_UPGRADE_LOCK})"))
        else:
            if stored := await connection.run_sync(_stored_format):
                backup = f"{file}.format-{stored}.{now():%Y%m%d-%H%M%S}.bak"
                await connection.execute(text("VACUUM INTO :backup"), {"backup": backup})
            await connection.execute(text("PRAGMA journal_mode=WAL"))
            await connection.execute(text("BEGIN IMMEDIATE"))
        await connection.run_sync(_run_migrations)


def _stored_format(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    stored: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return stored


def _run_migrations(connection: Connection) -> None:
    from alembic import command  # slow to import, and rarely needed
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    location = str(files("core.ledger") / "migrations")
    config.set_main_option("script_location", location.replace("%", "%%"))
    command.upgrade(config, FORMATS[-1])
