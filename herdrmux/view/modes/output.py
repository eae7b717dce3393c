"""View mode: copy mode on the output of a command that was run from a key or a prompt."""

from herdrmux.model.event_names import EventName
from herdrmux.model.operations.panes import enter_mode
from herdrmux.model.pane import Pane
from herdrmux.model.panes.scroll_times import ScrollTimes
from herdrmux.model.world import World
from herdrmux.terminal.emulator import Emulator
from herdrmux.view.modes.copy.document import Document, Point
from herdrmux.view.modes.copy.mode import CopyMode


def show_output(world: World, pane: Pane, text: str) -> None:
    """Add lines to the pane's view mode, entering it if need be."""
    mode = pane.mode
    if not isinstance(mode, ViewMode):
        mode = next((each for each in pane.modes if isinstance(each, ViewMode)), None)
        if mode is not None:
            pane.modes.remove(mode)
        enter_mode(world, pane, mode := mode or ViewMode(world, pane, pane))
    mode.add(text)
    world.publish(EventName.PANE_CHANGED, pane=pane)


class ViewMode(CopyMode):
    name = "view-mode"

    def _read_source(self) -> tuple[Document, Point]:
        self._emulator = Emulator(self.pane.width, self.pane.height, history_limit=1 << 30)
        self._emulator.screen.settings.alternate_screen = False
        self._scroll_times = ScrollTimes()
        self._line_break = ""  # held back, so that no empty row follows the last
        return Document.of(self._emulator.screen), Point(0, 0)

    def add(self, text: str) -> None:
        document, caret = self.document, self.caret
        body = text.removesuffix("\n")
        data = (self._line_break + body).replace("\n", "\r\n")
        self._line_break = text[len(body) :]
        self._emulator.feed(data.encode(errors="surrogateescape"))
        self._text_rows.forget()
        self._scroll_times.note(self._emulator.screen.history, self.world.clock())
        if caret.top > document.history_size:  # the output cleared the history
            caret.selection = None
            caret.put_on_top(Point(0, 0))
            self._document_changed()

    def resize(self, width: int, height: int) -> None:
        super().resize(width, height)
        screen = self._emulator.screen
        screen.columns, screen.lines = width, height
        screen.margins = screen.margins._replace(top=0, bottom=height - 1)
        y = max((y for y in range(height) if screen.row(y).text), default=0)
        screen.move_to(y, len(screen.row(y).text))

    def refresh(self) -> None:
        """There is no pane to read again."""
