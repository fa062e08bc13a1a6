"""Waiting for what happens in another process."""

import asyncio

PATIENCE = 300


async def until(condition, every=0.05):
    """Return the condition's value once it is true."""
    async with asyncio.timeout(PATIENCE):
        while not (value := condition()):  # noqa: ASYNC110
            await asyncio.sleep(every)
    return value
