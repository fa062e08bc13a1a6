"""Which model each unit uses, and the limits on calling it."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, model_validator
from pydantic_settings import SettingsConfigDict

from core.council.units import Unit
from core.prompts.prompt import ModelKind
from core.settings import SettingsGroup

OPENAI_URL = "https://api.openai.com/v1"

Temperature = Annotated[float, Field(ge=0, le=2)]
Weight = Annotated[float, Field(ge=0, allow_inf_nan=False)]


@dataclass(frozen=True)
class Endpoint:
    """One model at one address, with the names of the settings that chose it."""

    model: str | None
    base_url: str
    api_key: str = field(repr=False)
    temperature: float | None
    model_setting: str
    url_setting: str
    key_setting: str

    @property
    def kind(self) -> ModelKind:
        if self.model is None:
            return ModelKind.EMBEDDED
        return ModelKind.STUB if self.model.lower() == "stub" else ModelKind.HOSTED


class ModelSettings(SettingsGroup):
    """Models"""

    model_config = SettingsConfigDict(hide_input_in_errors=True, str_strip_whitespace=True)

    model: str | None = None
    """The name of any OpenAI-compatible model, or `stub` for the offline self-check. With no
    model named, the embedded one answers and nothing leaves the machine."""
    base_url: str | None = None
    """The provider's API address, which usually ends in `/v1`. OpenAI's by default."""
    api_key: SecretStr | None = None
    """The provider's key. A local server may need none."""
    openai_base_url: str | None = Field(None, validation_alias="OPENAI_BASE_URL")
    """Serves where `MAGI_BASE_URL` is not set."""
    openai_api_key: SecretStr | None = Field(None, validation_alias="OPENAI_API_KEY")
    """Serves where `MAGI_API_KEY` is not set."""
    temperature: Temperature | None = None
    """From 0 to 2. By default a hosted model keeps its own, and the embedded one gets 0."""

    melchior_model: str | None = None
    """MELCHIOR's own model."""
    melchior_base_url: str | None = None
    """MELCHIOR's own API address. The shared key is never sent there."""
    melchior_api_key: SecretStr | None = None
    """MELCHIOR's own key."""
    melchior_temperature: Temperature | None = None
    """MELCHIOR's own temperature."""
    melchior_weight: Weight | None = None
    """The weight of MELCHIOR's vote in the normal tier. A unit with no weight counts 1."""

    balthasar_model: str | None = None
    """BALTHASAR's own model."""
    balthasar_base_url: str | None = None
    """BALTHASAR's own API address. The shared key is never sent there."""
    balthasar_api_key: SecretStr | None = None
    """BALTHASAR's own key."""
    balthasar_temperature: Temperature | None = None
    """BALTHASAR's own temperature."""
    balthasar_weight: Weight | None = None
    """The weight of BALTHASAR's vote in the normal tier."""

    casper_model: str | None = None
    """CASPER's own model."""
    casper_base_url: str | None = None
    """CASPER's own API address. The shared key is never sent there."""
    casper_api_key: SecretStr | None = None
    """CASPER's own key."""
    casper_temperature: Temperature | None = None
    """CASPER's own temperature."""
    casper_weight: Weight | None = None
    """The weight of CASPER's vote in the normal tier."""

    local_model: str | None = None
    """Another embedded model: a GGUF file, or a Hugging Face repository or file."""
    local_threads: int | None = Field(None, ge=1)
    """How many CPU threads the embedded model uses. Lower it on a busy machine."""

    timeout: float | None = Field(None, gt=0, allow_inf_nan=False)
    """Seconds for each unit: 90 by default, 600 on the embedded model. Waiting for a slot does
    not count."""
    max_tokens: int | None = Field(None, ge=1)
    """The longest reply, reasoning included. By default it follows the task."""
    max_prompt_tokens: int = Field(100_000, ge=1)
    """The longest prompt for a hosted model, in estimated tokens. Longer input is refused before
    any call."""
    max_calls: int = Field(512, ge=1)
    """How many calls to hosted models may run at once. A vote makes up to four."""

    @property
    def weights(self) -> dict[Unit, float] | None:
        """Every unit's weight, or None when the operator set none."""
        given = {unit: self._own(unit, "weight") for unit in Unit}
        if all(weight is None for weight in given.values()):
            return None
        return {unit: 1.0 if weight is None else weight for unit, weight in given.items()}

    def endpoint(self, unit: Unit | None = None) -> Endpoint:
        """Resolve a unit's own settings over the shared ones; with no unit, the shared alone."""
        model_setting, model = self._choose(unit, "model")
        url_setting, url = self._choose(unit, "base_url")
        key_setting, key = self._choose(unit, "api_key")
        if unit and self._own(unit, "base_url"):
            key_setting, key = f"MAGI_{unit.name}_API_KEY", self._own(unit, "api_key")
        return Endpoint(
            model=model,
            base_url=url or OPENAI_URL,
            api_key=key.get_secret_value().strip() if key else "",
            temperature=self._choose(unit, "temperature")[1],
            model_setting=model_setting,
            url_setting=url_setting,
            key_setting=key_setting,
        )

    def _own(self, unit: Unit, name: str) -> Any:
        return getattr(self, f"{unit.slug}_{name}")

    def _choose(self, unit: Unit | None, name: str) -> tuple[str, Any]:
        """Return the most specific setting that has a value, and that value."""
        own = {f"MAGI_{unit.name}_{name}": self._own(unit, name)} if unit else {}
        shared = {
            f"MAGI_{name}": getattr(self, name),
            f"OPENAI_{name}": getattr(self, f"openai_{name}", None),
        }
        for setting, value in (own | shared).items():
            if value not in (None, ""):
                return setting.upper(), value
        return f"MAGI_{name.upper()}", None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.weights and not any(self.weights.values()):
            names = ", ".join(f"MAGI_{unit.name}_WEIGHT" for unit in Unit)
            raise ValueError(f"at least one of {names} must be above 0")
        for endpoint in map(self.endpoint, (None, *Unit)):
            if endpoint.kind is ModelKind.HOSTED:
                _check_hosted(endpoint)
        return self


def _check_hosted(endpoint: Endpoint) -> None:
    if not _is_web_address(endpoint.base_url):
        raise ValueError(f"{endpoint.url_setting} must be an address such as {OPENAI_URL}")
    if not (endpoint.api_key.isascii() and endpoint.api_key.isprintable()):
        raise ValueError(f"{endpoint.key_setting} holds a character that no key has: copy it again")


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
