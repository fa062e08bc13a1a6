"""Replies for the loopback model that behave as real providers are reported to."""

import json

from tests.rig.model import Completion, Fault, error, images_of, opinion, text_of

VOTE = json.dumps(opinion("approve"))


def tokens_in(body):
    return sum(len(text_of(message).encode()) for message in body["messages"]) // 4


def small_window(window=4096, content=VOTE):
    """Ollama cuts a prompt to its window, answers 200, and counts only what it read."""

    def reply(body):
        read = min(tokens_in(body), window)
        return Completion(content, usage={"prompt_tokens": read, "completion_tokens": 50})

    return reply


def allowance(limit, status=413, content=VOTE):
    """Groq counts the longest reply against the minute's tokens before it starts."""

    def reply(body):
        requested = tokens_in(body) + body.get("max_tokens", 32768)
        if requested <= limit:
            return content
        message = "Request too large for model `m` on tokens per minute (TPM): "
        return error(status, f"{message}Limit {limit}, Requested {requested}", type="tokens")

    return reply


def refusing(dislikes, fault, content=VOTE):
    return lambda body: fault if dislikes(body) else content


def has_format(body):
    return "response_format" in body


def has_system_message(body):
    return any(message["role"] == "system" for message in body["messages"])


def has_images(body):
    return bool(images_of(body))


def relayed(status, raw):
    """OpenRouter passes on another provider's error as a string inside its own."""
    raw = raw if isinstance(raw, str) else json.dumps(raw)
    return error(status, "Provider returned error", code=status, metadata={"raw": raw})


def filtered(reason):
    """Gemini's filter leaves a choice with no message."""
    return Fault(200, {"choices": [{"index": 0, "finish_reason": reason}]})


def quota_exceeded(delay):
    """Gemini's 429 is a list, and has no Retry-After header."""
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay}]
    return Fault(429, [{"error": {"code": 429, "message": "Over quota", "details": details}}], {})


CALLED_A_TOOL = error(
    400,
    "Tool choice is none, but model called a tool",
    code="tool_use_failed",
    failed_generation='{"name": "run", "arguments": {"code": "the context length is flagged"}}',
)
"""Groq's answer when a model calls a function although none was offered."""
