"""Whether the units may use their abilities, and within which limits."""

from pydantic import Field

from core.settings import SettingsGroup


class AbilitySettings(SettingsGroup):
    abilities: bool | None = None
    """Let each unit use its ability before it votes. Unset: on for hosted models, off for the
    embedded one."""

    ability_calls: int = Field(2, ge=1, le=10)
    """How often a unit may use its ability in one vote."""

    ability_output: int = Field(8000, ge=500)
    """The most characters that one use may return."""

    script_timeout: float = Field(15, gt=0, le=3600)
    """Seconds for one script, the start of its engine included."""

    script_slots: int = Field(4, ge=1)
    """How many scripts may run at once."""

    bubblewrap: bool = False
    """Also offer full CPython, Bash, PowerShell and C#, inside bubblewrap. Linux only."""
