"""`python -m herdrmux.importer.bridge TMUX SOCKET PANE WAS_LAST`: a bridged pane's own program.

It passes bytes between its terminal and one pane of tmux. Being a pane's program like any other, it
outlives upgrades and crashes. When it is hung up, it gives the pane back.
"""

import os
import re
import select
import shutil
import signal
import subprocess
import sys
import termios
import tty
from collections.abc import Iterator
from contextlib import ExitStack, suppress

from herdrmux.importer import diversion, live
from herdrmux.importer.source import Tmux, TmuxError
from herdrmux.system.own_process.environment import ISOLATION
from herdrmux.system.own_process.process_names import name_process

_PASTE_START, _PASTE_END = b"\x1b[200~", b"\x1b[201~"
# tmux does not say whether the program takes pastes, so all come marked, and tmux decides.
_TAKE_PASTES, _REFUSE_PASTES = b"\x1b[?2004h", b"\x1b[?2004l"
_MODES = {
    "cursor_flag": "?25",
    "insert_flag": "4",
    "keypad_cursor_flag": "?1",
    "wrap_flag": "?7",
    "mouse_standard_flag": "?1000",
    "mouse_button_flag": "?1002",
    "mouse_all_flag": "?1003",
    "mouse_utf8_flag": "?1005",
    "mouse_sgr_flag": "?1006",
}
_FACTS = (
    *_MODES,
    "alternate_on",
    "history_size",
    "keypad_flag",
    "origin_flag",
    "cursor_x",
    "cursor_y",
    "scroll_region_upper",
    "scroll_region_lower",
)
_KEYS_A_COMMAND, _PASTE_A_COMMAND = 256, 4096
_REST_OF_MARK_SECONDS = 0.05


def _unescape(text: bytes) -> bytes:
    return re.sub(rb"\\([0-7]{3})", lambda found: bytes([int(found[1], 8)]), text)


def _seed(replies: list[list[bytes]]) -> bytes:
    """What makes a new screen the same as tmux's."""
    (values,), whole, history, put_aside, screen, pending = replies
    facts = dict(zip(_FACTS, map(int, values.split()), strict=True))
    text = b"\r\n".join(whole)
    if facts["alternate_on"]:
        under = (history if facts["history_size"] else []) + put_aside
        text = b"\r\n".join(under) + b"\x1b[m\x1b[?1049h\x1b[H" + b"\r\n".join(screen)
    modes = sorted(_MODES, key=facts.__getitem__)  # one mouse mode going off takes the others
    top, is_relative = facts["scroll_region_upper"], facts["origin_flag"]
    state = "".join(f"\x1b[{_MODES[name]}{'lh'[facts[name]]}" for name in modes)
    state += "\x1b=" * facts["keypad_flag"] + f"\x1b[{top + 1};{facts['scroll_region_lower'] + 1}r"
    state += "\x1b[?6h" * is_relative
    state += f"\x1b[{facts['cursor_y'] + 1 - top * is_relative};{facts['cursor_x'] + 1}H"
    return (
        b"\x1b)0"
        + text
        + b"\x1b[m\x0f"
        + state.encode()
        + _TAKE_PASTES
        + _unescape(b"".join(pending))
    )


