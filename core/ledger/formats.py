"""The ledger's format versions, and the way from an older one to the current one."""

from importlib.resources import files

from sqlalchemy import Connection, inspect, text

from core.findings import SetupError

FORMATS = ("0001", "0002")
"""Every version, oldest first. Each has a migration of that revision."""

STORED_FORMAT = "SELECT version_num FROM alembic_version"


def stored_format(connection: Connection) -> str | None:
    """None for an empty database. Raises SetupError for a ledger from a newer release."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    stored: str | None = connection.scalar(text(STORED_FORMAT))
    if stored is not None and stored not in FORMATS:
        raise SetupError(
            f"The ledger has format {stored}, from a newer MAGI; this one reads up to "
            f"{FORMATS[-1]}. Nothing was changed. Upgrade MAGI."
        )
    return stored


def is_current(connection: Connection) -> bool:
    return stored_format(connection) == FORMATS[-1]


def migrate(connection: Connection) -> None:
    """Bring the tables up to date, inside the caller's transaction."""
    from alembic import command  # slow to import, and rarely needed
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    location = str(files("core.ledger") / "migrations")
    config.set_main_option("script_location", location.replace("%", "%%"))
    command.upgrade(config, FORMATS[-1])
