"""`magi mcp` and `magi gate`: the commands that coding agents run."""

import signal
from enum import StrEnum
from typing import Annotated

import typer

from bot.cli.service import connect
from bot.client.address import server_address
from bot.client.interface import Client


class AgentName(StrEnum):
    CLAUDE_CODE = "claude-code"
    CODEX = "codex"
    GEMINI = "gemini"


def mcp() -> None:
    """Serve the MCP tools on stdio: for the server at MAGI_URL, or alone on the local ledger."""
    from bot.cli.persona import default_folder
    from bot.mcp.tools import build_server

    folder = None if server_address() else default_folder().resolve()

    async def serve(client: Client) -> None:
        await build_server(lambda: client, folder).run_stdio_async()

    # The SDK's read of stdin cannot be cancelled, so a signal must end the process outright.
    # The next command closes any vote that was running.
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and callable(signal.getsignal(number)):
            signal.signal(number, signal.SIG_DFL)
    connect(serve)


def gate(
    agent: Annotated[AgentName, typer.Argument(help="Whose hook this is.")],
    wait: Annotated[
        str | None,
        typer.Option(metavar="SECONDS", help="Keep it 20 or more below the hook's timeout."),
    ] = None,
) -> None:
    """As an agent's hook, send its plan to the channel, and deny until people have signed off."""
    from bot.gate.hook import run

    run(agent, () if wait is None else ("--wait", wait))
