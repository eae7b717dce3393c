"""The review's keys and mouse, and its life on the terminal."""

import asyncio
import os
from collections.abc import Callable
from functools import partial

from prompt_toolkit.application import Application, get_app
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import (
    ConditionalContainer,
    Dimension,
    HSplit,
    Layout,
    UIContent,
    UIControl,
    Window,
)
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.widgets import TextArea

from herdrmux.cli.herdr.call import VerbCall
from herdrmux.cli.herdr.connection import ApiClient
from herdrmux.cli.herdr.declarations import Json
from herdrmux.cli.tasks.requests import send
from herdrmux.cli.tasks.review.actions import ReviewActions
from herdrmux.cli.tasks.review.drawing import STYLE, ReviewFrame, draw, place_of
from herdrmux.cli.tasks.review.state import Review, ReviewDialog

_MOVING_KEYS = [
    "j k ↓ ↑    a line",
    "Space b    a page",
    "g G        the start, the end",
    "] [        a hunk",
    "Tab S-Tab  a file",
    "/ n N      search",
    "t          whole task, or last turn",
    "w          side by side, or not",
    "r          read it again",
]
_ACTING_KEYS = [
    "c Enter    write or edit a comment",
    "v          start a range of lines",
    "x          delete a comment",
    "S          send the comments",
    "C          run the check",
    "U          bring the base in",
    "M          merge",
    "D          drop",
    "q          close; comments are kept",
]
_MORE_HELP = """
Click a file or a line, or drag over a range. A second click comments.
In a comment, Ctrl+J starts a new line."""
_KEYS_WIDTH = 38
_WHEEL = {MouseEventType.SCROLL_UP: -3, MouseEventType.SCROLL_DOWN: 3}
_FAR = 1 << 30


def _help(width: int) -> ReviewDialog:
    pairs = zip(_MOVING_KEYS, _ACTING_KEYS, strict=True)
    beside = [left.ljust(_KEYS_WIDTH) + right for left, right in pairs]
    keys = beside if width >= 2 * _KEYS_WIDTH + 2 else _MOVING_KEYS + _ACTING_KEYS
    return ReviewDialog("Keys", [*keys, _MORE_HELP])


def run_review(call: VerbCall) -> list[str]:
    """What is left to say once the screen has gone."""
    review = Review(send(call, "task.diff", by_file=True), call.values.get("last_turn", False))
    return asyncio.run(ReviewScreen(call.api, review).run())


