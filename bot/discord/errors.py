"""Discord's error codes, sorted into what lasts and what may pass."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum
from http import HTTPStatus

from discord import HTTPException

from bot.chat.ports import MessageGone, Undeliverable
from core.jobs.errors import Busy
from core.locales import Phrase, phrase

log = logging.getLogger(__name__)


class Code(IntEnum):
    UNKNOWN_CHANNEL = 10003
    UNKNOWN_MESSAGE = 10008
    UNKNOWN_USER = 10013
    UNKNOWN_WEBHOOK = 10015
    DMS_TOO_FAST = 40003
    SENDING_PAUSED = 40004
    TOO_LARGE = 40005
    FEATURE_PAUSED = 40006
    TAG_REQUIRED = 40067
    MISSING_ACCESS = 50001
    DMS_CLOSED = 50007
    NOT_A_TEXT_CHANNEL = 50008
    MISSING_PERMISSION = 50013
    INVALID_TOKEN = 50027
    THREAD_ARCHIVED = 50083
    NO_SHARED_SERVER = 50278
    THREAD_EXISTS = 160004
    THREAD_LOCKED = 160005
    AUTOMOD = 200000
    AUTOMOD_TITLE = 200001
    HARMFUL_LINK = 240000


_SECONDS_BUSY = 1
"""For a rate limit that names no time. The library has waited out five already."""
SECONDS_PAUSED = 5
"""The least wait for a token to be replaced, or for Discord to let the bot send again."""
_PAUSES = (Code.DMS_TOO_FAST, Code.SENDING_PAUSED, Code.FEATURE_PAUSED)

_REASONS: dict[int, str] = {
    Code.UNKNOWN_CHANNEL: "discord.channel_gone",
    Code.TOO_LARGE: "discord.file_too_large",
    Code.TAG_REQUIRED: "discord.tag_required",
    Code.MISSING_ACCESS: "discord.no_access",
    Code.DMS_CLOSED: "discord.dms_closed",
    Code.NO_SHARED_SERVER: "discord.dms_closed",
    Code.UNKNOWN_USER: "discord.unknown_person",
    Code.MISSING_PERMISSION: "discord.cannot_post",
    Code.THREAD_ARCHIVED: "discord.thread_closed",
    Code.THREAD_LOCKED: "discord.thread_closed",
    Code.AUTOMOD: "discord.automod",
    Code.AUTOMOD_TITLE: "discord.automod",
    Code.HARMFUL_LINK: "discord.automod",
}


def is_lasting(error: HTTPException) -> bool:
    passing = error.status >= 500 or error.status == HTTPStatus.REQUEST_TIMEOUT
    return not passing and _wait_after(error) is None


def is_expired(error: HTTPException) -> bool:
    """Whether an interaction's token has run out, which Discord says in two ways."""
    return error.code in (Code.UNKNOWN_WEBHOOK, Code.INVALID_TOKEN)


@contextmanager
def explained(*, missing_permission: Phrase | None = None) -> Iterator[None]:
    """Turn Discord's lasting refusals into the port's errors, and let the rest pass."""
    try:
        yield
    except HTTPException as error:
        if (seconds := _wait_after(error)) is not None:
            log.warning(
                "Discord answered %s (code %s), so a job waits %s s",
                error.status,
                error.code,
                seconds,
            )
            raise Busy(seconds) from error
        if not is_lasting(error):
            raise
        if error.code == Code.UNKNOWN_MESSAGE:
            raise MessageGone from error
        if error.code == Code.MISSING_PERMISSION and missing_permission:
            raise Undeliverable(missing_permission) from error
        if error.code in _REASONS:
            raise Undeliverable(phrase(_REASONS[error.code])) from error
        raise Undeliverable(phrase("discord.refused", error=error.code or error.status)) from error


@contextmanager
def if_allowed() -> Iterator[None]:
    """Skip the rest of a step that Discord refuses for good."""
    try:
        yield
    except HTTPException as error:
        if not is_lasting(error):
            raise


def _wait_after(error: HTTPException) -> float | None:
    """How long to wait, if waiting is what this error asks for."""
    if error.status == HTTPStatus.TOO_MANY_REQUESTS or error.status >= 500:
        # The library obeys Discord's own limits, but not a ban by Cloudflare.
        with suppress(ValueError):
            return max(int(error.response.headers.get("Retry-After", "")), _SECONDS_BUSY)
    if error.status == HTTPStatus.TOO_MANY_REQUESTS:
        return _SECONDS_BUSY
    unauthorised = error.status == HTTPStatus.UNAUTHORIZED and not is_expired(error)
    return SECONDS_PAUSED if unauthorised or error.code in _PAUSES else None
