"""Someone who has a page of the manual open, and types what it says."""

import re
import shlex
import time
from pathlib import Path
from typing import NamedTuple

from compat.guides.screens import look, print_screen
from compat.harness import wait_until

ROOT = Path(__file__).parents[2]
_PARTS = re.compile(r"^```(\w*)\n(.*?)^```|^#+ ([^\n]*)", re.DOTALL | re.MULTILINE)
_COMMIT = re.compile(r"\b[0-9a-f]{7}\b")
_KEY_SECONDS = 0.1


class Block(NamedTuple):
    heading: str
    language: str
    text: str


def blocks(page):
    heading = ""
    for language, text, title in _PARTS.findall(page.read_text()):
        heading = title or heading
        if not title:
            yield Block(heading, language, text)


class Reader:
    """It takes the page's commands in order. `mux` must have the default socket.

    Given `sizes`, it prints each screen that it looks at in each of them, and what commands print.
    """

    def __init__(self, mux, name, patience=30, sizes=()):
        self.mux, self.patience, self.directory, self.sizes = mux, patience, mux.home, sizes
        with (Path(mux.env["HOME"]) / ".tmux.conf").open("a") as config:
            # On a busy machine keys arrive together. A login shell would reset PATH.
            config.write("\nset -g assume-paste-time 0\nset -g default-command 'exec sh'\n")
        self.page = ROOT / "docs" / name
        self.left = [each for each in blocks(self.page) if each.language in ("sh", "console")]

    def quote(self, text):
        """Words that the page tells its reader to type."""
        assert f"`{text}`" in self.page.read_text(), text
        return text

    def open(self, heading):
        """A terminal on which the next commands run. They must stand under this heading."""
        block = self.left.pop(0)
        assert heading in block.heading, block
        is_console = block.language == "console"
        commands = re.findall(r"^\$ (.*)", block.text, re.MULTILINE) if is_console else [block.text]
        where = shlex.quote(str(Path(self.mux.env["HOME"]) / ".directory"))
        lines = f"cd {shlex.quote(str(self.directory))}", *commands, f"pwd > {where}"
        return self.mux.terminal(argv=["sh", "-ec", "\n".join(lines)], columns=110, rows=40)

    def run(self, heading, agrees=False):
        """What the next commands print, which must be what the page shows, if it shows any."""
        block, terminal = self.left[0], self.open(heading)
        if agrees:
            self.see(terminal, "[y/N]")
            terminal.type("y\r")
        printed = self.finish(terminal)
        if self.sizes:
            print_screen(block.text.strip(), printed)
        if block.language == "console":
            shown = re.sub(r"^\$ .*", "", block.text, flags=re.MULTILINE)
            assert _COMMIT.sub("", printed).split() == _COMMIT.sub("", shown).split(), printed
        return printed

    def finish(self, terminal):
        self.wait(lambda: terminal.read() or terminal.process.poll() is not None, terminal)
        assert terminal.process.returncode == 0, terminal.text
        self.directory = (Path(self.mux.env["HOME"]) / ".directory").read_text().strip()
        return terminal.text.strip()

    def press(self, terminal, *keys):
        for key in keys:
            terminal.type(key)
            time.sleep(_KEY_SECONDS)

    def see(self, terminal, text):
        self.wait(lambda: text in terminal.text, terminal)

    def look(self, terminal, title):
        look(terminal, title, self.sizes)

    def wait(self, condition, terminal):
        """The terminal is read meanwhile, since a client stalls if it is not."""
        return wait_until(
            lambda: terminal.read() or condition(), lambda: terminal.text, self.patience
        )
