"""Terminal modes, numbered as pyte does: private ones are shifted left by five bits."""

from pyte import modes as _pyte


def private(number: int) -> int:
    return number << 5


INSERT: int = _pyte.IRM
ORIGIN: int = _pyte.DECOM
WRAP: int = _pyte.DECAWM
CURSOR_VISIBLE: int = _pyte.DECTCEM
COLUMNS_132: int = _pyte.DECCOLM

STEADY_BRIGHTNESS = 34
CURSOR_KEYS = private(1)
CURSOR_BLINK = private(12)
KEYPAD = private(66)
MOUSE_CLICKS = private(1000)
MOUSE_DRAGS = private(1002)
MOUSE_MOTION = private(1003)
FOCUS = private(1004)
MOUSE_UTF8 = private(1005)
MOUSE_SGR = private(1006)
BRACKETED_PASTE = private(2004)
SYNCHRONIZED = private(2026)
THEME_UPDATES = private(2031)
CURSOR_VERY_VISIBLE = -1  # `CSI 34 l`; it has no number of its own

ALTERNATE_SCREEN = frozenset(map(private, (47, 1047, 1049)))
ALTERNATE_WITH_CURSOR = private(1049)
MOUSE_TRACKING = frozenset((MOUSE_CLICKS, MOUSE_DRAGS, MOUSE_MOTION))

# Modes that are only remembered, for the key codecs and the view to read.
FLAGS = MOUSE_TRACKING | {
    *(INSERT, ORIGIN, WRAP, CURSOR_VISIBLE, CURSOR_KEYS, CURSOR_BLINK, FOCUS),
    *(MOUSE_UTF8, MOUSE_SGR, BRACKETED_PASTE, SYNCHRONIZED, THEME_UPDATES),
}
