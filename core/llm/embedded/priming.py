"""Keeping the model's reading of its instructions on disk, since it takes a minute on two cores."""

import asyncio
import json
import logging
import secrets
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import aiohttp

log = logging.getLogger(__name__)

_WORTH_SAVING_TOKENS = 50


async def prime(
    address: str,
    api_key: str,
    slot: int,
    request: Mapping[str, Any],
    file: Path,
    report: Callable[[float], None],
) -> None:
    """Leave the request's prompt read in the slot. If that fails, the first call reads it.

    The server compares a restored slot with the prompt, so a stale or damaged file costs only time.
    """
    fragment = file.with_suffix(f".{secrets.token_hex(4)}.part")
    headers, patient = {"Authorization": f"Bearer {api_key}"}, aiohttp.ClientTimeout()
    once = aiohttp.TCPConnector(force_close=True)  # the server hangs up after a stream
    async with aiohttp.ClientSession(
        address, connector=once, headers=headers, timeout=patient
    ) as session:

        async def post(path: str, body: Mapping[str, Any], *, check: bool = True) -> Any:
            async with session.post(path, json=body, raise_for_status=check) as response:
                return await response.json()

        try:
            if await asyncio.to_thread(file.exists):  # or the server prints errors
                await post(f"/slots/{slot}?action=restore", {"filename": file.name}, check=False)
            if await _read(session, {**request, "id_slot": slot}, report) >= _WORTH_SAVING_TOKENS:
                await post(f"/slots/{slot}?action=save", {"filename": fragment.name})
                fragment.replace(file)
        except (aiohttp.ClientError, OSError) as error:
            log.info("The model could not be primed: %s", type(error).__name__)
        finally:
            fragment.unlink(missing_ok=True)


async def _read(
    session: aiohttp.ClientSession, request: Mapping[str, Any], report: Callable[[float], None]
) -> int:
    """Return how many tokens the model had not read before."""
    body, fresh = {**request, "stream": True, "return_progress": True}, 0
    async with session.post("/v1/chat/completions", json=body, raise_for_status=True) as response:
        async for line in response.content:
            match json.loads(line.removeprefix(b"data:")) if line.startswith(b"data: {") else None:
                case {"prompt_progress": {"processed": done, "total": total, "cache": cached}}:
                    report(done / total)
                    fresh = done - cached
    return fresh