class ReviewScreen(UIControl):
    def __init__(self, api: ApiClient, review: Review) -> None:
        self._review, self._picture = review, ReviewFrame([], {}, {}, 0)
        self._label = ""  # of the editor, while it is open
        self._comment: Json | None = None  # as it was before this edit; none while searching
        self._pressed: tuple[int, bool] | None = None  # a row, and whether it had the cursor
        self._editor = TextArea(
            prompt=lambda: [("class:key", self._label)],
            height=Dimension(max=6),
            dont_extend_height=True,
            style="class:comment",
        )
        self._editor.buffer.on_text_changed += lambda _: self._keep_draft()
        self._is_editing = Condition(lambda: bool(self._label))
        self._body = Window(self, always_hide_cursor=True)
        parts = [self._body, ConditionalContainer(self._editor, self._is_editing)]
        is_true_colour = os.environ.get("COLORTERM") in ("truecolor", "24bit")
        self._app: Application[None] = Application(
            Layout(HSplit(parts, style="class:review")),
            style=STYLE,
            include_default_pygments_style=False,
            key_bindings=self._bindings(),
            full_screen=True,
            mouse_support=True,
            color_depth=ColorDepth.from_env() or ColorDepth.TRUE_COLOR if is_true_colour else None,
        )
        self._app.ttimeoutlen = self._app.timeoutlen = 0.05
        self._actions = ReviewActions(api, review, self._app.invalidate, self._close)
        self._commands = self._command_table()

    async def run(self) -> list[str]:
        following = asyncio.create_task(self._actions.follow_agent())
        try:
            await self._app.run_async()
        finally:
            following.cancel()
            await self._actions.finish()
        return self._actions.farewell

    def _close(self) -> None:
        if self._app.is_running and not self._app.is_done:
            self._app.exit()

    def is_focusable(self) -> bool:
        return True

    def create_content(self, width: int, height: int) -> UIContent:
        self._review.editing = "save" if self._comment else "search" * bool(self._label)
        self._picture = draw(self._review, width, height)
        lines = self._picture.lines[:height]
        return UIContent(lambda y: [*lines[y], ("", " " * width)], len(lines), show_cursor=False)

    def _command_table(self) -> dict[str, Callable[[], None]]:
        review, actions = self._review, self._actions
        table: dict[str, Callable[[], None]] = {
            "j down c-n": partial(self._move, 1),
            "k up c-p": partial(self._move, -1),
            "space pagedown c-f": partial(self._page, 1),
            "b pageup c-b": partial(self._page, -1),
            "c-d": partial(self._page, 0.5),
            "c-u": partial(self._page, -0.5),
            "g home": partial(self._move, -_FAR),
            "G end": partial(self._move, _FAR),
            "]": partial(review.jump, "hunk", 1),
            "[": partial(review.jump, "hunk", -1),
            "c-i } right": partial(review.jump, "file", 1),
            "s-tab { left": partial(review.jump, "file", -1),
            "/": partial(self._edit, " /", None),
            "n": partial(review.find, 1),
            "N": partial(review.find, -1),
            "v V": self._toggle_range,
            "c c-m": self._write_comment,
            "x delete": self._delete_comment,
            "S": actions.send_comments,
            "t": lambda: actions.reload(not review.is_last_turn),
            "w": lambda: setattr(review, "wants_split", not review.is_split),
            "r": actions.reload,
            "C": actions.check,
            "U": actions.sync,
            "M": actions.offer_merge,
            "D": actions.offer_drop,
            "?": lambda: setattr(review, "dialog", _help(get_app().output.get_size().columns)),
            "escape": self._step_back,
            "q c-c": self._close,
        }
        return {key: command for keys, command in table.items() for key in keys.split()}

    def _bindings(self) -> KeyBindings:
        keys, editing = KeyBindings(), self._is_editing
        special = "down up left right pagedown pageup home end delete escape s-tab"
        for key in (Keys.Any, *special.split(), *(f"c-{letter}" for letter in "bcdfimnpu")):
            keys.add(key, filter=~editing)(self._press)
        keys.add(Keys.BracketedPaste, filter=~editing)(lambda event: None)  # its text is no keys
        keys.add("c-m", filter=editing)(lambda event: self._end_edit(is_kept=True))
        keys.add("c-j", filter=editing)(lambda event: self._editor.buffer.newline(False))
        for key in ("escape", "c-c"):
            keys.add(key, filter=editing)(lambda event: self._end_edit(is_kept=False))
        return keys

    def _press(self, event: KeyPressEvent) -> None:
        key = event.key_sequence[0].key
        name = key.value if isinstance(key, Keys) else key.replace(" ", "space")
        review, dialog, doing = self._review, self._review.dialog, self._actions.doing
        review.notice = ("faint", f"{doing}…") if doing else ("", "")
        if dialog is None:
            self._commands.get(name, lambda: None)()
        elif name in (*dialog.choices, "escape", "q", "n", "c-c"):
            review.dialog = None
            dialog.choices.get(name, ("", dialog.on_close))[1]()
        elif name in ("j", "k", "up", "down", "space", "b", "pageup", "pagedown", "g", "G"):
            self._commands[name]()

    def _move(self, count: int) -> None:
        if self._review.dialog is not None:
            self._review.dialog.scrolled += count
        else:
            self._review.go_to(self._review.cursor + count)

    def _page(self, pages: float) -> None:
        rows = len(set(self._picture.rows.values())) or len(self._picture.lines) - 5
        self._scroll(round(pages * max(rows - 1, 2)))

    def _scroll(self, count: int) -> None:
        self._move(count) if self._review.dialog else self._review.scroll(count)

    def _toggle_range(self) -> None:
        review = self._review
        is_starting = review.range_start is None and review.row is not None and review.row.file >= 0
        review.range_start = review.cursor if is_starting else None

    def _step_back(self) -> None:
        review = self._review
        if review.range_start is None and not review.search:
            self._close()
        review.range_start, review.search = None, ""

    def _write_comment(self) -> None:
        if (comment := self._review.comment_here()) is not None:
            self._edit(f" Comment on {place_of(comment)}: ", comment)

    def _delete_comment(self) -> None:
        if (row := self._review.row) is not None and row.comment is not None:
            self._actions.put_comment(row.comment | {"text": ""})

    def _edit(self, label: str, comment: Json | None) -> None:
        self._editor.buffer.reset(Document(comment["text"] if comment else ""))
        self._label, self._comment = label, comment
        self._app.layout.focus(self._editor)

    def _keep_draft(self) -> None:
        if self._comment is not None:
            draft = self._actions.put_comment(self._comment | {"text": self._editor.text}, True)
            self._comment = self._comment | {"id": draft["id"]}

    def _end_edit(self, is_kept: bool) -> None:
        comment, text, self._label, self._comment = self._comment, self._editor.text, "", None
        self._app.layout.focus(self._body)
        if comment is not None:
            self._actions.put_comment(comment | {"text": text.strip()} if is_kept else comment)
        elif is_kept and text:
            self._review.search = text
            self._review.find(1)

    def mouse_handler(self, mouse_event: MouseEvent) -> None:
        review, picture, kind = self._review, self._picture, mouse_event.event_type
        x, y = mouse_event.position
        row = picture.rows.get(y) if x >= picture.margin and review.rows else None
        if kind in _WHEEL:
            self._scroll(_WHEEL[kind])
        elif self._label or mouse_event.button is not MouseButton.LEFT:
            return
        elif kind is MouseEventType.MOUSE_DOWN and row is not None:
            self._pressed, review.range_start = (row, row == review.cursor), None
            review.go_to(row)
        elif kind is MouseEventType.MOUSE_DOWN and y in picture.files:
            review.go_to_file(picture.files[y])
        elif self._pressed is not None and row is not None:
            start, had_cursor = self._pressed
            review.range_start = start if row != start and review.rows[start].file >= 0 else None
            review.go_to(row)
            if kind is MouseEventType.MOUSE_UP:
                self._pressed = None
                if had_cursor and row == start:
                    self._write_comment()
