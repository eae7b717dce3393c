"""From what programs print to what the user's terminal gets."""

import os
import signal

import pytest

from compat.recorded.screens import describe_row, snapshot

BEGIN_UPDATE, END_UPDATE = "\x1b[?2026h", "\x1b[?2026l"


class Printer:
    """A pane that prints what the test tells it to."""

    def __init__(self, mux, config="", flags=()):
        self.mux = mux
        os.mkfifo(fifo := mux.home / "print")
        self._fifo = os.open(fifo, os.O_RDWR)
        (mux.home / ".tmux.conf").write_text(f"set -g status-right ''\n{config}")
        mux("new", "-d", "-n", "one", "trap '' INT; cat print")
        self.terminal = self.attach(*flags)

    def attach(self, *flags, answers=True):
        terminal = self.mux.terminal(*flags, "attach", columns=40, rows=10)
        if not answers:  # or it would say that it is a tmux, which has true colour
            terminal.type = lambda reply: None
        terminal.wait_for("[0]")
        return terminal

    def print(self, text):
        os.write(self._fifo, text.encode())

    def close(self):
        os.close(self._fifo)


@pytest.fixture
def start(mux):
    started = []
    yield lambda *args, **kwargs: started.append(Printer(mux, *args, **kwargs)) or started[-1]
    for printer in started:
        printer.close()


def top_row(terminal):
    return snapshot(terminal, "0")[0][2:]


def test_a_synchronized_update_is_one_frame_and_a_missing_end_times_out(mux, start):
    pane = start(flags=("-T", "sync"))
    pane.print("old")
    pane.terminal.wait_for("old")
    pane.terminal.received = b""
    pane.print(f"{BEGIN_UPDATE}\x1b[H\x1b[2Jhalf\r\n")
    pane.print(f"drawn\x1b[H\x1b[2Jwhole\r\nframe{END_UPDATE}")
    pane.terminal.wait_for("whole\nframe")
    received = pane.terminal.received.decode()
    assert "half" not in received
    assert "frame" in received[received.rindex(BEGIN_UPDATE) : received.rindex(END_UPDATE)]

    pane.print(f"{BEGIN_UPDATE} never ended")
    pane.terminal.wait_for("never ended")


def test_reprinting_is_merged_into_frames_and_typing_goes_on(mux):
    reprint = "while :; do printf '\\033[H\\033[2J'; seq $((n += 1)) $((n + 20000)); echo; done"
    terminal = mux.terminal("new", reprint, ";", "split-window", "-h", "cat")
    terminal.wait_for("200")
    for word in ("first", "second", "third"):
        terminal.type(f"{word}\r")
        terminal.wait_until(lambda word=word: terminal.text.count(word) == 2)
    history = int(mux.format("#{history_size}", "%0"))
    assert history > 1000 and len(terminal.received) < 2_000_000


def test_the_view_and_the_selection_stay_put_while_output_arrives(mux, start):
    pane = start("set -g copy-mode-position-format ''")
    pane.print("".join(f"line {n}\r\n" for n in range(50)))
    pane.terminal.wait_for("line 49")
    pane.terminal.type("\x02\x1b[5~")
    mux.wait_for_format("#{pane_in_mode}", "1")
    mux("send", "-X", "select-line", ";", "rename-window", "two")
    pane.terminal.wait_for("0:two")
    before = snapshot(pane.terminal, "0-8")
    pane.print("more\r\n" * 50 + "last")
    mux.wait_for_text("last")
    mux("rename-window", "three")
    pane.terminal.wait_for("0:three")
    assert snapshot(pane.terminal, "0-8") == before and "bg=yellow" in "".join(before)


