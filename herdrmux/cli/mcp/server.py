"""Offering one set of tools on standard input and output."""

import asyncio
import inspect
import json
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.types import CallToolResult, InputRequiredResult, TextContent, Tool, ToolAnnotations

from herdrmux import __version__
from herdrmux.cli.herdr.connection import ApiClient
from herdrmux.cli.herdr.declarations import Json
from herdrmux.cli.herdr.servers import inherited_pane
from herdrmux.cli.mcp.actions import CONVERSATION, Actions
from herdrmux.cli.mcp.manager_tools import ManagerTools
from herdrmux.cli.mcp.wide_tools import WideTools
from herdrmux.errors import CodedError
from herdrmux.system.loop.threads import on_own_thread

_LOOKING = ("herdr_overview", "herdr_read", "herdr_wait")
_ADDING = ("herdr_layout", "herdr_create")


def serve(api: ApiClient, is_manager: bool) -> None:
    if pane := inherited_pane(api):
        _ToolServer((ManagerTools if is_manager else WideTools)(Actions(api, pane))).run()
    else:
        outside = "This runs outside a herdrmux pane, so it has no tools."
        MCPServer("herdrmux", instructions=outside, version=__version__, log_level="ERROR").run()


class _ToolServer(MCPServer):
    def __init__(self, tools: ManagerTools | WideTools) -> None:
        super().__init__("herdrmux", version=__version__, log_level="ERROR")
        self._offered = tools
        for name in vars(type(tools)):
            if name.startswith("herdr_"):
                tool = getattr(tools, name)
                self.add_tool(
                    self._wrapped(tool),
                    description=" ".join((inspect.getdoc(tool) or "").split()),
                    annotations=_annotations(name),
                    structured_output=False,
                )

    async def list_tools(self) -> list[Tool]:
        tools = await super().list_tools()
        for tool in tools:
            tool.input_schema["additionalProperties"] = False
        return tools

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        """A mistyped argument must not be dropped: the call would then act on a default."""
        for tool in await self.list_tools():
            known = tool.input_schema["properties"]
            if tool.name == name and (unknown := sorted(arguments.keys() - known.keys())):
                message = f"{name} takes no {', '.join(unknown)}; it takes {', '.join(known)}"
                return self._failure(CodedError("invalid_params", message))
        meta = context.request_context.meta if context else None
        CONVERSATION.set(str(dict(meta or {}).get("threadId") or ""))
        return await super().call_tool(name, arguments, context)

    def _wrapped(self, tool: Callable[..., Json]) -> Callable[..., Any]:
        @wraps(tool)
        async def call(**arguments: Any) -> CallToolResult:
            try:
                return _result(await asyncio.wrap_future(on_own_thread(partial(tool, **arguments))))
            except CodedError as error:
                return self._failure(error)

        return call

    def _failure(self, error: CodedError) -> CallToolResult:
        return _result(self._offered.failure(error), has_failed=True)


def _annotations(name: str) -> ToolAnnotations:
    """Whatever types at a program may do all that the program can."""
    is_contained = name in (*_LOOKING, *_ADDING)
    return ToolAnnotations(
        read_only_hint=name in _LOOKING,
        destructive_hint=not is_contained,
        idempotent_hint=name in _LOOKING,
        open_world_hint=not is_contained and name != "herdr_close",
    )


def _result(answer: Json, has_failed: bool = False) -> CallToolResult:
    text = TextContent(type="text", text=json.dumps(answer, ensure_ascii=False))
    return CallToolResult(content=[text], structured_content=answer, is_error=has_failed)
