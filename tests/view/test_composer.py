"""Each expected screen is what tmux 3.6a showed at 24x6, written as in the screen cases."""

from types import SimpleNamespace

import pytest

from compat.harness.worlds import add_session, empty_world, split
from compat.recorded.screens import describe_row
from herdrmux.model.client import Client, Terminal
from herdrmux.model.layout.tree import Axis
from herdrmux.model.operations.layouts import set_zoom
from herdrmux.model.variables.context import FormatContext
from herdrmux.view.composer import Composer

X, Y = Axis.X, Axis.Y
SCREENS = [
    (
        {},
        [],
        [
            ">",
            ">",
            ">",
            ">",
            ">",
            "> {fg=black,bg=green}[0] 0:one*         right",
            "? cursor (0, 0)",
        ],
    ),
    (
        {},
        [X, Y],
        [
            ">             │",
            ">             │",
            ">             {fg=green}├───────────",
            ">             {fg=green}│",
            ">             {fg=green}│",
            "> {fg=black,bg=green}[0] 0:one*         right",
            "? cursor (13, 3)",
        ],
    ),
    (
        {"status-position": "top"},
        [],
        [
            "> {fg=black,bg=green}[0] 0:one*         right",
            ">",
            ">",
            ">",
            ">",
            ">",
            "? cursor (0, 1)",
        ],
    ),
    (
        {"status": "off"},
        [X],
        [
            ">             │",
            ">             │",
            ">             │",
            ">             │",
            ">             {fg=green}│",
            ">             {fg=green}│",
            "? cursor (13, 0)",
        ],
    ),
    (
        {"pane-border-lines": "double"},
        [Y, X],
        [
            ">",
            ">",
            "> ════════════{fg=green}╦═══════════",
            ">             {fg=green}║",
            ">             {fg=green}║",
            "> {fg=black,bg=green}[0] 0:one*         right",
            "? cursor (13, 3)",
        ],
    ),
    (
        {"pane-border-status": "top", "pane-border-format": "#P"},
        [X],
        [
            "> ──0─────────┬{fg=green}──1────────",
            ">             │",
            ">             │",
            ">             {fg=green}│",
            ">             {fg=green}│",
            "> {fg=black,bg=green}[0] 0:one*         right",
            "? cursor (13, 1)",
        ],
    ),
    (
        {"status-style": "bg=blue", "status-justify": "right"},
        [],
        [
            ">",
            ">",
            ">",
            ">",
            ">",
            "> {bg=blue}[0]          0:one*right",
            "? cursor (0, 0)",
        ],
    ),
]
ZOOMED = [
    ">",
    ">",
    ">",
    ">",
    ">",
    "> {fg=black,bg=green}[0] 0:one*Z        right",
    "? cursor (0, 0)",
]


class Attached:
    def __init__(self, options, axes):
        self.world = world = empty_world()
        for name, value in {"status-right": "right", **options}.items():
            (world.window_options if "pane" in name else world.session_options).own[name] = value
        self.session = add_session(world, "0", "one", (24, 5 + ("status" in options)))
        self.window = self.session.current.window
        for axis in axes:
            split(world, self.window, axis)
        client = Client(None, 0, 0, terminal=Terminal(width=24, height=6), session=self.session)
        client.flags.add("UTF-8")
        self.composer = Composer(FormatContext(world, client), client)

    def screen(self):
        frame = self.composer.compose(self.session)
        lines = (SimpleNamespace(runs=lambda *_, row=row: row) for row in frame.rows)
        rows = [f"> {describe_row(line, 24)}".rstrip(" ") for line in lines]
        return [*rows, f"? cursor {frame.state.cursor}"]


@pytest.mark.parametrize(("options", "axes", "expected"), SCREENS)
def test_borders_status_line_and_cursor(options, axes, expected):
    assert Attached(options, axes).screen() == expected


def test_a_zoom_shows_once_the_surroundings_are_invalidated():
    attached = Attached({}, [X])
    attached.screen()
    set_zoom(attached.world, attached.window, True)
    attached.composer.invalidate()
    assert attached.screen() == ZOOMED


def test_a_panes_text_shows_in_the_next_frame():
    attached = Attached({}, [X])
    attached.screen()
    attached.window.active.emulator.feed("终端".encode())
    first, *_, cursor = attached.screen()
    assert (first, cursor) == (">             │终端", "? cursor (17, 0)")
