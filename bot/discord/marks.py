"""How a post is known again by its key: for minutes by its nonce, and for good by a mark.

Discord keeps no metadata on a message and gives no nonce back, so the mark is in the content.
"""

import re
from hashlib import sha256

from bot.discord import limits

_INVISIBLE = "\u2061\u2062\u2063\u2064"
MARK_LENGTH = 16
_MARK = re.compile(f"[{_INVISIBLE}]{{{MARK_LENGTH}}}")


def nonce_of(key: str) -> str:
    """For a few minutes, Discord answers a repeated nonce with the first message."""
    return sha256(key.encode()).hexdigest()[: limits.NONCE]


def mark_of(key: str) -> str:
    digest = sha256(key.encode()).digest()
    return "".join(_INVISIBLE[byte % len(_INVISIBLE)] for byte in digest[:MARK_LENGTH])


def unmarked(text: str) -> str:
    return _MARK.sub("", text)
