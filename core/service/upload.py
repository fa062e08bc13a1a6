"""A file that an entrance has been handed."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Upload:
    """A file that has not been fetched yet. `read` raises Refusal if it cannot be."""

    name: str
    size: int
    read: Callable[[], Awaitable[bytes]]
    media_type: str = ""
    """As the platform gives it, such as `image/png`, without parameters. It may be empty."""
    author: str | None = None
    """Who shared it, if that is not the caller."""

    @classmethod
    def of(cls, name: str, data: bytes) -> Self:
        async def read() -> bytes:
            return data

        return cls(name, len(data), read)
