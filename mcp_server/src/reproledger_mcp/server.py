"""The tools as an MCP server."""

import inspect
from types import MethodType
from typing import Any

from mcp.server import MCPServer
from mcp.types import Tool, ToolAnnotations

from reproledger_mcp import __version__
from reproledger_mcp.guidance import INSTRUCTIONS
from reproledger_mcp.ledger import Ledger
from reproledger_mcp.tools.check_paper import check_paper
from reproledger_mcp.tools.check_references import check_references
from reproledger_mcp.tools.get_report import get_report
from reproledger_mcp.tools.how_to_verify import how_to_verify
from reproledger_mcp.tools.request_rerun import request_rerun
from reproledger_mcp.tools.search_reports import search_reports

_READ_ONLY = ToolAnnotations(
    read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)


def _brief_input(schema: dict[str, Any]) -> dict[str, Any]:
    """Drop the titles, which only repeat the arguments' names."""
    arguments = {
        name: {key: value for key, value in argument.items() if key != "title"}
        for name, argument in schema["properties"].items()
    }
    return {"type": "object", "properties": arguments, "required": schema.get("required", [])}


def _brief_output(schema: dict[str, Any]) -> dict[str, Any]:
    """Keep each field's type or values. What lies inside the fields would be repeated for every tool."""
    fields = {}
    for name, field in schema["properties"].items():
        types = [choice.get("type", "object") for choice in field.get("anyOf", [field])]
        fields[name] = {"type": types if types[1:] else types[0]}
        if "enum" in field:
            fields[name]["enum"] = field["enum"]
    return {"type": "object", "properties": fields}


class _Server(MCPServer):
    async def list_tools(self) -> list[Tool]:
        """An agent reads this list in every conversation, so it is kept under 10 KB."""
        tools = await super().list_tools()
        for tool in tools:
            tool.input_schema = _brief_input(tool.input_schema)
            tool.output_schema = _brief_output(tool.output_schema or {})
        return tools


def make_server(ledger: Ledger) -> MCPServer:
    server = _Server("reproledger", instructions=INSTRUCTIONS, version=__version__, log_level="WARNING")
    for tool in (check_paper, search_reports, get_report, how_to_verify, request_rerun, check_references):
        server.add_tool(
            MethodType(tool, ledger),  # Binding hides the ledger from the tool's arguments.
            title=tool.__name__.replace("_", " ").capitalize(),
            description=" ".join((inspect.getdoc(tool) or "").split()),
            annotations=_READ_ONLY,
        )
    return server