class BridgeProgram:
    def __init__(self, tmux: Tmux, loan: live.Loan) -> None:
        self._pane, self._unread, self._typed = loan.pane, b"", b""
        self._signals, waker = os.pipe()
        os.set_blocking(waker, False)
        signal.set_wakeup_fd(waker)
        argv = [tmux.program, "-S", tmux.socket_path, "-uC", "attach-session", "-Et", loan.session]
        self._client = subprocess.Popen(
            argv,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        assert self._client.stdin and self._client.stdout
        self._commands, self._output = self._client.stdin, self._client.stdout.fileno()
        self._replies: list[list[bytes]] | None = []  # until the screen has been copied
        self._guard, self._block = b"", list[bytes]()
        select.select([self._output], [], [])  # it has connected, or failed to

    def close(self) -> None:
        self._client.terminate()
        self._client.communicate()

    def run(self) -> None:
        capture, facts = (
            f"capture-pane -p -t {self._pane}",
            " ".join(f"#{{{name}}}" for name in _FACTS),
        )
        captures = ("-eJ -S-", "-eJ -S- -E-1", "-eJaq", "-eJ", "-PC")
        self._send(
            self._resizing(),
            f"display-message -p -t {self._pane} '{facts}'",
            *(f"{capture} {flags}" for flags in captures),
        )
        while self._step():
            pass

    def _step(self) -> bool:
        is_undecided = self._typed and not self._typed.startswith(_PASTE_START)
        ready, _, _ = select.select(
            [0, self._output, self._signals],
            [],
            [],
            _REST_OF_MARK_SECONDS if is_undecided else None,
        )
        if not ready:
            self._send_keys(self._typed)
            self._typed = b""
        if self._signals in ready:
            if set(os.read(self._signals, 256)) != {signal.SIGWINCH}:
                return False
            self._send(self._resizing())
        for descriptor, take in ((0, self._take_input), (self._output, self._take_output)):
            if descriptor in ready:
                if not (data := os.read(descriptor, 1 << 16)):
                    return False
                take(data)
        return True

    def _resizing(self) -> str:
        columns, rows = os.get_terminal_size(0)
        return f"resize-window -t {self._pane} -x {columns} -y {rows}"

    def _send(self, *commands: str) -> None:
        self._commands.write(" ; ".join(commands).encode() + b"\n")
        self._commands.flush()

    def _take_output(self, data: bytes) -> None:
        *lines, self._unread = (self._unread + data).split(b"\n")
        shown = b"".join(piece for line in lines for piece in self._read_line(line))
        sys.stdout.buffer.write(shown.replace(_REFUSE_PASTES, _TAKE_PASTES))
        sys.stdout.buffer.flush()

    def _read_line(self, line: bytes) -> Iterator[bytes]:
        """Output from before the captures is in them already."""
        word, _, rest = line.partition(b" ")
        if not self._guard and word == b"%begin":
            self._guard, self._block = rest, []
        elif self._guard and not (word in (b"%end", b"%error") and rest == self._guard):
            self._block.append(line)
        elif self._guard:
            is_ours, self._guard = rest.endswith(b" 1"), b""
            if is_ours and self._replies is not None:
                self._replies.append(self._block)
                if len(self._replies) == 7:
                    yield _seed(self._replies[1:])
                    self._replies = None
        elif (
            word == b"%output"
            and self._replies is None
            and rest.startswith(f"{self._pane} ".encode())
        ):
            yield _unescape(rest.partition(b" ")[2])

    def _take_input(self, data: bytes) -> None:
        self._typed += data
        while self._typed:
            keys, start, rest = self._typed.partition(_PASTE_START)
            pasted, end, after = rest.partition(_PASTE_END)
            if not start:  # the end may be the first part of a mark; a lone Escape is a key
                cut = next(
                    (n for n in range(2, len(_PASTE_START)) if keys.endswith(_PASTE_START[:n])), 0
                )
                keys, start = keys[: len(keys) - cut], keys[len(keys) - cut :]
            self._send_keys(keys)
            self._typed = after if end else start + rest
            if not end:
                return
            self._paste(pasted)

    def _send_keys(self, keys: bytes) -> None:
        for at in range(0, len(keys), _KEYS_A_COMMAND):
            self._send(f"send-keys -t {self._pane} -H {keys[at : at + _KEYS_A_COMMAND].hex(' ')}")

    def _paste(self, text: bytes) -> None:
        name, text = f"{live.BRIDGE_PREFIX}{self._pane[1:]}", text.replace(b"\0", b"")
        for at in range(0, len(text), _PASTE_A_COMMAND):
            spelled = "".join(f"\\{byte:03o}" for byte in text[at : at + _PASTE_A_COMMAND])
            self._send(f'set-buffer -a -b {name} -- "{spelled}"')
        if text:
            self._send(f"paste-buffer -dpr -b {name} -t {self._pane}")


def main(program: str, socket_path: str, pane: str, was_last: str) -> None:
    name_process("bridge", f"herdrmux.importer.bridge {pane}")
    for number in (signal.SIGWINCH, signal.SIGHUP, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    ours = shutil.which("tmux") or "", *(os.environ.pop(name, "") for name in ("TMUX", "TMUX_PANE"))
    calls = sys.executable, ISOLATION, "-m", "herdrmux.importer.calls", program, socket_path, pane
    tty.setraw(0, termios.TCSANOW)
    tmux = Tmux(program, socket_path)
    with suppress(TmuxError, OSError), ExitStack() as undo:
        with live.one_at_a_time():
            loan = live.lend(tmux, pane, was_last == "1")
            undo.callback(live.give_back, tmux, loan)
            diversion.divert(tmux, loan.session, (*calls, *ours))
            undo.callback((bridge := BridgeProgram(tmux, loan)).close)
        try:
            bridge.run()
        finally:
            with live.one_at_a_time():
                undo.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
