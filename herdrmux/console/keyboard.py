"""Reads the terminal. prompt_toolkit's own parser never does: it would change some keys."""

import asyncio
import os
import time
from collections.abc import Callable

from herdrmux.console.questions import Questions
from herdrmux.terminal.input.key_decoder import KeyDecoder
from herdrmux.terminal.input.keys import InputEvent, Key, TerminalReply
from herdrmux.wire.screen_protocol import InputSettings, KeyboardState

# More than an Escape and one character can only be a sequence, so its rest is worth waiting for.
_REST_OF_SEQUENCE_SECONDS = 0.5
_REST_OF_REPORT_SECONDS = 2.0
_REST_OF_PASTE_SECONDS = 5.0
_LONGEST_KEY = 16


class Keyboard:
    """It reads between `start` and `stop`. What one stops with, another can start with."""

    def __init__(
        self,
        descriptor: int,
        questions: Questions,
        on_events: Callable[[list[InputEvent]], None],
        on_lost: Callable[[], None],
    ) -> None:
        self._descriptor, self._on_events, self._on_lost = descriptor, on_events, on_lost
        self._decoder, self._questions = KeyDecoder(), questions
        self._escape_seconds = InputSettings().escape_time / 1000
        self._timer: asyncio.TimerHandle | None = None
        self._loop = asyncio.get_running_loop()

    def start(self, state: KeyboardState) -> None:
        self._decoder.erase = state.erase
        self._decoder.restore(state.unfinished, state.is_pasting)
        self._questions.count, self._questions.asked_at = state.questions, state.asked_at
        self._loop.add_reader(self._descriptor, self._read)
        self._await_rest()

    def stop(self) -> KeyboardState:
        decoder, questions = self._decoder, self._questions
        state = KeyboardState(
            decoder.erase,
            decoder.unfinished,
            decoder.is_pasting,
            questions.count,
            questions.asked_at,
        )
        self._loop.remove_reader(self._descriptor)
        decoder.restore("", False)
        self._await_rest()
        return state

    def configure(self, settings: InputSettings) -> None:
        self._escape_seconds = settings.escape_time / 1000
        self._decoder.kitty = settings.keyboard == "kitty"
        self._decoder.user_keys = {text: Key(f"User{n}") for n, text in settings.user_keys if text}

    def _read(self) -> None:
        try:
            data = os.read(self._descriptor, 1 << 16)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if not data:
            self._loop.remove_reader(self._descriptor)
            self._on_lost()
            return
        was_pasting = self._decoder.is_pasting
        self._deliver(events := self._decoder.feed(data))
        # Someone who tries keys after a paste that never ended must not put off giving it up.
        is_a_key = len(events) < 2 and len(data) <= _LONGEST_KEY
        if not (was_pasting and self._decoder.is_pasting and is_a_key):
            self._await_rest()

    def _await_rest(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
        if (wait := self._patience()) is not None:
            self._timer = self._loop.call_later(wait, lambda: self._deliver(self._decoder.flush()))

    def _patience(self) -> float | None:
        """How long to wait for the rest of what has begun, if anything has."""
        if self._decoder.is_pasting:
            return _REST_OF_PASTE_SECONDS
        if not (undecided := self._decoder.undecided):
            return None
        if self._decoder.awaits_report:
            return _REST_OF_REPORT_SECONDS
        is_sequence = len(undecided) > 2 or self._questions.are_open(time.monotonic())
        return max(self._escape_seconds, _REST_OF_SEQUENCE_SECONDS * is_sequence)

    def _deliver(self, events: list[InputEvent]) -> None:
        for event in events:
            if isinstance(event, TerminalReply):
                self._questions.note_reply(event[0])
        if events:
            self._on_events(events)
