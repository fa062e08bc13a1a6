"""`/mcp`. The SDK is large and slow to import, so the first request with a good token does it."""

import asyncio
from importlib import import_module

from fastapi import APIRouter, Response

from bot.api.callers import Reader, Service
from bot.client.local import LocalClient

router = APIRouter(include_in_schema=False)


@router.post("/mcp")
async def mcp(magi: Service, caller: Reader) -> Response:
    http = await asyncio.to_thread(import_module, "bot.mcp.http")
    response: Response = http.McpResponse(LocalClient(magi, caller))
    return response
