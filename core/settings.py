"""The base of every group of settings."""

from pydantic_settings import BaseSettings, SettingsConfigDict


class SettingsGroup(BaseSettings):
    """Read from the environment, then `.env`. A field's docstring is its entry in the manual."""

    model_config = SettingsConfigDict(
        env_prefix="MAGI_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        use_attribute_docstrings=True,
    )