def test_a_title_is_inert_text_everywhere(mux, start):
    options = "pane-border-status top", "set-titles on", "set-titles-string #T", "status-right #T"
    pane = start("".join("set -g {} '{}'\n".format(*each.split()) for each in options))
    pane.print("\x1b]2;#(touch ran)\u009b2J\a")
    pane.terminal.wait_until(lambda: pane.terminal.text.count("#(touch ran)2J") == 2)
    assert pane.terminal.screen.declared.title == "#(touch ran)2J"
    mux("run-shell", "true")
    assert not (mux.home / "ran").exists() and "\u009b".encode() not in pane.terminal.received


def test_any_size_and_a_burst_of_resizes_end_in_a_whole_frame(mux, start):
    pane = start("set -g assume-paste-time 0")
    mux("split-window", "-dh", "cat")

    def client_size():
        pane.terminal.read()
        return tuple(map(int, mux.format("#{client_width} #{client_height}").split()))

    for overlay in ("", ":n\t", ">", "q", "t"):
        pane.terminal.type("\x02" * bool(overlay) + overlay)
        for size in ((1, 1), (500, 200), (2, 2), (40, 10)):
            pane.terminal.resize(*size)
            pane.terminal.wait_until(lambda size=size: client_size() == size)
        pane.terminal.type("\x03")
    for step in range(200):
        pane.terminal.resize(1 + step * 7 % 90, 1 + step * 5 % 30)
    pane.terminal.resize(40, 10)
    fresh = pane.attach()
    pane.terminal.wait_until(lambda: snapshot(pane.terminal) == snapshot(fresh))


def test_undercurl_links_and_the_cursor_survive_a_redraw_and_a_reattach(mux, start):
    pane = start("set -as terminal-features ',xterm*:usstyle:hyperlinks:RGB'")
    link = "\x1b]8;;https://example.com\x1b\\"
    pane.print(f"\x1b[5 q\x1b[4:3;58:2::1:2:3ma\x1b[m{link}{'x' * 45}\x1b]8;;\x1b\\.")
    expected = [
        "{us=#010203,4:3}a{https://example.com}" + "x" * 39,
        "{https://example.com}xxxxxx{}.",
    ]

    def is_intact(terminal):
        rows = [describe_row(line, 40) for line in terminal.screen.rows()][:2]
        return (rows, terminal.screen.declared.cursor_style) == (expected, 5)

    pane.terminal.wait_until(lambda: is_intact(pane.terminal))
    pane.terminal.emulator.feed(b"\x1b[m\x1b[2J")
    mux("refresh-client")
    pane.terminal.wait_until(lambda: is_intact(pane.terminal))
    again = pane.attach()
    again.wait_until(lambda: is_intact(again))


def test_each_client_gets_the_colours_that_its_terminal_has(mux, start):
    pane = start("set -as terminal-overrides ',screen-256color:Tc'")
    pane.print("\x1b[38;2;255;128;0mx\x1b[m")
    for environment, expected in (
        ({"TERM": "xterm-256color"}, "{fg=colour208}x"),
        ({"TERM": "screen-256color"}, "{fg=#ff8000}x"),
        ({"TERM": "xterm"}, "{fg=red}x"),
        ({"TERM": "not-in-terminfo", "COLORTERM": "truecolor"}, "{fg=#ff8000}x"),
    ):
        mux.env |= environment
        terminal = pane.attach(answers=False)
        terminal.wait_until(lambda t=terminal, e=expected: top_row(t).removesuffix("{}") == e)


def test_a_terminal_that_says_what_it_has_gets_it(mux, start):
    pane = start()
    pane.print("\x1b[38;2;255;128;0mx\x1b[m\x1b[>1u")
    pane.terminal.wait_until(
        lambda: pane.terminal.read() or "tmux" in mux.format("#{client_termtype}")
    )
    pane.terminal.type("\x1bP>|kitty(0.40.0)\x1b\\")
    mux.wait_for_format("#{client_termtype}", "kitty(0.40.0)")
    pane.terminal.wait_until(lambda: top_row(pane.terminal).startswith("{fg=#ff8000}x"))
    assert "sync" in mux.format("#{client_termfeatures}").split(",")
    pane.terminal.wait_until(lambda: pane.terminal.screen.declared.alternate_kitty_flags == [5])


