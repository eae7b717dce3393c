from herdrmux.terminal.style import PLAIN, Run, Style
from herdrmux.wire.frames import FrameReader, frame
from herdrmux.wire.row_frames import rows_frame
from herdrmux.wire.screen_protocol import TerminalState


def test_a_frame_of_rows_reads_as_any_other_frame_does():
    odd = Run('"\\终\U0001f642\udcff', 6, Style(1, 2, 3, 4, 'id=";http://é/'))
    many = [Run(str(number), 4, PLAIN) for number in range(5000)]
    message = [(0, [odd, odd]), (3, []), (4, many)], TerminalState((1, 2), title="é"), None
    assert FrameReader().feed(rows_frame(*message)) == FrameReader().feed(
        frame(("frame", *message))
    )
