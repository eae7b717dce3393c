"""Following `herdrmux demo` as its guide says, and seeing that it leaves nothing."""

import time

import psutil

from compat.harness import wait_until
from herdrmux.system.processes import environment_value

_HOME_KEY, _QUESTION = "\x1b[H", "Do you want to proceed?"
_PATIENCE = 60


class DemoTour:
    """`mux` is the user's own setting: a HOME, and perhaps a server, which the demo must spare."""

    def __init__(self, mux, *before, **size):
        self.folder = mux.home / "tmp"
        self.folder.mkdir(exist_ok=True)
        mux.env["TMPDIR"] = str(self.folder)
        self.terminal = mux.terminal(argv=[*before, mux.executable, "demo"], **size)

    def see(self, text):
        terminal = self.terminal
        wait_until(lambda: text in terminal.text, lambda: terminal.text, _PATIENCE)

    def press(self, *keys):
        for key in keys:
            self.terminal.type(key)
            time.sleep(0.2)  # as a person types; keys that come together count as a paste

    def open_inbox(self, prefix="\x02"):
        self.see("1 of 3")
        self.press(prefix, "G")
        self.see(_QUESTION)

    def follow(self):
        self.open_inbox()
        time.sleep(0.6)  # the inbox takes no answer to a question that has only just appeared
        self.press("y")
        self.see("2 of 3")
        self.see("API error 500")
        self.press(_HOME_KEY, "r", "again", "\r")
        self.see("3 of 3")
        self.see("Prices now")
        self.press(_HOME_KEY, "d")
        self.see("from coupons import")
        self.press("M")
        self.see("Merge coupons into main?")
        self.press("m")
        self.see("coupons is merged into main")

    def leftovers(self):
        homes = {pid: environment_value(pid, "HOME") for pid in psutil.pids()}
        running = [pid for pid, home in homes.items() if home.startswith(f"{self.folder}/")]
        return [*self.folder.iterdir(), *running]

    def end(self, keys="\x03"):
        self.press(*keys)
        self.see("The demo has ended")
        assert not self.leftovers(), self.leftovers()
