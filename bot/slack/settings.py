"""How to reach Slack."""

from pydantic import Field, SecretStr

from core.settings import SettingsGroup


class SlackSettings(SettingsGroup):
    bot_token: SecretStr | None = Field(None, validation_alias="SLACK_BOT_TOKEN")
    """The Bot User OAuth Token (`xoxb-…`), under OAuth & Permissions."""

    app_token: SecretStr | None = Field(None, validation_alias="SLACK_APP_TOKEN")
    """An app-level token (`xapp-…`) with `connections:write`. It selects Socket Mode."""

    signing_secret: SecretStr | None = Field(None, validation_alias="SLACK_SIGNING_SECRET")
    """Without an app-level token, selects HTTP at `/slack/events` and verifies its requests."""

    slack_api_url: str = Field("https://slack.com/api/", pattern=r"^https?://")
    """Another Slack API base, such as GovSlack's."""

    slack_posts_per_second: float = Field(1, gt=0)
    """How fast to post in one channel after a short burst. Slack allows about one a second."""

    @property
    def configured(self) -> bool:
        return any((self.bot_token, self.app_token, self.signing_secret))

    @property
    def over_http(self) -> bool:
        return bool(self.signing_secret) and not self.app_token
