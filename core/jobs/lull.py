"""Letting a burst of requests be stored and acknowledged before their jobs take the processor."""

import asyncio
from time import monotonic, thread_time

MOST_SECONDS = 1

_QUIET_PASS_SECONDS = 0.0005


class Lull:
    def __init__(self) -> None:
        self._line = asyncio.Lock()

    async def wait(self) -> None:
        """Return, one caller at a time, after a pass of the event loop that had little to do.

        After MOST_SECONDS on a loop that stays busy, any pass will do.
        """
        deadline = monotonic() + MOST_SECONDS
        async with self._line:
            while monotonic() < deadline:
                before = thread_time()
                await asyncio.sleep(0)
                if thread_time() - before < _QUIET_PASS_SECONDS:
                    return
