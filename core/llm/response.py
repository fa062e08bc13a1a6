"""Reading a provider's HTTP response, which need not be what its status says."""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from core.llm.failures import Cause, Failure, cause_of
from core.prompts.prompt import Answer
from core.prompts.reading import storable

COMPLAINT_CHARS = 4000


def read_response(status: int, headers: Mapping[str, str], content: bytes) -> Answer:
    """Return the model's answer, or raise a Failure."""
    try:
        body = json.loads(content.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        body = None
    match body:
        case {"error": error} | [{"error": error}, *_] | {"choices": [{"error": error}, *_]} if (
            error
        ):
            raise _failure(status, headers, error)
        case _ if status >= 300:
            raise _failure(status, headers, body or _plain_text(content))
        case {"choices": [{"finish_reason": "error"}, *_] | []}:
            raise Failure(Cause.PROVIDER_DOWN, status, "no completion")
        case {"choices": [{"message": dict(message)} as choice, *_]}:
            return _answer(message, choice.get("finish_reason"), body.get("usage"))
    if content.lstrip()[:1] in (b"", b"{") and body is None:
        raise Failure(Cause.PROVIDER_DOWN, status, "empty or incomplete response")
    raise Failure(Cause.NOT_AN_API, status)


def _answer(message: Mapping[str, Any], finish_reason: object, usage: object) -> Answer:
    if message.get("refusal") or finish_reason in ("content_filter", "refusal"):
        raise Failure(Cause.DECLINED)
    text = storable(_text(message.get("content")))
    return Answer(text, _tokens(usage), cut=finish_reason in ("length", "max_tokens"))


def _text(content: object) -> str:
    match content:
        case str(text) | {"type": "text", "text": str(text)}:
            return text
        case list(parts):
            return "".join(_text(part) for part in parts if not isinstance(part, list))
    return ""


def _tokens(usage: object) -> int:
    match usage:
        case {"total_tokens": int(total)}:
            pass
        case {"prompt_tokens": int(read), "completion_tokens": int(written)}:
            total = read + written
        case _:
            total = 0
    return total if 0 <= total < 2**24 else 0


def _failure(status: int, headers: Mapping[str, str], error: object) -> Failure:
    match error:
        case {"code": int(code)} if status < 300 and 400 <= code < 600:
            status = code
    match error:
        case str(message) | {"message": str(message)} | {"detail": str(message)}:
            pass
        case _:
            message = ""
    complaint = str(error)[:COMPLAINT_CHARS]
    return Failure(cause_of(status, complaint), status, message, complaint, _retry_after(headers))


def _plain_text(content: bytes) -> str:
    """A proxy's error page says nothing that its status does not."""
    text = content[:COMPLAINT_CHARS].decode(errors="replace").strip()
    return "" if text.startswith("<") else text


def _retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0, float(value))
    with suppress(ValueError, OverflowError):
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    return None
