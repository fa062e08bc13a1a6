"""Reading a provider's HTTP response, which need not be what its status says."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from core.llm.failures import Cause, Failure, cause_of
from core.llm.retry_after import retry_after
from core.llm.tokens import Usage
from core.prompts.reading import storable

COMPLAINT_CHARS = 4000

_CUT = re.compile(r"length|max.?(?:output.)?tokens|window.exceeded", re.I)
_FILTERED = re.compile(
    r"filter|refus|safety|prohibit|block|recitation|spii|sensitive|guardrail|moderat|policy", re.I
)
_BROKEN = re.compile(r"error|insufficient|malformed|abort|other", re.I)
_USUAL = re.compile(r"stop|eos|end|complete|normal|call", re.I)
_QUOTATIONS = ("failed_generation", "flagged_input", "input")
"""Parts of an error that repeat the model or the prompt, whose words must not pass for a cause."""


@dataclass(frozen=True)
class Completion:
    text: str
    reasoning: str
    cut: bool
    usage: Usage


def read_response(status: int, headers: Mapping[str, str], content: bytes) -> Completion:
    """Return what the model said, or raise a Failure."""
    try:
        return _completion(status, content)
    except Failure as failure:
        failure.retry_after = retry_after(headers, content)
        raise


def _completion(status: int, content: bytes) -> Completion:
    body = _json(content.decode("utf-8-sig", "replace"))
    match body:
        case (
            {"error": error}
            | {"errors": [error, *_]}
            | [{"error": error}, *_]
            | {"choices": [{"error": error}, *_]}
        ) if error:
            raise _failure(status, error)
        case _ if status >= 300:
            raise _failure(status, body or _plain_text(content))
        case {"choices": [dict(choice), *_]} if choice.keys() & {"message", "finish_reason"}:
            return _chosen(choice, _usage(body))
        case {"promptFeedback": {"blockReason": str(reason)}}:
            raise Failure(Cause.DECLINED, message=reason)
        case {"base_resp": {"status_msg": str(message)}} | {"msg": str(message)} if message:
            raise _failure(status, message)
        case {"choices": []} | {"choices": None, "usage": dict()}:
            raise Failure(Cause.PROVIDER_DOWN, status, "no completion")
    if content.lstrip()[:1] in (b"", b"{") and body is None:
        raise Failure(Cause.PROVIDER_DOWN, status, "empty or incomplete response")
    raise Failure(Cause.NOT_AN_API, status)


def filled_fields(part: object) -> dict[str, Any]:
    """Those that hold something, with any that a gateway has set apart as the provider's."""
    if not isinstance(part, dict):
        return {}
    apart = part.get("provider_specific_fields")
    layers = (apart if isinstance(apart, dict) else {}, part)
    return {name: value for layer in layers for name, value in layer.items() if value}


def _chosen(choice: Mapping[str, Any], usage: Usage) -> Completion:
    message = filled_fields(choice.get("provider_specific_fields")) | filled_fields(
        choice.get("message")
    )
    reasons = (_text(choice.get(name)) for name in ("finish_reason", "native_finish_reason"))
    ending = ", ".join(dict.fromkeys(filter(None, reasons)))
    if refusal := message.get("refusal"):
        raise Failure(Cause.DECLINED, message=_text(refusal))
    if _FILTERED.search(ending):
        raise Failure(Cause.DECLINED, message=ending)
    text = _text(message.get("content"))
    if ending.startswith("error") or (_BROKEN.search(ending) and not text.strip()):
        raise Failure(Cause.PROVIDER_DOWN, message=f"the reply ended with {ending}")
    thoughts = (_text(value) for name, value in message.items() if re.match("reason|think", name))
    reasoning = next(filter(None, thoughts), "")
    cut = bool(_CUT.search(ending))
    if not (text.strip() or cut):
        if message.get("tool_calls") or message.get("function_call"):
            said = "the model called a function, and none was offered"
            raise Failure(Cause.BAD_REQUEST, message=said, complaint=said)
        if ending and not (reasoning or _USUAL.search(ending)):  # a filter that we do not know
            raise Failure(Cause.DECLINED, message=ending)
    return Completion(storable(text), storable(reasoning), cut, usage)


def _text(content: object) -> str:
    match content:
        case str(text) | {"type": "text" | "reasoning.text", "text": str(text)}:
            return text
        case list(parts):
            return "".join(_text(part) for part in parts if not isinstance(part, list))
    return ""


def _usage(body: Mapping[str, Any]) -> Usage:
    usage = _counts(body.get("usage"))
    details = _counts(body["usage"].get("prompt_tokens_details")) if usage else {}
    cached = [
        count
        for name, count in (usage | details | _counts(body.get("timings"))).items()
        if "cache" in name and "miss" not in name
    ]
    return Usage(
        read=usage.get("prompt_tokens") or usage.get("input_tokens", 0),
        cached=sum(set(cached)),  # gateways give one count under several names
        written=usage.get("completion_tokens") or usage.get("output_tokens", 0),
        total=usage.get("total_tokens", 0),
    )


def _counts(part: object) -> dict[str, int]:
    entries = part.items() if isinstance(part, dict) else ()
    return {name: n for name, n in entries if isinstance(n, int) and 0 <= n < 2**24}


def _failure(status: int, error: object) -> Failure:
    message = ""
    for layer in (error, _relayed(error)):
        match layer:
            case {"code": int(code)} if not 300 <= status < 500 and 400 <= code < 600:
                status = code
        match layer:
            case (
                str(said) | {"message": str(said)} | {"detail": str(said)} | {"msg": str(said)}
            ) if said:
                message = said[:COMPLAINT_CHARS]
    if isinstance(error, dict):
        error = [_unquoted(part) for part in (_relayed(error), error)]
    complaint = str(error)[:COMPLAINT_CHARS]
    return Failure(cause_of(status, complaint), status, message, complaint)


def _relayed(error: object) -> object:
    """The error of the provider behind a gateway, which says more than the gateway's own."""
    match error:
        case {"metadata": {"raw": raw}}:
            inner = (
                _json(raw) or _plain_text(storable(raw).encode()) if isinstance(raw, str) else raw
            )
            match inner:
                case {"error": cause} | [{"error": cause}, *_]:
                    return cause
            return inner
    return None


def _unquoted(error: object) -> object:
    if not isinstance(error, dict):
        return error
    return {name: part for name, part in error.items() if name not in (*_QUOTATIONS, "metadata")}


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _plain_text(content: bytes) -> str:
    """A proxy's error page says nothing that its status does not."""
    text = content[:COMPLAINT_CHARS].decode(errors="replace").strip()
    return "" if text.startswith("<") else text
