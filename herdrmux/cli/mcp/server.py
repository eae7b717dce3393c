"""Offering one set of tools on standard input and output."""

import asyncio
import inspect
import json
from collections.abc import Callable
from functools import wraps
from typing import Any

from mcp.server import MCPServer
from mcp.types import CallToolResult, TextContent

from herdrmux import __version__
from herdrmux.cli.herdr.connection import ApiClient
from herdrmux.cli.herdr.declarations import Json
from herdrmux.cli.herdr.servers import own_pane
from herdrmux.cli.mcp.actions import Actions
from herdrmux.cli.mcp.manager_tools import ManagerTools
from herdrmux.cli.mcp.wide_tools import WideTools
from herdrmux.cli.threads import on_own_thread
from herdrmux.errors import CodedError


def serve(api: ApiClient, is_manager: bool) -> None:
    pane = own_pane(api)
    outside = "This runs outside a herdrmux pane, so it has no tools."
    server = MCPServer(
        "herdrmux", instructions=None if pane else outside, version=__version__, log_level="ERROR"
    )
    if pane:
        tools = (ManagerTools if is_manager else WideTools)(Actions(api, pane))
        for name in vars(type(tools)):
            if name.startswith("herdr_"):
                tool = getattr(tools, name)
                about = " ".join((inspect.getdoc(tool) or "").split())
                server.add_tool(
                    _wrapped(tool, tools.failure), description=about, structured_output=False
                )
    server.run()


def _wrapped(
    tool: Callable[..., Json], failure: Callable[[CodedError], Json]
) -> Callable[..., Any]:
    @wraps(tool)
    async def call(**arguments: Any) -> CallToolResult:
        try:
            work = on_own_thread(lambda: tool(**arguments))
            answer, has_failed = await asyncio.wrap_future(work), False
        except CodedError as error:
            answer, has_failed = failure(error), True
        text = TextContent(type="text", text=json.dumps(answer, ensure_ascii=False))
        return CallToolResult(content=[text], structured_content=answer, is_error=has_failed)

    return call
