import pytest

from compat.recorded import keys as recorded
from herdrmux.language.key_names import key_name, parse_key
from herdrmux.terminal.emulator import Emulator
from herdrmux.terminal.input.key_decoder import MAX_PENDING, KeyDecoder
from herdrmux.terminal.input.key_encoder import KeyboardMode, encode_key
from herdrmux.terminal.input.keys import SUPER, Focus, Key, Mouse, Paste, TerminalReply
from herdrmux.terminal.sequences.keyboard_requests import MAX_KITTY_STACK, kitty_flags

BETTER_THAN_RECORDED = {
    "\x1b\x7f": ["M-BSpace"],
    "\x1b[1~": ["Home"],
    "\x1b[4~": ["End"],
    **{
        sequence: [held + chr(code).upper()]
        for code in (97, 233)
        for n, held in ((2, ""), (4, "M-"))
        for sequence in (f"\x1b[{code};{n}u", f"\x1b[27;{n};{code}~")
    },
}


def recording(name):
    return [line.split(" ") for line in (recorded.CASES / f"{name}.txt").read_text().splitlines()]


def decode(*reads):
    decoder = KeyDecoder()
    return [event for data in reads for event in decoder.feed(data)] + decoder.flush()


def names(text):
    return [key_name(key) for key in decode(text.encode())]


@pytest.mark.parametrize("mode", recorded.MODES)
def test_keys_are_spelled_as_tmux_spells_them(mode):
    policy, spelling, request = recorded.MODES[mode]
    emulator = Emulator(10, 2)
    emulator.feed(request.encode())
    level = emulator.screen.declared.modify_other_keys or int(policy == "always")
    keyboard = KeyboardMode(emulator.screen.mode, level, spelling == "csi-u")
    theirs = {
        name: spelled
        for key, *spellings in recording(mode)
        for name, spelled in zip(recorded.variants(key), spellings, strict=True)
    }
    ours = {name: recorded.visible(encode_key(parse_key(name), keyboard)) for name in theirs}
    # Where it has no spelling, tmux's send-keys types the name.
    unspelled = {name for name, text in theirs.items() if "C-" in text}
    assert {name for name in ours if ours[name] != theirs[name]} == unspelled
    assert {ours[name] for name in unspelled} <= {"", r"\x08", r"\e\x08"}


def test_sequences_are_read_as_tmux_reads_them():
    lines = zip(recorded.SEQUENCES, recording("typed"), strict=True)
    theirs = {sequence: keys for sequence, (_, *keys) in lines}
    assert {sequence: names(sequence) for sequence in theirs} == theirs | BETTER_THAN_RECORDED


MIXED = {
    "a": Key("a"),
    "终": Key("终"),
    "\x1b[1;5A": parse_key("C-Up"),
    "\x1b[13;2u": parse_key("S-Enter"),
    "\x1b[<0;300;250M": Mouse(0, 299, 249, False),
    "\x1b[I": Focus(True),
    **{
        report: TerminalReply(report)
        for report in (
            *("\x1b[?62;22c", "\x1b[>1;10;0c", "\x1b[24;80R", "\x1b[?2026;2$y", "\x1b[?1u"),
            *("\x1b[6;16;8t", "\x1b]11;rgb:00/00/00\x1b\\", "\x1b]52;c;YQ==\a"),
            *("\x1bP>|kitty(0.40)\x1b\\", "\x1b_Gi=1;OK\x1b\\"),
        )
    },
}


def test_input_cut_at_any_byte_means_the_same():
    data = "".join(MIXED).encode()
    assert decode(*(bytes([byte]) for byte in data)) == list(MIXED.values())
    for cut in range(len(data)):
        assert decode(data[:cut], data[cut:]) == list(MIXED.values())


def test_a_paste_cut_at_any_byte_stays_one_paste():
    text = "one\x02c\r终\x1b[A\x1b[201"
    data = f"\x1b[200~{text}\x1b[201~x".encode()
    for cut in range(len(data)):
        *pieces, after = decode(data[:cut], data[cut:])
        assert "".join(piece.text for piece in pieces) == text and after == Key("x")
        assert [piece.starts for piece in pieces].count(True) == 1 and pieces[-1].ends