def test_a_hidden_pane_s_bell_is_heard_once_and_its_closing_moves_nobody(mux, start):
    pane = start()
    mux("new-window", "-n", "two", "cat", ";", "new-window", "-d", "-n", "three", "cat")
    pane.terminal.wait_for("2:three")
    pane.terminal.received = b""
    pane.print("\a")
    pane.terminal.wait_for("0:one!")
    mux("kill-window", "-t", ":0")
    pane.terminal.wait_for("[0] 1:two* 2:three")
    assert pane.terminal.received.count(b"\a") == 1


def test_overrides_as_configs_have_them(mux, start):
    pane = start(r"""
        set -as terminal-overrides ',*:Ss=\E[%p1%d q:Se=\E[2 q:smcup@:sitm@'
        set -as terminal-overrides ',*:Smulx=\E[4::%p1%dm'
        set -as terminal-overrides ',*:Setulc=\E[58::2::%p1%{65536}%/%d::%p1%{256}%/%{255}%&%d::%p1%{255}%&%d%;m'
        set -as terminal-overrides ',*:Ms=\E]52;c%p1%.0s;%p2%s\7'
    """)  # noqa: E501
    pane.print("\x1b[5 q\x1b[3;4:3;58:2::1:2:3mcurly\x1b[m")
    pane.terminal.wait_for("curly")
    pane.print("\x1b[0 q")
    mux("set-buffer", "-w", "a")
    for sequence in (b"\x1b[0m\x1b[58:2:1:2:3m\x1b[4:3mcurly", b"\x1b[2 q", b"\x1b]52;c;YQ==\a"):
        pane.terminal.wait_until(
            lambda s=sequence: pane.terminal.read() or s in pane.terminal.received
        )
    assert pane.terminal.screen.main_screen is None


def test_the_status_line_follows_copy_mode_and_the_windows_of_other_sessions(mux):
    mux("new", "-ds", "far", "-n", "old", "cat", ";", "set", "-g", "status-interval", "0")
    terminal = mux.terminal("new", "-s", "near", "-n", "here", "seq 99; cat")
    mux("set", "-g", "status-right", "<#{scroll_position}|#{S:#W }>")
    terminal.wait_for("99")
    mux("copy-mode", "-t", "near:")
    terminal.wait_for("<0|old here >")
    mux("send", "-t", "near:", "-X", "-N", "7", "scroll-up")
    terminal.wait_for("<7|old here >")
    mux("rename-window", "-t", "far:", "new")
    terminal.wait_for("<7|new here >")


def test_a_scroll_costs_the_client_only_its_new_row_also_after_an_upgrade(mux, start):
    printer = start()

    def print_lines(numbers):
        before = int(mux("list-clients", "-F", "#{client_written}"))
        printer.print("".join(f"\n{f'line {number} ' * 4}" for number in numbers))
        printer.terminal.wait_for(f"line {numbers[-1]}")
        shown = [printer.terminal.screen.row(y).plain().rstrip() for y in range(9)]
        wanted = range(numbers[-1] - 8, numbers[-1] + 1)
        assert shown == [(f"line {number} " * 4).rstrip() for number in wanted]
        return int(mux("list-clients", "-F", "#{client_written}")) - before

    for first in (100, 200):
        screenful = print_lines(range(first, first + 20))
        assert min(print_lines([first + each]) for each in range(20, 25)) < screenful / 2
        mux("upgrade-server")


def test_a_terminal_that_shrinks_and_grows_back_unnoticed_is_drawn_again(start):
    terminal = start().terminal
    terminal.process.send_signal(signal.SIGSTOP)
    terminal.resize(2, 2)
    terminal.resize(40, 10)
    terminal.emulator.feed(b"\x1b[2J")
    terminal.process.send_signal(signal.SIGCONT)
    terminal.wait_for("[0] 0:one")
