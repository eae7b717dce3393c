"""The cursor's places and the replies are tmux 3.6a's. A cell is 16 by 32 pixels."""

import pytest

from herdrmux.terminal.capture import CaptureOptions, capture
from herdrmux.terminal.emulator import Emulator
from herdrmux.terminal.graphics.image_marks import image_mark
from herdrmux.terminal.graphics.images import MOST_IMAGE_BYTES, MOST_IMAGES
from herdrmux.terminal.graphics.sixel import parse_sixel


def image(width, bands, colour=1):
    return f"\x1bPq#{colour};2;100;0;0" + "-".join([f"!{width}~"] * bands) + "\x1b\\"


def after(text):
    (emulator := Emulator(10, 5, 100)).feed(text.encode())
    return emulator.screen


def marks(screen):
    """For each stretch of an image: its row and columns, and the row of the image."""
    spans = ((y, *span) for y, row in enumerate(screen.rows()) for span in row.spans(0, 10))
    return [(y, a, b, mark.row) for y, a, b, style in spans if (mark := image_mark(style.link))]


@pytest.mark.parametrize(
    ("text", "expected", "cursor_y"),
    [
        ("ab" + image(33, 6), [(0, 2, 5, 0), (1, 2, 5, 1)], 2),
        ("\n\n\n" + image(16, 6), [(2, 0, 1, 0), (3, 0, 1, 1)], 4),
        (image(999, 30), [(y, 0, 10, y + 2) for y in range(4)], 4),
        (image(16, 6) + "\n\n\n", [(0, 0, 1, 1)], 4),
        (image(48, 1) + "\x1b[1;2Hx", [(0, 0, 1, 0), (0, 2, 3, 0)], 0),
        (image(16, 6) + "\x1b[2J", [], 2),
        (image(16, 6) + "\x1b[?1049h", [], 2),
        (image(99999, 1), [], 0),
    ],
)
def test_an_image_takes_cells_that_scroll_and_are_erased(text, expected, cursor_y):
    screen = after(text)
    assert (marks(screen), screen.cursor.y) == (expected, cursor_y)


def test_a_capture_shows_nothing_of_an_image():
    rows = after("ab" + image(33, 6)).rows()
    assert capture(rows, 10, CaptureOptions(styles=True)).strip() == "ab"


def test_only_the_newest_images_are_kept():
    assert len(after("".join(image(n, 1) for n in range(1, 99))).images) == MOST_IMAGES
    large = "".join(f"\x1bPq#{n}{('~' * 999 + '$') * 900}\x1b\\" for n in range(7))
    assert 0 < sum(len(each.data) for each in after(large).images.values()) <= MOST_IMAGE_BYTES


def test_a_cropped_image_keeps_its_colours_and_no_control_gets_through():
    whole = parse_sixel('0;1q"1;1;8;18#1;2;9;9;9!8~-\x1b\x07ab!6c$#2;2;1;1;1de-!8@')
    assert whole.sequence(0, 0, 99, 99) == f'\x1bP0;1q"1;1;8;18{whole.data}\x1b\\'
    assert whole.sequence(1, 4, 3, 8) == (
        '\x1bP0;1q"1;1;3;6#1;2;9;9;9#1;2;9;9;9b!2c$#2;2;1;1;1e\x1b\\'
    )


def test_a_program_is_told_that_there_is_sixel():
    replies = Emulator(10, 5).feed(b"\x1b[c\x1b[?1;1;0S\x1b[?2;1;0S")
    assert [text for _, text in replies] == ["\x1b[?1;2;4c", "\x1b[?1;0;1024S", "\x1b[?2;3;0S"]
