"""Every setting but the platforms' own, in one object."""

import os
from difflib import get_close_matches
from typing import Literal, TypeVar

from dotenv import dotenv_values
from pydantic import Field, SecretStr, ValidationError
from pydantic_core import ErrorDetails

from core.findings import SetupError
from core.locales import Language
from core.service.settings import ServiceSettings
from core.settings import SettingsGroup

_COMMAND_NAME = r"^[a-z0-9][a-z0-9_-]{0,19}$"


class ChatSettings(SettingsGroup):
    language: Language | None = None
    """`en`, `zh` or `ja`, for where no question shows the language. Unset: the person's own on
    Discord, else `en`."""

    command: str = Field("magi", pattern=_COMMAND_NAME)
    """Another name for `/magi`, if an app in your workspace has taken it."""

    method_command: str = Field("method", pattern=_COMMAND_NAME)
    """Another name for `/method`."""

    @property
    def default_language(self) -> Language:
        return self.language or Language.EN


class ServerSettings(SettingsGroup):
    host: str = "127.0.0.1"
    """Where HTTP listens, for the API, `/slack/events`, `/healthz` and `/metrics`."""

    port: int = Field(3000, ge=0, le=65535)
    """The HTTP port. 0 takes a free one."""

    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """How much `magi serve` logs: `debug`, `info`, `warning` or `error`."""

    drain_seconds: float = Field(25, ge=0, allow_inf_nan=False)
    """How long work in hand may take after SIGTERM or Ctrl-C. The rest resumes at the next
    start."""

    takeover_seconds: float = Field(30, ge=1, le=3600)
    """How long a replica may be silent before another takes over its work. The same on all."""

    retention_days: int = Field(0, ge=0, le=36500)
    """Delete decisions, plans and drafts after this many days. 0 keeps them."""


class RemoteSettings(SettingsGroup):
    """For the manual and the check of names. `bot.client.address` reads them, and quicker."""

    url: str | None = None
    """The address of a `magi serve` that commands, `magi mcp` and `magi gate` call in place of a
    ledger and a model of their own."""

    token: SecretStr | None = None
    """A token of that server."""


class Settings(ServiceSettings, ChatSettings, ServerSettings):
    pass


Group = TypeVar("Group", bound=SettingsGroup)


def load_settings() -> Settings:
    return load(Settings)


def load(group: type[Group]) -> Group:
    try:
        return group()
    except ValidationError as error:
        raise SetupError("\n".join(_explain(group, each) for each in error.errors())) from None
    except UnicodeDecodeError:
        raise SetupError("The file .env is not UTF-8. Save it as UTF-8.") from None


def _explain(group: type[SettingsGroup], problem: ErrorDetails) -> str:
    """Name the variable and not its value, which may be a secret."""
    message = problem["msg"].removeprefix("Value error, ")
    if not problem["loc"]:
        return message
    name = str(problem["loc"][0])
    return f"{variable_name(group, name) if name in group.model_fields else name}: {message}"


def unknown_variables(*groups: type[SettingsGroup]) -> list[str]:
    """Those that look like ours and are not, each with the name that may be meant."""
    known = [variable_name(group, field) for group in groups for field in group.model_fields]
    given = {name.upper() for name in (*os.environ, *dotenv_values(".env", encoding="utf-8-sig"))}
    return [
        name + "".join(f" (perhaps {meant})" for meant in get_close_matches(name, known, 1, 0.8))
        for name in sorted(given.difference(known))
        if name.startswith("MAGI_")
    ]


def variable_name(group: type[SettingsGroup], field: str) -> str:
    alias = group.model_fields[field].validation_alias
    return alias if isinstance(alias, str) else f"{group.model_config['env_prefix']}{field}".upper()
