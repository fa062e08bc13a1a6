"""The SDK's server, made to say why a call fails."""

from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from bot.client.interface import Json, Refused, Unreachable
from bot.mcp.answers import (
    refusal_text,
)
from core.findings import SetupError


class StrictServer(MCPServer):
    async def call_tool(self, name: str, arguments: Json, context: Any = None) -> Any:
        """The SDK would drop an unknown argument unsaid, and hide why a call was refused."""
        schemas = {tool.name: tool.input_schema for tool in await self.list_tools()}
        known = schemas[name]["properties"] if name in schemas else arguments
        if others := {key: arguments[key] for key in arguments if key not in known}:
            if name != "plan_submit" or arguments.keys() & {"plan", "text"}:
                raise ToolError(f"{name} takes {', '.join(known)}, and not {', '.join(others)}.")
            # The method's original tool takes the plan's members as its arguments.
            arguments = {key: arguments[key] for key in known if key in arguments}
            arguments["plan"] = others
        try:
            return await super().call_tool(name, arguments, context)
        except ToolError as error:
            match error.__cause__:
                case Refused() as refused:
                    raise ToolError(refusal_text(refused)) from None
                case SetupError() | Unreachable() | FileExistsError() as cause:
                    raise ToolError(str(cause)) from None
            raise
