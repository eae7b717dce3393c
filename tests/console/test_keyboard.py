"""How long the client waits for the rest of something, on a clock that the test turns."""

import asyncio
import os
import time
from types import SimpleNamespace

import pytest

from herdrmux.console.keyboard import Keyboard
from herdrmux.console.questions import Questions
from herdrmux.terminal.input.keys import CTRL, META, Key, Paste, TerminalReply
from herdrmux.wire.screen_protocol import KeyboardState


class Typist:
    """It stands for the event loop too."""

    def __init__(self):
        self.now, self.events, self.questions, self._timers = 0.0, [], Questions(), []
        self.reading, self.writing = os.pipe()

    def add_reader(self, _, read):
        self._read = read

    def call_later(self, seconds, action):
        self._timers.append(timer := [self.now + seconds, action])
        return SimpleNamespace(cancel=timer.clear)

    def type(self, text, then=0.0):
        os.write(self.writing, text.encode())
        self._read()
        self.now += then
        for timer in self._timers:
            if timer and timer[0] <= self.now:
                timer.pop()()
                timer.clear()


@pytest.fixture
def typist(monkeypatch):
    typist = Typist()
    monkeypatch.setattr(asyncio, "get_running_loop", lambda: typist)
    monkeypatch.setattr(time, "monotonic", lambda: typist.now)
    typist.keyboard = Keyboard(typist.reading, typist.questions, typist.events.extend, pytest.fail)
    typist.keyboard.start(KeyboardState("\x7f"))
    yield typist
    os.close(typist.reading)
    os.close(typist.writing)


@pytest.mark.parametrize("cut", [1, 2, 3])
def test_a_reply_in_two_pieces_is_no_typing_and_then_keys_are_quick_again(typist, cut):
    reply = "\x1b[?62;22c"
    typist.questions.note_output("\x1b[>q\x1b[c", 0)
    typist.type(reply[:cut], then=0.3)
    typist.type(reply[cut:])
    typist.type("\x1b[", then=0.02)
    assert typist.events == [TerminalReply(reply), Key("[", META)]


def test_a_terminal_that_never_answers_is_not_waited_for_always(typist):
    typist.questions.note_output("\x1b]52;;?\a", -6)
    typist.type("\x1b", then=0.02)
    assert typist.events == [Key("\x1b")]


def test_a_paste_that_never_ends_is_given_up_though_keys_are_tried(typist):
    typist.type("\x1b[200~abc", then=3)
    typist.type("\x02", then=2.5)
    typist.type("\x02")
    assert typist.events[-2:] == [Paste("", False, True), Key("b", CTRL)]


def test_a_long_paste_is_not_cut_short(typist):
    for text in ("\x1b[200~", "a" * 99, "b" * 99, "\x1b[201~"):
        typist.type(text, then=4)
    assert [event[2] for event in typist.events] == [False, False, False, True]
