"""From the user's terminal to the bytes that a program reads."""

import os
import threading

import pytest

from herdrmux.terminal import modes
from herdrmux.terminal.sequences.keyboard_requests import kitty_flags

PREFIX = "\x02"
SHIFT_ENTER = "\x1b[13;2u\x1b[27;2;13~"


class Reader:
    """An attached terminal, and a program in its pane that writes down what it reads."""

    def __init__(self, mux):
        self.mux, self._count = mux, 0
        (mux.home / ".tmux.conf").write_text("set -g assume-paste-time 0\n")
        self.terminal = mux.terminal("new", "cat", columns=300)
        self.terminal.wait_for("[0]")

    def start(self, request="", before_reading=":"):
        self._count += 1
        self.file, self._seen = self.mux.home / f"read{self._count}", 0
        self.file.touch()
        ready = f"ready{self._count}"
        script = f"stty raw -echo; printf '{request}{ready}'; {before_reading}; cat >{self.file}"
        self.mux("respawn-pane", "-k", script)
        self.terminal.wait_for(ready)

    def gets(self, typed=""):
        """What the program has read since the last call."""
        self.terminal.type(typed + "§")
        self.terminal.wait_until(
            lambda: self.file.read_bytes()[self._seen :].endswith("§".encode())
        )
        data = self.file.read_bytes()[self._seen :]
        self._seen += len(data)
        return data.decode()[:-1]


@pytest.fixture
def reader(mux):
    return Reader(mux)


def asked_of(terminal):
    return terminal.screen.declared.modify_other_keys, kitty_flags(terminal.screen)


def test_shift_enter_reaches_only_a_program_that_asks(reader):
    terminal = reader.terminal
    reader.start()
    assert reader.gets(SHIFT_ENTER) == "\r\r" and asked_of(terminal) == (0, 0)

    reader.start("\x1b[>1u")
    terminal.wait_until(lambda: any(asked_of(terminal)))
    assert reader.gets(SHIFT_ENTER + "\r\x1b[99;5u") == "\x1b[13;2u\x1b[13;2u\r\x1b[99;5u"
    assert reader.gets("\x1b[98;5u\x1b[98;5u") == "\x1b[98;5u"  # the prefix, twice

    reader.start("\x1b[>4;2m")
    assert reader.gets(SHIFT_ENTER + "\r\x1b[99;5u") == "\x1b[27;2;13~\x1b[27;2;13~\r\x03"

    reader.start()
    terminal.wait_until(lambda: asked_of(terminal) == (0, 0))


def test_a_job_that_dies_in_a_keyboard_mode_leaves_its_shell_usable(mux):
    terminal = mux.terminal("new", "-n", "shell", "PS1=ready: bash --norc")
    terminal.wait_for("ready:")
    terminal.type("sh -c 'printf \"\\033[>1u\"; read x'\r")
    terminal.wait_until(lambda: any(asked_of(terminal)))
    terminal.type("\r")
    terminal.wait_until(lambda: terminal.text.count("ready:") == 2)
    terminal.type("junk\x1b[117;5uecho $((6 * 7))\r")
    terminal.wait_for("\n42")
    terminal.wait_until(lambda: asked_of(terminal) == (0, 0))


def test_keys_reach_the_pane_as_themselves_typed_or_sent(reader):
    keys = {
        "BTab": "\x1b[Z",
        "C-j": "\n",
        "C-_": "\x1f",
        "M-A": "\x1bA",
        "C-Space": "\0",
        "KP5": "\x1bOu",
        "KPEnter": "\x1bOM",
        "Up": "\x1bOA",
        "C-S-Left": "\x1b[1;6D",
        **{f"F{n}": f"\x1bO{letter}" for n, letter in enumerate("PQRS", 1)},
    }
    spelled = "".join(keys.values())
    reader.start("\x1b[?1h\x1b=")
    assert reader.gets(spelled) == spelled
    reader.mux("send-keys", *keys)
    assert reader.gets() == spelled
    assert reader.gets("\x1b[97;1:1u\x1b[97;1:3u") == "a"

    reader.mux("bind", "-n", "ö", "send", "1", ";", "bind", "|", "send", "2")
    assert reader.gets(f"ö{PREFIX}|{PREFIX}\x1b[60:124;2u") == "122"


