"""How tmux 3.6a spells every key for a pane, and what it takes a terminal's sequences for.

Record with: python -m compat.recorded.keys TMUX
"""

import re
import sys
from pathlib import Path

from compat.harness import Server, wait_until

CASES = Path(__file__).parent / "key_cases"
MODIFIERS = ("", "S-", "M-", "M-S-", "C-", "C-S-", "C-M-", "C-M-S-")
KEYS = (
    *map(chr, range(33, 127)),
    *("é", "终", "Space", "Tab", "BTab", "Enter", "Escape", "BSpace", "Up", "Down", "Left"),
    *("Right", "Home", "End", "IC", "DC", "PPage", "NPage"),
    *(f"F{number}" for number in range(1, 13)),
    *(f"KP{key}" for key in (*"/*-+.0123456789", "Enter")),
)
# Each one's extended-keys, extended-keys-format, and what the program has printed.
MODES = {
    "standard": ("off", "xterm", ""),
    "application": ("on", "xterm", "\x1b[?1h\x1b="),
    "always": ("always", "csi-u", ""),
    "level-1": ("on", "xterm", "\x1b[>4;1m"),
    "level-2": ("on", "xterm", "\x1b[>4;2m"),
    "level-2-csi-u": ("on", "csi-u", "\x1b[>4;2m"),
}
_PARAMETERS = range(2, 9)
SEQUENCES = (
    *(escape + chr(code) for escape in ("", "\x1b") for code in range(128) if code != 27),
    *("é", "\x1bé", "\x1b[Z", "\x1b\x1b[Z"),
    *(
        f"{escape}\x1b{kind}{final}"
        for escape in ("", "\x1b")
        for kind in "[O"
        for final in "ABCDHF"
    ),
    *(f"\x1bO{final}" for final in "PQRSMjkmnopqrstuvwxyabcd"),
    *(f"\x1b[{final}" for final in "abcd"),
    *(f"\x1b[1;{n}{final}" for final in "ABCDHFPQRS" for n in (*_PARAMETERS, 9)),
    *(f"\x1b[{n}~" for n in (1, 2, 3, 4, 5, 6, 15, 17, 18, 19, 20, 21, 23, 24)),
    *(f"\x1b[{n}{final}" for n in (11, 12, 13, 14) for final in "~^"),
    *(f"\x1b[{n}~" for n in (25, 26, 28, 29, 31, 32, 33, 34)),
    *(f"\x1b[{key};{n}~" for key in (2, 3, 5, 6, 15, 24) for n in _PARAMETERS),
    *(
        sequence
        for code in (8, 9, 13, 27, 32, 33, 47, 49, 65, 97, 127, 233)
        for n in (1, *_PARAMETERS)
        for sequence in (f"\x1b[{code};{n}u", f"\x1b[27;{n};{code}~")
    ),
)
_SEPARATOR = "§"


def visible(text):
    return text.encode("unicode_escape").decode().replace(" ", r"\x20").replace(r"\x1b", r"\e")


def variants(key):
    """tmux sends its own internal numbers for the keypad with Ctrl or Shift."""
    return [held + key for held in (("", "M-") if key.startswith("KP") else MODIFIERS)]


def _encodings(tmux, policy, spelling, request):
    """A line a key: its name, then what the pane read for each of its variants."""
    with Server(tmux, flags=("-f", "/dev/null")) as server:
        read = server.home / "read"
        server(
            *("set", "-s", "extended-keys", policy, ";"),
            *("set", "-s", "extended-keys-format", spelling, ";"),
            *("new", "-d", f"stty raw -echo; printf '{request}ready'; cat >read"),
        )
        server.wait_for_text("ready")
        for key in KEYS:
            names = [word for name in variants(key) for word in (name, _SEPARATOR)]
            server("send-keys", "--", *(name.replace(";", r"\;") for name in names))
        total = sum(len(variants(key)) for key in KEYS)
        wait_until(lambda: read.read_text().count(_SEPARATOR) == total)
        texts = iter(read.read_bytes().decode().split(_SEPARATOR))
        return [" ".join([key, *(visible(next(texts)) for _ in variants(key))]) for key in KEYS]


def _decodings(tmux):
    """A line a sequence: the sequence, then the names of the keys that it was taken for."""
    with Server(tmux, flags=("-f", "/dev/null")) as server:
        terminal = server.terminal("new", "cat")
        terminal.wait_for("[0]")
        server(
            *("set", "-g", "prefix", "None", ";", "set", "-g", "assume-paste-time", "0", ";"),
            *("set", "-s", "message-limit", "100000", ";", "bind", "-n", "Any", "set -g @a b"),
        )

        def names():
            return " ".join(re.findall(r" key (\S+): set", server("show-messages"))[::-1])

        terminal.type("".join(sequence + _SEPARATOR for sequence in SEQUENCES))
        wait_until(lambda: terminal.read() or names().count(_SEPARATOR) == len(SEQUENCES))
        pairs = zip(SEQUENCES, names().split(_SEPARATOR), strict=False)
        return [f"{visible(sequence)} {keys.strip()}".strip() for sequence, keys in pairs]


def record(tmux):
    CASES.mkdir(exist_ok=True)
    files = {name: _encodings(tmux, *mode) for name, mode in MODES.items()}
    for name, lines in {**files, "typed": _decodings(tmux)}.items():
        (CASES / f"{name}.txt").write_text("".join(f"{line}\n" for line in lines))


if __name__ == "__main__":
    record(sys.argv[1]) if sys.argv[1:] else sys.exit(__doc__)
