"""The demo's stand-in agent. It acts out three prompts, and reports its state with OSC 7501."""

import base64
import os
import sys
import termios
import textwrap
from pathlib import Path

from herdrmux.cli.demo import story
from herdrmux.cli.demo.stand_in import StandIn

# The failure comes after the question, so that the inbox opens on the question.
_MOMENT, _WHILE, _FOR_EVER = 0.7, 4.0, 86400.0


class DemoAgent(StandIn):
    idle_hint = "A stand-in agent: no model, no account"

    def __init__(self) -> None:
        super().__init__()
        self._state, self._message = "idle", ""

    def prompt(self, text: str) -> None:
        if text == "/exit":
            sys.exit()
        if not text.strip():
            return
        self._say(">", text)
        if text == story.ASKING.prompt:
            self.work("Writing the coupons", _MOMENT, self._ask)
        elif text == story.FAILING.prompt:
            self.work("Reading the prices", _WHILE, self._fail)
        elif text == story.WORKING.prompt:
            self.work("Profiling the search", _FOR_EVER, self._admit)
        elif self._state == "error":
            self.work("Adding the tax", _MOMENT, self._recover)
        else:
            self.work("Pretending to think", _MOMENT, self._admit)

    def interrupt(self) -> None:
        if self.doing:
            self._state, self._message = "idle", ""
        super().interrupt()

    def answer(self, is_allowed: bool) -> None:
        self.asking, self.choice = [], 1
        tests = "I pretended to run the tests." if is_allowed else "I left the tests alone."
        self.work("Finishing", _MOMENT, lambda: self._end("done", f"Coupons are in. {tests}"))

    def _ask(self) -> None:
        _write(story.ASKING)
        self.asking = ["python -m pytest # Test the new coupons"]

    def _fail(self) -> None:
        self._end("error", "API error 500 (staged for this demo)")

    def _recover(self) -> None:
        _write(story.FAILING)
        self._end("done", "Prices now include sales tax.")

    def _admit(self) -> None:
        self._end("done", "I am a stand-in. A real agent would have acted on that.")

    def _end(self, state: str, message: str) -> None:
        self._state, self._message = state, message
        self._say("✗" if state == "error" else "●", message)

    def _say(self, mark: str, text: str) -> None:
        width = max(os.get_terminal_size().columns, 10)
        self.said += [*textwrap.wrap(f"{mark} {text}", width, subsequent_indent="  "), ""]

    def frame(self) -> str:
        busy = "blocked" if self.asking else "working" if self.doing else ""
        message = base64.b64encode((self.doing if busy else self._message).encode()).decode()
        return f"{super().frame()}\x1b]7501;state={busy or self._state}:msg={message}\x1b\\"


def _write(part: story.Role) -> None:
    for name, text in part.files.items():
        Path(name).write_text(text)


def main() -> None:
    modes = termios.tcgetattr(0)
    try:
        DemoAgent().run()
    finally:
        os.write(1, b"\x1b]7501;state=clear\x1b\\\x1b[?2004l\x1b[?1049l")
        termios.tcsetattr(0, termios.TCSADRAIN, modes)


if __name__ == "__main__":
    main()
