"""`api`: the socket API as a whole."""

import json
from pathlib import Path

from herdrmux.cli.herdr.call import VerbCall
from herdrmux.cli.herdr.connection import PROTOCOL
from herdrmux.cli.herdr.declarations import Flag, Group, Subcommand
from herdrmux.cli.herdr.values import PATH
from herdrmux.errors import UserError


def _schema(call: VerbCall) -> None:
    from herdrmux.api.protocol.schema import schema
    from herdrmux.plugins import methods as plugin_methods  # noqa: F401
    from herdrmux.tasks import methods as task_methods  # noqa: F401

    document = schema()
    text = json.dumps(document, indent=2) + "\n"
    if path := call.values.get("output"):
        try:
            Path(path).write_text(text)
        except OSError as error:
            raise UserError(f"{path}: {error.strerror}") from None
        print(f"wrote the schema to {path}")
    elif call.wants_json:
        print(text, end="")
    else:
        requests = document["schemas"]["request"]["oneOf"]
        methods = sorted(each["properties"]["method"]["const"] for each in requests)
        print(f"protocol: {PROTOCOL}", f"methods: {len(methods)}", sep="\n")
        print(*(f"  {method}" for method in methods), sep="\n")
        print("For the whole schema, add --json or --output PATH.")


GROUP = Group(
    "Look at the socket API",
    [
        Subcommand("snapshot", "Show every workspace, tab, pane and agent", "session.snapshot"),
        Subcommand(
            "schema",
            "List the methods, or with --json print their JSON Schema",
            _schema,
            [Flag("--output", PATH, "write the schema to this file")],
            "It needs no server.",
        ),
    ],
)
