"""Keeping work on long texts off the event loop."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_LONG = 1000


async def in_thread_if_long(work: Callable[[], T], *texts: str) -> T:
    """For a short text, the trip to a thread would cost more than the work."""
    return await asyncio.to_thread(work) if sum(map(len, texts)) > _LONG else work()
