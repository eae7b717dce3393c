"""Known faults of emulators. What tmux does byte for byte is in compat/recorded/stream_cases."""

import pytest

from herdrmux.terminal import modes
from herdrmux.terminal.capture import CaptureOptions, capture
from herdrmux.terminal.emulator import Emulator
from herdrmux.terminal.screen import PALETTE_LIMIT
from herdrmux.terminal.signals import SignalKind


def shown(text, columns=20, rows=4, history=100):
    emulator = Emulator(columns, rows, history)
    emulator.feed(text.encode())
    return emulator


def rows(emulator):
    return [row.rstrip() for row in emulator.screen.display]


def history(emulator):
    grid = emulator.screen.grid
    return [line.plain().rstrip() for line in grid.lines(-grid.history.size, 0)]


def styled(emulator):
    screen = emulator.screen
    return capture(screen.grid.lines(0, 1), screen.columns, CaptureOptions(styles=True)).rstrip()


@pytest.mark.parametrize(
    "sequence", ["?4m", "?1001r", "?6n", "1;2A", "5K", "99999999999999999999@"]
)
def test_odd_sequences_raise_nothing_and_print_nothing(sequence):
    assert styled(shown(f"a\x1b[{sequence}b")) == "ab"


def test_keyboard_modes_are_no_styles():
    emulator = shown("\x1b[>4;2ma\x1b[<ub\x1b[=1;1uc")
    assert styled(emulator) == "abc"
    assert emulator.screen.declared.modify_other_keys == 2
    assert emulator.screen.declared.kitty_flags == [1]


def test_colon_parameters_are_styles():
    assert styled(shown("\x1b[4:3m\x1b[38:2::1:2:3mx")).startswith("\x1b[4:3m\x1b[38;2;1;2;3mx")


@pytest.mark.parametrize("string", ["\x1bPzz\r\nzz\x1b\\", "\x1b_Gi=1;AAAA\x1b\\", "\x1b^zz\x1b\\"])
def test_an_unknown_string_is_consumed_whole(string):
    assert rows(shown(f"a{string}b")) == ["ab", "", "", ""]


@pytest.mark.parametrize("opener", ["\x1bP", "\x1b_", "\x1b]2;"])
def test_an_unterminated_string_is_bounded(opener):
    emulator = shown(f"a{opener}")
    emulator.screen.settings.max_string_length = 1000
    for _ in range(50):
        emulator.feed(b"z" * 900)
        assert len(emulator.pending) < 2000
    emulator.feed(b"\x1b\\b")
    assert (rows(emulator)[0], emulator.screen.declared.title) == ("ab", "")


def test_the_alternate_screen_gives_back_screen_cursor_and_history():
    emulator = shown("1\r\n2\r\n3\r\n4\r\n5\r\nsix")
    before = rows(emulator), history(emulator), emulator.screen.snapshot().cursor
    emulator.feed(b"\x1b[?1049h" + b"full screen\r\n" * 9 + b"\x1b[2J\x1b[?1049l")
    assert (rows(emulator), history(emulator), emulator.screen.snapshot().cursor) == before


@pytest.mark.parametrize("cluster", ["❤\ufe0f", "👩\u200d💻", "👍🏽", "🇩🇪"])
def test_an_emoji_sequence_is_one_wide_cell(cluster):
    emulator = shown(f"{cluster} rest")
    assert (rows(emulator)[0], emulator.screen.cursor.x) == (f"{cluster} rest", 7)


@pytest.mark.parametrize(("column", "expected"), [(1, "x 端"), (2, " x端"), (4, "终 x")])
def test_overwriting_half_a_wide_character_blanks_the_other(column, expected):
    assert styled(shown(f"终端\x1b[{column}Gx")) == expected


def test_line_drawing():
    assert rows(shown("\x1b(0lqk\x1b(Blqk"))[0] == "┌─┐lqk"


def test_erasing_history_keeps_the_screen():
    emulator = shown("1\r\n2\r\n3\r\n4\r\n5\r\n6\x1b[3J")
    assert (history(emulator), rows(emulator)) == ([], ["3", "4", "5", "6"])


def test_rows_leaving_a_region_at_the_top_enter_history():
    emulator = shown("\x1b[4Hprompt\x1b[1;2r\x1b[2H1\r\n2\r\n3\r\n4")
    assert (history(emulator), rows(emulator)) == (["", "1", "2"], ["3", "4", "", "prompt"])


def test_replies_keep_the_order_of_their_queries():
    emulator = shown("\x1b]10;#010203\a\x1b]11;#040506\aab")
    signals = emulator.feed(b"\x1b[>q\x1b]11;?\a\x1b[6n\x1b[?2026$p\x1b]10;?\a\x1b[c")
    assert "".join(text for kind, text in signals if kind is SignalKind.REPLY) == (
        "\x1bP>|tmux 3.6a\x1b\\\x1b]11;rgb:0404/0505/0606\a\x1b[1;3R\x1b[?2026;2$y"
        "\x1b]10;rgb:0101/0202/0303\a\x1b[?1;2;4c"
    )


def test_narrowing_and_widening_loses_nothing():
    lines = ["a line that is longer than the pane", "终端 wide 终端 and more 终端", "$ typed text"]
    emulator = shown("\r\n".join(lines))
    before = history(emulator), rows(emulator), emulator.screen.snapshot().cursor
    for columns in (7, 3, 50, 20):
        emulator.screen.resize(4, columns)
    grid = emulator.screen.grid
    joined = capture(grid.lines(-grid.history.size), 20, CaptureOptions(join_wrapped=True))
    assert joined.rstrip().split("\n") == lines
    assert history(emulator) + rows(emulator)[: 5 - grid.history.size] == before[0] + before[1]


def test_a_synchronized_update_shows_only_when_it_ends():
    emulator = shown("old\x1b[?2026h\rnew")
    assert emulator.screen.snapshot().text[0] == "old"
    emulator.feed(b"\x1b[?2026l")
    assert emulator.screen.snapshot().text[0] == "new"
    assert modes.SYNCHRONIZED not in emulator.screen.mode


def test_progress_is_recorded_and_not_drawn():
    emulator = shown("\x1b]9;4;1;40\a")
    assert (emulator.screen.declared.progress, rows(emulator)[0]) == ("4;1;40", "")


def test_a_true_colour_animation_does_not_leak():
    emulator = shown("\x1b[31mred\r\n\r\n\r\n\r\n\r\n")
    for red in range(200):
        frame = "".join(f"\r\x1b[38;2;{red};{green};0mx" for green in range(256))
        emulator.feed(frame.encode())
    grid = emulator.screen.grid
    assert len(grid.palette.styles) < PALETTE_LIMIT
    oldest = capture(grid.lines(-2, -1), 20, CaptureOptions(styles=True))
    assert oldest.startswith("\x1b[31mred")


@pytest.mark.parametrize(("opener", "end"), [("]52;c;", "\a"), ("Ptmux;\x1b\x1b", "\x1b\\")])
def test_a_long_string_in_small_pieces_comes_whole(opener, end):
    emulator, body = Emulator(10, 2), "A" * 1_000_000
    data = f"\x1b{opener}{body}{end}ok".encode()
    signals = [each for at in range(0, len(data), 50) for each in emulator.feed(data[at : at + 50])]
    assert [signal.text[-len(body) :] for signal in signals] == [body]
    assert rows(emulator)[0] == "ok"
