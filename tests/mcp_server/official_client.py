"""Runs in the second environment. Each line of input is one session of the official client."""

import functools
import json
import os
import sys

import anyio
from mcp import Client, StdioServerParameters

from reproledger_mcp.ledger import Ledger
from reproledger_mcp.server import make_server
from reproledger_mcp.sources import open_source


@functools.cache
def running_server(location):
    """It outlives a session, as a real one does, and starts in no time."""
    return make_server(Ledger(open_source(location)))


def target_of(transport, location):
    if transport == "stdio":
        arguments, environment = ["-m", "reproledger_mcp", location], {"PYTHONPATH": os.environ["PYTHONPATH"]}
        return StdioServerParameters(command=sys.executable, args=arguments, env=environment)
    return location if transport == "http" else running_server(location)


async def session(transport, location, calls, mode="auto"):
    async with Client(target_of(transport, location), mode=mode) as client:
        tools = [tool.model_dump() for tool in (await client.list_tools()).tools]
        results = [await client.call_tool(name, arguments) for name, arguments in calls]
    answers = [
        {"error": result.content[0].text} if result.is_error else result.structured_content
        for result in results
    ]
    return {"tools": tools, "answers": answers}


for line in sys.stdin:
    reply = anyio.run(functools.partial(session, **json.loads(line)))
    print(json.dumps(reply), flush=True)
