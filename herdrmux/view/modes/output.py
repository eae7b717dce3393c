"""View mode: the output of a command that was run from a key or a prompt."""

from herdrmux.model.client import Client
from herdrmux.model.operations.panes import enter_mode, leave_mode
from herdrmux.model.pane import Pane, PaneMode
from herdrmux.model.world import World
from herdrmux.terminal.emulator import Emulator
from herdrmux.terminal.keys import CTRL, ENTER, ESCAPE, Key, Mouse
from herdrmux.view.rows import Row

_QUIT = (Key("q"), Key("c", CTRL), ESCAPE, ENTER)


def show_output(world: World, pane: Pane, text: str) -> None:
    """Add lines to the pane's view mode, entering it if need be."""
    mode = pane.mode
    if not isinstance(mode, OutputMode):
        enter_mode(world, pane, mode := OutputMode(world, pane))
    mode.emulator.feed(text.replace("\n", "\r\n").encode(errors="surrogateescape"))
    world.publish("pane-changed", pane=pane)


class OutputMode(PaneMode):
    name = "view-mode"

    def __init__(self, world: World, pane: Pane) -> None:
        self._world, self._pane, self._top = world, pane, 0
        self.emulator = Emulator(pane.width, pane.height, history_limit=1 << 30)

    def rows(self, width: int, height: int) -> list[Row]:
        grid = self.emulator.screen.grid
        first = min(self._top - grid.history.size, 0)
        return [line.runs(0, width) for line in grid.lines(first, first + height)]

    def resize(self, width: int, height: int) -> None:
        self.emulator.screen.resize(height, width)

    def press(self, key: Key, client: Client | None, mouse: Mouse | None = None) -> None:
        page = self._pane.height - 1
        steps = {"Up": -1, "k": -1, "Down": 1, "j": 1, "PPage": -page, "NPage": page, " ": page}
        last = self.emulator.screen.grid.history.size
        self._top = min(max(self._top + steps.get(key.name, 0), 0), last)
        if key in _QUIT:
            leave_mode(self._world, self._pane)
