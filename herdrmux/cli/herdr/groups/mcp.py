"""`mcp`: the API as tools for a model."""

from importlib.util import find_spec

from herdrmux.cli.failure import Failure
from herdrmux.cli.herdr.call import VerbCall
from herdrmux.cli.herdr.declarations import Flag, Group, Subcommand


def _serve(call: VerbCall) -> None:
    if find_spec("mcp") is None:
        raise Failure(
            "the MCP server needs an extra; in herdrmux's source, run: uv tool install '.[mcp]'"
        )
    from herdrmux.cli.mcp.server import serve

    serve(call.api, "manager" in call.values)


GROUP = Group(
    "Serve tools to a model over MCP",
    [
        Subcommand(
            "",
            "Serve MCP on standard input and output",
            _serve,
            [Flag("--manager", None, "eight narrow tools in place of five wide ones")],
            "Outside a pane it offers no tools.",
        )
    ],
)
