"""A small program that looks and answers like Claude Code, for tests and for the picture.

Run with HERDR_AGENT=claude. Its arguments are taken as prompts, and so is what is typed at it:

    run COMMAND   ask whether to run it; `A && B` asks about one, and after Ctrl+N about the other
    work TEXT     stay busy until Escape
    brief TEXT    be busy for one frame, written together with the next, and repeat it
    instant TEXT  show the prompt and a reply, without ever looking busy
    late SECONDS  show nothing for that long, then have a brief turn
    think         stay busy until Escape, which puts the prompt back in the box
    /exit         end
    TEXT          repeat it

With STAND_IN_LOG set, every byte that it reads is appended to that file. With
STAND_IN_PASTE_SECONDS, an Enter that soon after other input is a line break, as for some agents.
With STAND_IN_DEAF_SECONDS, a dialog ignores keys for that long.
"""

import os
import shlex
import sys
import time

if sys.flags.no_site:  # -S starts it more quickly, but hides what is installed
    sys.path.insert(0, os.path.join(os.path.dirname(__file__), "../.."))

from herdrmux.cli.demo.stand_in import StandIn

_PASTE = float(os.environ.get("STAND_IN_PASTE_SECONDS", 0))
_DEAF = float(os.environ.get("STAND_IN_DEAF_SECONDS", 0))


class Agent(StandIn):
    def __init__(self):
        super().__init__()
        self.typed_at, self.unshown = 0, ""

    def prompt(self, text):
        verb, _, rest = text.partition(" ")
        if verb == "run":
            self.asking, self.asked_at = rest.split(" && "), time.monotonic()
        elif verb == "work":
            self.doing = rest
        elif text == "think":
            self.doing = text
        elif text == "/exit":
            sys.exit()
        elif verb == "instant":
            self.said += [f"> {text}", "", "● Here it is."]
        elif verb == "late":
            self.draw()
            time.sleep(float(rest))
            self.prompt("brief at last")
        elif verb == "brief":
            self.doing = "Thinking"
            self.unshown, self.doing = self.frame(), ""
            self.prompt(rest)
        else:
            self.said += [f"● {line}" if line else "" for line in text.split("\n")]

    def press(self, key):
        if self.asking and time.monotonic() - self.asked_at < _DEAF:
            return
        if self.asking and key == "\x0e":
            del self.asking[0]
        elif not self.asking and key in "\r\n" and time.monotonic() - self.typed_at < _PASTE:
            self.draft += "\n"
        else:
            if not self.asking and key.isprintable():
                self.typed_at = time.monotonic()
            super().press(key)

    def interrupt(self):
        self.draft = "think" if self.doing == "think" else self.draft
        super().interrupt()

    def receive(self, data):
        if log := os.environ.get("STAND_IN_LOG"):
            with open(log, "ab") as file:
                file.write(data)
        super().receive(data)

    def draw(self):
        text, self.unshown = self.unshown + self.frame(), ""
        os.write(1, text.encode())


def main():
    agent = Agent()
    for text in sys.argv[1:]:
        agent.prompt(text)
    agent.run()


def command(*prompts, log=""):
    """The words that start it in a pane."""
    settings = "HERDR_AGENT=claude", f"STAND_IN_LOG={log}"
    return ["env", *settings, sys.executable, "-S", __file__, *prompts]


def install(mux, log="", words=None):
    """As `claude`, on the PATH of the server's panes. Call it before the server starts."""
    (folder := mux.home / "agents").mkdir()
    line = shlex.join(words or command(log=log))
    (folder / "claude").write_text(f'#!/bin/sh\nexec {line} "$@"\n')
    (folder / "claude").chmod(0o755)
    mux.env["PATH"] = f"{folder}:{mux.env['PATH']}"
    with (mux.home / ".tmux.conf").open("a") as config:
        config.write("set -g default-command 'exec sh'\n")  # a login shell would reset PATH


if __name__ == "__main__":
    main()
