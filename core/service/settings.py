"""Who may use MAGI, and how much."""

from pydantic import Field, HttpUrl

from core.abilities.settings import AbilitySettings
from core.council.settings import CommaSeparated, CouncilSettings
from core.ledger.settings import LedgerSettings
from core.llm.settings import ModelSettings
from core.settings import SettingsGroup


class AccessSettings(SettingsGroup):
    admins: CommaSeparated = ()
    """Ids of people who count as admins, besides those whom the platform names."""

    allow_guests: bool = False
    """Let guests and people from other organisations do what members do."""

    allowed_workspaces: CommaSeparated = ()
    """If set, the only Slack workspace and Discord server ids that the bot serves."""

    allowed_channels: CommaSeparated = ()
    """If set, the only channel ids that the bot serves."""

    public_url: HttpUrl | None = None
    """Where people's browsers reach this server, such as `https://magi.example.com`. `/magi web`
    needs it."""


class SpendingSettings(SettingsGroup):
    person_hourly_limit: int = Field(30, ge=0)
    """Votes, drafts, reviews and questions to the units for one person in a clock hour. 0 is no
    limit."""

    token_hourly_limit: int | None = Field(None, ge=0)
    """The same for each API token, apart from its owner's own. Unset: as for a person."""

    workspace_hourly_limit: int = Field(500, ge=0)
    """The same for one workspace."""

    daily_token_budget: int = Field(0, ge=0)
    """Model tokens for all chat requests in a UTC day. 0 is no limit."""
    workspace_daily_token_budget: int = Field(0, ge=0)
    """The same for each workspace, so that one cannot use up everybody's."""


class ServiceSettings(
    ModelSettings,
    CouncilSettings,
    AbilitySettings,
    LedgerSettings,
    AccessSettings,
    SpendingSettings,
):
    pass
