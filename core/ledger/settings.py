"""Where the ledger lives."""

import re
from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, SecretStr, field_validator

from core.settings import SettingsGroup

# Providers offer the address inside a command, in quotes, or in the form that Java takes.
_AS_PASTED = re.compile(r"""(?:psql\s+|jdbc:)?(['"]?)(?P<url>postgres(?:ql)?(?:\+\w+)?://.*)\1""")


class LedgerSettings(SettingsGroup):
    home: Path = Field(default_factory=lambda: user_data_path("magi", appauthor=False))
    """The data folder, which holds the SQLite ledger. By default, in the user's data directory."""

    database_url: SecretStr | None = None
    """`postgresql://…` keeps the ledger in PostgreSQL, which replicas can share."""

    @field_validator("home")
    @classmethod
    def _expand(cls, home: Path) -> Path:
        return home.expanduser()

    @field_validator("database_url")
    @classmethod
    def _postgresql_only(cls, url: SecretStr | None) -> SecretStr | None:
        if url is None:
            return None
        if pasted := _AS_PASTED.fullmatch(url.get_secret_value().strip()):
            return SecretStr(pasted["url"])
        raise ValueError("must start with postgresql:// (for SQLite, set MAGI_HOME instead)")

    @property
    def ledger_file(self) -> Path:
        return self.home / "ledger.sqlite"
