"""`notification`: a message for the person at the terminal."""

from herdrmux.cli.herdr.declarations import Argument, Flag, Group, Subcommand
from herdrmux.cli.herdr.values import TEXT, choice

_CORNER = choice("CORNER", "top-left", "top-right", "bottom-left", "bottom-right", as_listed=True)

GROUP = Group(
    "Tell the user something",
    [
        Subcommand(
            "show",
            "Show a notification",
            "notification.show",
            [
                Argument("title", TEXT, "its title"),
                Flag("--body", TEXT, "more text"),
                Flag("--position", _CORNER, "where"),
                Flag("--sound", choice("SOUND", "none", "done", "request"), "default: none"),
            ],
            "Not showing it is no error: see .shown and .reason.",
        )
    ],
)