def test_late_and_broken_up_reports_are_never_typed(reader):
    reader.mux("set", "-s", "escape-time", "0")
    reader.start()
    for report in ("\x1b[?62;22c", "\x1b]11;rgb:0000/0000/0000\x1b\\", "\x1bP>|foot(1.2)\x1b\\"):
        reader.terminal.type_apart(report[:5])
        assert reader.gets(report[5:] + "\x1b[I") == ""


def test_a_lone_escape_waits_for_escape_time(reader):
    reader.start()
    reader.terminal.type("\x1b")
    reader.terminal.wait_until(lambda: reader.file.read_bytes() == b"\x1b")
    reader.mux("set", "-s", "escape-time", "60000", ";", "bind", "-n", "M-x", "send", "meta")
    reader.start()
    reader.terminal.type_apart("\x1b")
    assert reader.gets("x") == "meta"


def test_a_paste_fires_no_binding_and_ends_a_waiting_prefix(reader):
    text = f"one{PREFIX}c\rtwo{PREFIX}d\r"
    pasted = f"\x1b[200~{text}\x1b[201~"
    reader.start()
    assert reader.gets(pasted) == text
    reader.start("\x1b[?2004h")
    assert reader.gets(f"{PREFIX}{pasted}c") == f"{pasted}c"
    assert reader.mux.format("#{session_windows} #{session_attached}") == "1 1"


def test_a_large_paste_waits_for_a_program_that_is_not_reading(reader):
    os.mkfifo(gate := reader.mux.home / "gate")
    reader.start(before_reading="read x <gate")
    text = "".join(f"{number:07} 终\r" for number in range(90_000))
    typist = threading.Thread(target=reader.terminal.type, args=[f"\x1b[200~{text}\x1b[201~"])
    typist.start()
    reader.mux("rename-window", "alive")
    reader.terminal.wait_for("0:alive")
    gate.write_text("\n")
    typist.join()
    assert reader.gets() == text


def test_a_split_mouse_report_far_to_the_right_reaches_its_pane(reader):
    reader.mux("set", "-g", "mouse", "on", ";", "split-window", "-hbd", "-l", "9", "cat")
    reader.start("\x1b[?1000h\x1b[?1006h")
    assert modes.MOUSE_SGR in reader.terminal.screen.mode
    reader.terminal.type_apart("\x1b[<0;29")
    assert reader.gets("0;3M\x1b[<0;290;3m") == "\x1b[<0;280;3M\x1b[<0;280;3m"


def test_passthrough_and_its_answer_need_allow_passthrough(reader):
    question = "\x1b_Gi=1,a=q;AAAA\x1b\\"
    wrapped = r"\033Ptmux;\033\033_Gi=1,a=q;AAAA\033\033\\\033\\"
    reader.start(wrapped)
    assert question.encode() not in reader.terminal.received
    reader.mux("set", "-g", "allow-passthrough", "on")
    reader.start(wrapped)
    assert question.encode() in reader.terminal.received
    assert reader.gets("\x1b_Gi=1;OK\x1b\\") == "\x1b_Gi=1;OK\x1b\\"


def test_shift_enter_reaches_a_program_in_a_popup(mux):
    terminal = mux.terminal("new", "cat")
    terminal.wait_for("[0]")
    mux.terminal("popup", "stty raw -echo; printf '\\033[>1u'; cat -v")
    terminal.wait_until(lambda: any(asked_of(terminal)))
    terminal.type("\x1b[13;2u")
    terminal.wait_for("^[[13;2u")
    mux("popup", "-C")
    terminal.wait_until(lambda: asked_of(terminal) == (0, 0))
