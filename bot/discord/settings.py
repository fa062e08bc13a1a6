"""How to reach Discord."""

from pydantic import SecretStr
from pydantic_settings import SettingsConfigDict

from core.settings import SettingsGroup


class DiscordSettings(SettingsGroup):
    model_config = SettingsConfigDict(env_prefix="DISCORD_")

    token: SecretStr | None = None
    """The bot token, from the Bot page of Discord's Developer Portal."""

    read_threads: bool = False
    """Read a thread as context. Turn on Message Content Intent on the Bot page first."""

    gateway: bool = True
    """Receive commands and clicks. With several replicas, leave it on in exactly one."""

    @property
    def configured(self) -> bool:
        return self.token is not None