def test_a_slow_paste_is_not_timed_out():
    decoder = KeyDecoder()
    assert decoder.feed(b"\x1b[200~a\x1b") == [Paste("a", True, False)]
    assert not decoder.undecided


@pytest.mark.parametrize("start", ["\x1b]11;rgb:00", "\x1b[?62;", "\x1b[<0;1", "\x1bP>|kit"])
def test_a_report_that_breaks_off_is_not_typed(start):
    assert decode(start.encode()) == []


def test_an_endless_report_is_not_kept():
    decoder = KeyDecoder()
    assert decoder.feed(b"\x1b]52;c;" + b"A" * MAX_PENDING) == []
    assert decoder.feed(b"x") == [Key("x")]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("\x1b", ["Escape"]),
        ("\x1b[", ["M-["]),
        ("\x1b]", ["M-]"]),
        ("\x1bP", ["M-P"]),
        ("\x1b[97;1:1u\x1b[97;1:3u", ["a"]),  # a press and its release
        ("\x1b[1;1:1A\x1b[1;1:3A", ["Up"]),
        ("\x1b[57441;2u", []),  # Shift alone
        ("\x1b[98;69u", ["C-b"]),  # with Caps Lock on
        ("\x1b[1080::98;5u", ["C-b"]),  # on a Russian layout
        ("\x1b[55:47;4u", ["M-/"]),  # Alt+Shift+7 on a German layout
        ("\x1b[27;2;124~", ["|"]),
        ("\x1b[246u", ["ö"]),
    ],
)
def test_keys_go_by_what_they_produce(typed, expected):
    assert names(typed) == expected


@pytest.mark.parametrize(
    ("flags", "name", "expected"),
    [
        (1, "a", "a"),
        (1, "A", "A"),
        (1, "Enter", "\r"),
        (1, "BSpace", "\x7f"),
        (1, "S-Enter", "\x1b[13;2u"),
        (1, "Escape", "\x1b[27u"),
        (1, "C-c", "\x1b[99;5u"),
        (1, "M-A", "\x1b[97;4u"),
        (1, "BTab", "\x1b[9;2u"),
        (1, "C-Up", "\x1b[1;5A"),
        (1, "F3", "\x1b[13~"),
        (5, "M-A", "\x1b[97:65;4u"),
        (8, "Enter", "\x1b[13u"),
        (24, "A", "\x1b[97;2;65u"),
    ],
)
def test_kitty_s_spellings(flags, name, expected):
    assert encode_key(parse_key(name), KeyboardMode(set(), kitty_flags=flags)) == expected


def test_super_reaches_only_a_program_that_speaks_kitty():
    assert encode_key(Key("s", SUPER), KeyboardMode(set(), kitty_flags=1)) == "\x1b[115;9u"
    assert encode_key(Key("s", SUPER), KeyboardMode(set())) == ""


@pytest.mark.parametrize(
    ("printed", "flags"),
    [
        ("\x1b[>1u\x1b[>5u", 5),
        ("\x1b[>1u\x1b[>5u\x1b[<u", 1),
        ("\x1b[>1u\x1b[<9u", 0),
        ("\x1b[>1u\x1b[=4;2u\x1b[=1;3u", 4),
        ("\x1b[>3u", 1),
        ("\x1b[>1u\x1b[?1049h", 0),
        ("\x1b[?1049h\x1b[>1u\x1b[?1049l", 0),
        ("\x1b[>1u\x1bc", 0),
        ("\x1b[>1u" * 1000 + f"\x1b[<{MAX_KITTY_STACK}u", 0),
    ],
    ids=range(9),
)
def test_each_screen_has_a_stack_of_kitty_flags(printed, flags):
    emulator = Emulator(10, 2)
    signals = emulator.feed(f"{printed}\x1b[?u".encode())
    assert kitty_flags(emulator.screen) == flags
    assert signals[-1].text == f"\x1b[?{flags}u"
