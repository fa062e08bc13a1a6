"""Why a call failed, whether to try again, and what to tell people."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from core.llm.settings import Endpoint
from core.locales import Phrase, phrase
from core.prompts.prompt import ModelKind
from core.prompts.reading import storable

DETAIL_CHARS = 200

FUNCTION_CALL = re.compile(
    r"\b(?:tool|function).(?:use|call|choice)|call(?:ed)? (?:a )?(?:tool|function)|requested tool",
    re.I,
)

_NO_CREDIT = re.compile(
    r"insufficient.(?:quota|balance|credit|funds)|credit balance|exceeded_current_quota|arrear"
    r"|[余配]额不足|欠费",
    re.I,
)
_BAD_KEY = re.compile(r"(?:invalid|incorrect|valid).api.?key|api.?key.(?:not.valid|invalid)", re.I)
_TOO_LONG = re.compile(
    r"context.(?:length|size|window)|(?:prompt|input) is too long|input token count", re.I
)
_OVER_ALLOWANCE = re.compile(r"request too large for", re.I)
_NO_ROUTE = re.compile(r"no (?:endpoints|allowed providers) (?:found (?!for)|a)", re.I)
_NO_MODEL = re.compile(
    r"model.{0,80}(?:not.found|not.exist)|(?:invalid|unknown|not a valid).model", re.I
)
_MODERATED = re.compile(
    r"moderation|flagged|content.(?:filter|policy|management|exists risk)|敏感|guardrail"
    r"|(?:prohibited|inappropriate|sensitive|unsafe).content|safety.(?:system|filter|setting|reason)",
    re.I,
)
_KEY_LIKE = re.compile(r"\b(?:sk|gsk|xai|hf)[-_][\w*.-]{6,}|\bAIza[\w-]+")


class Cause(Enum):
    UNREACHABLE = auto()
    PROXY_FAILED = auto()
    NOT_AN_API = auto()
    BAD_KEY = auto()
    FORBIDDEN = auto()
    NO_CREDIT = auto()
    NO_MODEL = auto()
    RATE_LIMITED = auto()
    TOO_LONG = auto()
    OVER_ALLOWANCE = auto()
    DECLINED = auto()
    BAD_REQUEST = auto()
    PROVIDER_DOWN = auto()


_TRIES = {
    Cause.RATE_LIMITED: 5,
    Cause.PROVIDER_DOWN: 3,
    Cause.UNREACHABLE: 3,
    Cause.PROXY_FAILED: 3,
}


@dataclass
class Failure(Exception):
    """One request that brought no answer."""

    cause: Cause
    status: int = 0
    message: str = ""
    """The provider's own sentence."""
    complaint: str = ""
    """All of its error, codes and parameter names included."""
    retry_after: float | None = None

    @property
    def tries(self) -> int:
        """How many requests this kind of failure is worth."""
        return _TRIES.get(self.cause, 1)

    @property
    def called_function(self) -> bool:
        return self.cause is Cause.BAD_REQUEST and bool(FUNCTION_CALL.search(self.complaint))

    def reason(self, endpoint: Endpoint) -> Phrase:
        """Word the failure for a card. It names settings and never their values."""
        if endpoint.kind is ModelKind.EMBEDDED:
            if self.cause is Cause.TOO_LONG:
                return phrase("model.too_long", setting=endpoint.model_setting)
            return phrase("model.embedded_failed", detail=self._detail(endpoint))
        model, url, key = endpoint.model_setting, endpoint.url_setting, endpoint.key_setting
        detail = self._detail(endpoint)
        return {
            Cause.UNREACHABLE: phrase("model.unreachable", setting=url),
            Cause.PROXY_FAILED: phrase("model.proxy_failed", setting=url),
            Cause.NOT_AN_API: phrase("model.not_an_api", setting=url),
            Cause.BAD_KEY: phrase("model.bad_key", setting=key),
            Cause.FORBIDDEN: phrase("model.forbidden", detail=detail, key=key, model=model),
            Cause.NO_CREDIT: phrase("model.no_credit", setting=key),
            Cause.NO_MODEL: phrase("model.no_model", model=model, url=url),
            Cause.RATE_LIMITED: phrase("model.rate_limited"),
            Cause.TOO_LONG: phrase("model.too_long", setting=model),
            Cause.OVER_ALLOWANCE: phrase("model.over_allowance", setting=model),
            Cause.DECLINED: phrase("model.filtered", detail=detail, setting=model),
            Cause.BAD_REQUEST: phrase("model.bad_request", detail=detail, setting=model),
            # A provider that can say what went wrong was reached at the right address.
            Cause.PROVIDER_DOWN: phrase(
                "model.provider_down", detail=detail, setting=model if self.message else url
            ),
        }[self.cause]

    def _detail(self, endpoint: Endpoint) -> str:
        message = self.message.replace(endpoint.api_key, "…") if endpoint.api_key else self.message
        message = " ".join(_KEY_LIKE.sub("…", message).split())[:DETAIL_CHARS]
        parts = (f"HTTP {self.status}" if self.status else "", storable(message))
        return ": ".join(filter(None, parts)) or self.cause.name.lower()


def cause_of(status: int, complaint: str) -> Cause:
    """Providers use the same status for different things, so their words count too."""
    if status == 402 or _NO_CREDIT.search(complaint):
        return Cause.NO_CREDIT
    if _OVER_ALLOWANCE.search(complaint):
        return Cause.OVER_ALLOWANCE
    if status == 407:
        return Cause.PROXY_FAILED
    if status == 429:
        return Cause.RATE_LIMITED
    if status == 401 or _BAD_KEY.search(complaint):
        return Cause.BAD_KEY
    if status == 413 or _TOO_LONG.search(complaint):
        return Cause.TOO_LONG
    if _MODERATED.search(complaint):
        return Cause.DECLINED
    if status == 403:
        return Cause.FORBIDDEN
    if _NO_ROUTE.search(complaint):  # a gateway has the model, but not for such a request
        return Cause.BAD_REQUEST
    if status == 404 or _NO_MODEL.search(complaint):
        return Cause.NO_MODEL
    if status == 405 or 300 <= status < 400:
        return Cause.NOT_AN_API
    if 400 <= status < 500 and status not in (408, 409):
        return Cause.BAD_REQUEST
    return Cause.PROVIDER_DOWN
