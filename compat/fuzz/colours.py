"""Random spellings of a colour in OSC 10 and 11, in tmux 3.6a and in our emulator.

python -m compat.fuzz.colours TMUX SEED COUNT
"""

import random
import sys

from compat.harness import Server, wait_until
from herdrmux.terminal.emulator import Emulator
from herdrmux.terminal.x11_colours import x11_colour

_NAMES = ("red", "Dark Red", "darkred", "grey", "GRAY50", "grey100", "gray101", "SeaGreen2")
_NOISE = (" ", "-", "+", "0", "f", "x", "0x", "/", ",", ".", "g", "#", "RGB", "colour1")
_LAST = "\x1b[5n", "\x1b[0n"


def spelling(rng):
    def hexadecimal():
        return "".join(rng.choices("0123456789abcdefAF", k=digits))

    digits, form = rng.choice((1, 2, 2, 3, 4, 4)), rng.randrange(6)
    inks = [str(round(rng.random() * 1.1, rng.randint(0, 3))) for _ in range(4)]
    text = (
        "rgb:" + "/".join(hexadecimal() for _ in range(3)),
        "#" + "".join(hexadecimal() for _ in range(3)),
        ",".join(str(rng.randint(-9, 300)) for _ in range(3)),
        "cmyk:" + "/".join(inks),
        "cmy:" + "/".join(inks[:3]),
        rng.choice(_NAMES),
    )[form]
    for _ in range(rng.choice((0, 0, 1, 1, 2))):
        at = rng.randint(0, len(text))
        text = text[:at] + rng.choice(_NOISE) + text[at + rng.randint(0, 1) :]
    return text


def _stream(spellings):
    return "".join(
        f"\x1b]{code};#010203\a\x1b]{code};{text}\a\x1b]{code};?\a"
        for at, text in enumerate(spellings)
        for code in [10 + at % 2]
    )


def main(tmux, seed, count):
    rng = random.Random(int(seed))
    spellings = [spelling(rng) for _ in range(int(count))]
    stream = _stream(spellings) + _LAST[0]
    with Server(tmux, ["-f/dev/null"]) as server:
        (server.home / "stream").write_text(stream)
        (answers := server.home / "answers").touch()
        server("new", "-d", "stty raw -echo; cat stream & cat > answers")
        wait_until(lambda: answers.read_text().endswith(_LAST[1]))
        theirs = answers.read_text().split("\a")
    ours = "".join(signal.text for signal in Emulator(80, 24).feed(stream.encode())).split("\a")
    differing = [
        row for row in zip([*spellings, ""], theirs, ours, strict=True) if row[1] != row[2]
    ]
    # A name may have spaces anywhere here, and in tmux only between its words.
    differing = [
        row for row in differing if not (" " in row[0].strip() and x11_colour(row[0].lower()))
    ]
    for text, expected, found in differing:
        print(f"{text!r}: tmux {expected[5:]}, herdrmux {found[5:]}")
    print(f"{len(differing)} of {count} spellings differ")
    return int(bool(differing))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 4 else __doc__)
