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
import re
import shlex
import signal
import sys
import time
import tty

_KEY = re.compile(r"\x1b\[20[01]~|\x1b\[[A-Z]|.", re.DOTALL)
_PASTE = float(os.environ.get("STAND_IN_PASTE_SECONDS", 0))
_DEAF = float(os.environ.get("STAND_IN_DEAF_SECONDS", 0))
_CHOICES = ("Yes", "Yes, and don't ask again for this command", "No")


class Agent:
    def __init__(self):
        self.said, self.draft, self.asking, self.doing = [], "", [], ""
        self.choice, self.is_pasting, self.typed_at, self.unshown = 1, False, 0, ""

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
        if self.asking:
            if key in ("\x1b", "\r"):
                is_allowed = key == "\r" and self.choice < len(_CHOICES)
                self.said.append(f"● {'Ran' if is_allowed else 'Skipped'} {self.asking[0]}")
                self.asking, self.choice = [], 1
            elif key in ("\x1b[A", "\x1b[B"):
                self.choice += 1 if key == "\x1b[B" else -1
            elif key == "\x0e":
                del self.asking[0]
        elif key == "\x1b":
            self.draft, self.doing = "think" if self.doing == "think" else self.draft, ""
        elif key in ("\x1b[200~", "\x1b[201~"):
            self.is_pasting = key == "\x1b[200~"
        elif key in "\r\n" and (self.is_pasting or time.monotonic() - self.typed_at < _PASTE):
            self.draft += "\n"
        elif key == "\x15":
            self.draft = ""
        elif key == "\r":
            text, self.draft = self.draft, ""
            self.prompt(text)
        elif key.isprintable():
            self.draft, self.typed_at = self.draft + key, time.monotonic()

    def draw(self):
        text, self.unshown = self.unshown + self.frame(), ""
        os.write(1, text.encode())

    def frame(self):
        columns, rows = os.get_terminal_size()
        rule = f"\x1b[38;5;244m{'─' * columns}\x1b[m"
        if self.asking:
            command, _, why = self.asking[0].partition(" # ")
            foot = [rule, " Bash command", "", f"   {command}", *[f"   {why}"] * bool(why), ""]
            foot.append(" Do you want to proceed?")
            foot += [
                f" {'❯' if n == self.choice else ' '} {n}. {text}"
                for n, text in enumerate(_CHOICES, 1)
            ]
            foot += ["", " Esc to cancel · Tab to amend"]
        else:
            foot = [f"\x1b[38;5;174m✻ {self.doing}…\x1b[m", ""] * bool(self.doing)
            hint = "esc to interrupt" if self.doing else "? for shortcuts"
            foot += [
                rule,
                *f"❯ {self.draft}".replace("\n", "\n  ").split("\n"),
                rule,
                f"  \x1b[38;5;244m{hint}\x1b[m",
            ]
        lines = [*self.said, "", *foot][-rows:]
        return "\x1b[?2026h\x1b[H\x1b[2J" + "\r\n".join(lines) + "\x1b[?2026l"


def main():
    agent = Agent()
    for text in sys.argv[1:]:
        agent.prompt(text)
    tty.setraw(0)
    os.write(1, b"\x1b[?1049h\x1b[?2004h")
    signal.signal(signal.SIGWINCH, lambda *_: agent.draw())
    agent.draw()
    while data := os.read(0, 1 << 16):
        if log := os.environ.get("STAND_IN_LOG"):
            with open(log, "ab") as file:
                file.write(data)
        for key in _KEY.findall(data.decode(errors="replace")):
            agent.press(key)
        agent.draw()


def command(*prompts, log=""):
    """The words that start it in a pane."""
    settings = "HERDR_AGENT=claude", f"STAND_IN_LOG={log}"
    return ["env", *settings, sys.executable, "-S", __file__, *prompts]


def install(mux, log=""):
    """As `claude`, on the PATH of the server's panes. Call it before the server starts."""
    (folder := mux.home / "agents").mkdir()
    (folder / "claude").write_text(f'#!/bin/sh\nexec {shlex.join(command(log=log))} "$@"\n')
    (folder / "claude").chmod(0o755)
    mux.env["PATH"] = f"{folder}:{mux.env['PATH']}"
    with (mux.home / ".tmux.conf").open("a") as config:
        config.write("set -g default-command 'exec sh'\n")  # a login shell would reset PATH


if __name__ == "__main__":
    main()
