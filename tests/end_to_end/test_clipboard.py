"""OSC 52 between programs, buffers and terminals, and the commands that copied text goes to."""

import base64
import re

import pytest

from compat.harness import wait_until

TEXT = "naïve 日本 $(text) #{pid}"
ENCODED = base64.b64encode(TEXT.encode()).decode()


@pytest.fixture
def terminal(mux):
    """The pane shows TEXT, and then whatever its program is sent."""
    (mux.home / "text").write_text(f"{TEXT}\n")
    terminal = mux.terminal("new-session", "stty -icanon -echo; cat text; cat -v", columns=120)
    terminal.wait_for("$(text)")
    return terminal


def program_prints(mux, text):
    with open(mux.format("#{pane_tty}"), "w") as tty:
        tty.write(text)


def clipboard(terminal):
    """All that the terminal was asked to put on its clipboard."""
    terminal.read()
    payloads = re.findall(rb"\x1b\]52;\w*;([^?\a\x1b]*)[\a\x1b]", terminal.received)
    return [base64.b64decode(payload).decode() for payload in payloads]


def buffers(mux):
    return [mux("show-buffer", "-b", n) for n in mux("lsb", "-F", "#{buffer_name}").split()]


def copy_first_line(mux, *command):
    send = ("send-keys", "-X")
    mux("copy-mode", ";", *send, "history-top", ";", *send, "begin-selection")
    mux(*send, "end-of-line", ";", *send, *command, ";", "copy-mode", "-q")


def caught_up(mux, terminal, mark):
    program_prints(mux, f"[{mark}]")
    terminal.wait_for(f"[{mark}]")


def test_a_program_sets_the_clipboard_only_when_set_clipboard_is_on(mux, terminal):
    for policy, expected in (("off", []), ("external", []), ("on", [TEXT])):
        mux("set", "-s", "set-clipboard", policy)
        program_prints(mux, f"\x1b]52;c;{ENCODED}\a")
        caught_up(mux, terminal, policy)
        assert clipboard(terminal) == buffers(mux) == expected

    program_prints(mux, "\x1b]52;c;\a\x1b]52;c;not base64!\a\x1b]52;\a")
    caught_up(mux, terminal, "nothing erased")
    assert clipboard(terminal) == buffers(mux) == [TEXT]


def test_a_program_reads_the_newest_buffer_only_when_set_clipboard_is_on(mux, terminal):
    mux("set-buffer", "secret")
    program_prints(mux, "\x1b]52;c;?\a")
    caught_up(mux, terminal, "refused")
    mux("set-buffer", TEXT, ";", "set", "-s", "set-clipboard", "on")
    program_prints(mux, "\x1b]52;c;?\a")
    terminal.wait_for(f"[refused]^[]52;c;{ENCODED}^G")


def test_copying_reaches_the_terminal_unless_told_not_to(mux, terminal):
    copy_first_line(mux, "copy-selection", "-C")
    copy_first_line(mux, "copy-selection", "-P")
    mux("set-buffer", "-w", "by a script", ";", "set", "-s", "set-clipboard", "off")
    copy_first_line(mux, "copy-selection")
    caught_up(mux, terminal, "done")
    assert clipboard(terminal) == [TEXT, "by a script"]
    assert buffers(mux) == [TEXT, "by a script", TEXT]


def test_the_terminals_clipboard_is_taken_only_when_asked_for(mux, terminal):
    terminal.type("\x1b]52;c;dW5hc2tlZA==\a<typed>")
    terminal.wait_for("\n<typed>")
    mux("refresh-client", "-l")
    terminal.wait_until(lambda: terminal.read() or b"\x1b]52;;?" in terminal.received)
    terminal.type(f"\x1b]52;c;{ENCODED[:9]}")
    terminal.type(f"{ENCODED[9:]}\x1b\\<more>")
    terminal.wait_for("\n<typed><more>")
    assert buffers(mux) == [TEXT]


def test_copied_text_is_piped_as_it_is_and_nothing_waits_for_the_command(mux, terminal):
    def holds_text(name):
        return (mux.home / name).exists() and (mux.home / name).read_text() == TEXT

    mux("set", "-s", "copy-command", "cat > ~/usual; exec sleep 600")
    copy_first_line(mux, "copy-pipe")
    copy_first_line(mux, "pipe", "cat > ~/session-#{session_name}")
    wait_until(lambda: holds_text("usual") and holds_text("session-0"))
    assert buffers(mux) == [TEXT]


def test_a_buffer_stays_as_it_was_when_its_editor_fails(mux, terminal):
    mux("set", "-s", "editor", "sh -c 'echo lost > $0; exit 3'", ";", "set", "display-time", "0")
    mux("set-buffer", TEXT, ";", "choose-buffer")
    terminal.type("e")
    terminal.wait_for("returned 3")
    assert buffers(mux) == [TEXT]
