"""The commands that `send-keys -X` gives copy mode."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from herdrmux.commands.copy_mode import mouse as copy_mouse
from herdrmux.commands.copy_mode import transfer as copy_transfer
from herdrmux.commands.running.call import Call
from herdrmux.errors import UserError
from herdrmux.language.arguments import parse_arguments
from herdrmux.language.numbers import INT_MAX, parse_number
from herdrmux.language.syntax import Arguments, Signature
from herdrmux.model.event_names import EventName
from herdrmux.model.events import WITHIN_MODE
from herdrmux.model.operations.panes import leave_mode
from herdrmux.terminal.line import OUTPUT_START, PROMPT_START
from herdrmux.view.modes.copy import motions
from herdrmux.view.modes.copy.cursor import DOWN, UP, Cursor
from herdrmux.view.modes.copy.document import Document, Point
from herdrmux.view.modes.copy.mode import CopyMode


class Request(NamedTuple):
    call: Call
    mode: CopyMode
    args: Arguments  # those after the command's name
    times: int

    @property
    def cursor(self) -> Cursor:
        return self.mode.caret

    @property
    def separators(self) -> str:
        return self.call.session.options.text("word-separators")

    def repeat(self, step: Callable[[], object]) -> None:
        """Stops when it gets no further, so that a huge count costs no more than the text."""
        before = None
        for _ in range(self.times):
            step()
            if before == (before := self.cursor.state):
                break

    def cancel(self) -> None:
        leave_mode(self.call.world, self.mode.pane)


Body = Callable[[Request], object]


class CopyCommand(NamedTuple):
    body: Body
    keeps_highlights: str = ""  # with these `mode-keys`
    flags: str = ""
    arguments: tuple[int, int] = (0, 0)


def run_copy_command(call: Call, mode: CopyMode) -> None:
    """As in tmux, an unknown command, or one with wrong arguments, does nothing."""
    if not len(call.args):
        return
    name, mouse = call.args[0], call.origin.mouse
    entry, times, mode.count = COPY_COMMANDS.get(name), mode.count, 1
    if mouse is not None:
        copy_mouse.point_at(mode, mouse)
    if entry is None:
        return
    try:
        args = parse_arguments(
            Signature(name, "", entry.flags, entry.arguments), call.args.values[1:]
        )
    except UserError:
        return
    entry.body(Request(call, mode, args, times))
    if mode.pane.options.text("mode-keys") not in entry.keeps_highlights:
        mode.search.end()
    mode.search.follow_view()
    call.world.publish(EventName.PANE_CHANGED, pane=mode.pane, detail=WITHIN_MODE)


def _motion(where: Callable[[Document, Point], Point | None]) -> Body:
    def step(cursor: Cursor) -> None:
        if point := where(cursor.document, cursor.point):
            cursor.move(point)

    return lambda r: r.repeat(partial(step, r.cursor))


def _right(r: Request) -> None:
    _motion(partial(motions.right, freely=r.cursor.moves_freely))(r)


def _by_word(where: Callable[[Document, Point, str], Point], spaces_only: bool) -> Body:
    def body(r: Request) -> None:
        separators = "" if spaces_only else r.separators
        _motion(lambda document, point: where(document, point, separators))(r)

    return body


def _word_end(r: Request, spaces_only: bool) -> None:
    _by_word(partial(motions.word_end, vi=r.cursor.vi), spaces_only)(r)


def _paragraph(r: Request, forward: bool) -> None:
    cursor = r.cursor
    r.repeat(lambda: cursor.leap(motions.paragraph(cursor.document, cursor.point, forward)))


def _prompt(r: Request, forward: bool) -> None:
    flag = OUTPUT_START if "o" in r.args else PROMPT_START
    if (y := motions.flagged_row(r.mode.document, r.cursor.y, flag, forward)) is not None:
        r.cursor.put_on_top(Point(y, 0))


def _bracket(r: Request, forward: bool) -> None:
    cursor, document = r.cursor, r.mode.document
    brackets = motions.OPENING if forward else motions.CLOSING

    def step() -> None:
        y, x = point = cursor.point
        if not document.length(y):
            return
        if cursor.vi and forward:
            start = motions.first_bracket(document, point)
        else:
            nearby = (
                [point] if cursor.vi else [point, Point(y, x + 1 if forward else max(x - 1, 0))]
            )
            start = next((each for each in nearby if document.cell(each) in brackets), None)
        if start is not None:
            cursor.leap(motions.matching_bracket(document, start) or point)
        elif forward and not cursor.vi:
            cursor.move(motions.word_end(document, point, brackets, vi=False))
        elif not cursor.vi:
            cursor.move(motions.previous_word(document, point, brackets))

    for _ in range(min(r.times, document.width)):
        step()


def _jump(r: Request, forward: bool, short: bool) -> None:
    if r.args[0]:
        r.mode.last_jump = r.args[0][0], forward, short
        _jump_again(r, reverse=False)


def _jump_again(r: Request, reverse: bool) -> None:
    if r.mode.last_jump is not None:
        character, forward, short = r.mode.last_jump
        _motion(
            partial(motions.jump, character=character, forward=forward != reverse, short=short)
        )(r)


def _step(r: Request, direction: int, scroll: bool) -> None:
    r.repeat(partial(r.cursor.step, direction, scroll))


def _page(r: Request, direction: int, half: bool) -> None:
    r.repeat(partial(r.cursor.page, direction, half))


def _leaving_at_bottom(body: Body, always: bool) -> Body:
    def scroll(r: Request) -> None:
        body(r)
        if (always or r.mode.exits_at_bottom) and not r.cursor.scroll_position:
            r.cancel()

    return scroll


def _down_and_cancel(r: Request) -> None:
    row = r.cursor.y - r.cursor.top
    _step(r, DOWN, scroll=False)
    if r.cursor.y - r.cursor.top == row and not r.cursor.scroll_position:
        r.cancel()


def _goto_line(r: Request) -> None:
    """Lines count back from the screen, as the position indicator does."""
    with suppress(UserError):
        position = parse_number(r.args[0], -1, INT_MAX, "line")
        r.cursor.scroll_to(0 if position < 0 else r.mode.document.history_size - position)


def _set_mark(r: Request) -> None:
    r.mode.mark, r.mode.shows_mark = r.cursor.point, True


def _toggle_position(r: Request) -> None:
    r.mode.shows_position = not r.mode.shows_position


def _begin_selection(r: Request) -> None:
    if r.call.origin.mouse is None:
        r.cursor.begin_selection()
    else:
        copy_mouse.begin_drag(r.call, r.mode)


def _other_end(r: Request) -> None:
    r.cursor.grain.unit = "char"
    if r.times % 2:
        r.cursor.swap_ends()


def _selection_mode(r: Request) -> None:
    wanted = r.args[0].lower() if len(r.args) else "char"
    for unit in ("char", "word", "line"):
        if wanted in (unit, unit[0]):
            r.cursor.set_grain(unit, r.separators)


def _search(r: Request, forward: bool, regex: bool) -> None:
    text = r.args[0] if len(r.args) else ""
    if text := r.call.expand(text) if "F" in r.call.args else text:
        r.mode.search.begin(text, regex, forward)
        _search_again(r, reverse=False)


def _search_again(r: Request, reverse: bool) -> None:
    search, pane = r.mode.search, r.mode.pane
    search.find(search.forward != reverse, pane.options.flag("wrap-search"), r.times)
    pane.search_string, pane.search_is_regex = search.text, search.regex


def _search_as_typed(r: Request, forward: bool) -> None:
    """The prompt puts a sign before the text: = as it changes, + or - to go on down or up."""
    sign, text, pane = r.args[0][:1], r.args[0][1:], r.mode.pane
    if sign in "=+-" or not text:
        forward = {"+": True, "-": False}.get(sign, forward)
        r.mode.search.find_as_typed(text, forward, pane.options.flag("wrap-search"))
        if text:
            pane.search_string, pane.search_is_regex = text, False


def _transfer(r: Request, what: str, copies: bool, pipes: bool, ending: str) -> None:
    cursor = r.cursor
    top, (y, x) = cursor.top, cursor.point
    if what != "selection":
        cursor.select_to_line_end(r.times, from_start=what == "line")
    text = cursor.selected_text() if cursor.selection else r.mode.search.matched_text()
    words = [r.call.expand(word) for word in r.args.strings]
    if pipes:
        copy_transfer.pipe(r.call, words.pop(0) if words else "", text)
    if copies:
        prefix = words[0] if words else "buffer"
        copy_transfer.copy(r.call, text, prefix, "P" not in r.args, "C" not in r.args)
    _finish(r, ending)
    if what != "selection":
        cursor.top, cursor.y, cursor.x = top, y, x


def _append(r: Request, ending: str) -> None:
    cursor = r.cursor
    copy_transfer.append(
        r.call, cursor.selected_text() if cursor.selection else r.mode.search.matched_text()
    )
    _finish(r, ending)


def _finish(r: Request, ending: str) -> None:
    if ending != "-no-clear":
        r.cursor.clear_selection()
    if ending == "-and-cancel":
        r.cancel()


def _transfers() -> dict[str, CopyCommand]:
    kinds = {
        "copy-selection": ("selection", True, False),
        "copy-pipe": ("selection", True, True),
        "pipe": ("selection", False, True),
        "copy-line": ("line", True, False),
        "copy-pipe-line": ("line", True, True),
        "copy-end-of-line": ("rest", True, False),
        "copy-pipe-end-of-line": ("rest", True, True),
    }
    return {
        name + ending: CopyCommand(
            partial(_transfer, what=what, copies=copies, pipes=pipes, ending=ending),
            _BOTH if ending == "-no-clear" else "",
            "CP" * copies,
            (0, copies + pipes),
        )
        for name, (what, copies, pipes) in kinds.items()
        for ending in ("", "-and-cancel", "-no-clear")
        if what == "selection" or ending != "-no-clear"
    }


_BOTH = "vi emacs"
_scroll_down = partial(_step, direction=DOWN, scroll=True)
_page_down = partial(_page, direction=DOWN, half=False)
_halfpage_down = partial(_page, direction=DOWN, half=True)

# With vi keys, these leave a search's matches highlighted.
_MOTIONS: dict[str, Body] = {
    "bottom-line": lambda r: r.cursor.put_in_view(0, r.mode.pane.height - 1),
    "cursor-centre-horizontal": lambda r: r.cursor.put(Point(r.cursor.y, r.mode.pane.width // 2)),
    "cursor-centre-vertical": lambda r: r.cursor.put_in_view(r.cursor.x, r.mode.pane.height // 2),
    "cursor-down": partial(_step, direction=DOWN, scroll=False),
    "cursor-left": _motion(motions.left),
    "cursor-right": _right,
    "cursor-up": partial(_step, direction=UP, scroll=False),
    "end-of-line": lambda r: r.cursor.to_line_end(),
    "halfpage-down": _leaving_at_bottom(_halfpage_down, always=False),
    "halfpage-up": partial(_page, direction=UP, half=True),
    "history-bottom": lambda r: r.cursor.to_extreme(DOWN),
    "history-top": lambda r: r.cursor.to_extreme(UP),
    "jump-again": partial(_jump_again, reverse=False),
    "jump-reverse": partial(_jump_again, reverse=True),
    "middle-line": lambda r: r.cursor.put_in_view(0, (r.mode.pane.height - 1) // 2),
    "next-paragraph": partial(_paragraph, forward=True),
    "next-space": _by_word(motions.next_word, spaces_only=True),
    "next-space-end": partial(_word_end, spaces_only=True),
    "next-word": _by_word(motions.next_word, spaces_only=False),
    "next-word-end": partial(_word_end, spaces_only=False),
    "other-end": _other_end,
    "page-down": _leaving_at_bottom(_page_down, always=False),
    "page-up": partial(_page, direction=UP, half=False),
    "previous-paragraph": partial(_paragraph, forward=False),
    "previous-space": _by_word(motions.previous_word, spaces_only=True),
    "previous-word": _by_word(motions.previous_word, spaces_only=False),
    "scroll-down": _leaving_at_bottom(_scroll_down, always=False),
    "scroll-up": partial(_step, direction=UP, scroll=True),
    "start-of-line": _motion(motions.line_start),
    "top-line": lambda r: r.cursor.put_in_view(0, 0),
}
_MOTIONS_WITH_ARGUMENT: dict[str, Body] = {
    "goto-line": _goto_line,
    "jump-backward": partial(_jump, forward=False, short=False),
    "jump-forward": partial(_jump, forward=True, short=False),
    "jump-to-backward": partial(_jump, forward=False, short=True),
    "jump-to-forward": partial(_jump, forward=True, short=True),
}
_SEARCHES: dict[str, Body] = {
    "search-backward": partial(_search, forward=False, regex=True),
    "search-backward-text": partial(_search, forward=False, regex=False),
    "search-forward": partial(_search, forward=True, regex=True),
    "search-forward-text": partial(_search, forward=True, regex=False),
}
_OTHERS: dict[str, Body] = {
    "append-selection": partial(_append, ending=""),
    "append-selection-and-cancel": partial(_append, ending="-and-cancel"),
    "back-to-indentation": _motion(motions.indentation),
    "begin-selection": _begin_selection,
    "cancel": Request.cancel,
    "clear-selection": lambda r: r.cursor.clear_selection(),
    "cursor-down-and-cancel": _down_and_cancel,
    "halfpage-down-and-cancel": _leaving_at_bottom(_halfpage_down, always=True),
    "jump-to-mark": lambda r: r.mode.jump_to_mark(),
    "next-matching-bracket": partial(_bracket, forward=True),
    "page-down-and-cancel": _leaving_at_bottom(_page_down, always=True),
    "previous-matching-bracket": partial(_bracket, forward=False),
    "rectangle-off": lambda r: r.cursor.set_rectangle(False),
    "rectangle-on": lambda r: r.cursor.set_rectangle(True),
    "rectangle-toggle": lambda r: r.cursor.set_rectangle(not r.cursor.rectangle),
    "refresh-from-pane": lambda r: r.mode.refresh(),
    "scroll-bottom": lambda r: r.cursor.align(r.mode.pane.height - 1),
    "scroll-down-and-cancel": _leaving_at_bottom(_scroll_down, always=True),
    "scroll-middle": lambda r: r.cursor.align((r.mode.pane.height - 1) // 2),
    "scroll-top": lambda r: r.cursor.align(0),
    "select-line": lambda r: r.cursor.select_lines(r.times),
    "select-word": lambda r: r.cursor.select_word(r.separators),
    "set-mark": _set_mark,
    "stop-selection": lambda r: r.cursor.stop_selection(),
}

COPY_COMMANDS = {
    **{name: CopyCommand(body, "vi") for name, body in _MOTIONS.items()},
    **{name: CopyCommand(body, "vi", "", (1, 1)) for name, body in _MOTIONS_WITH_ARGUMENT.items()},
    **{name: CopyCommand(body, _BOTH, "", (0, 1)) for name, body in _SEARCHES.items()},
    **{name: CopyCommand(body) for name, body in _OTHERS.items()},
    **_transfers(),
    "next-prompt": CopyCommand(partial(_prompt, forward=True), flags="o"),
    "previous-prompt": CopyCommand(partial(_prompt, forward=False), flags="o"),
    "search-again": CopyCommand(partial(_search_again, reverse=False), _BOTH),
    "search-reverse": CopyCommand(partial(_search_again, reverse=True), _BOTH),
    "search-backward-incremental": CopyCommand(
        partial(_search_as_typed, forward=False), _BOTH, "", (1, 1)
    ),
    "search-forward-incremental": CopyCommand(
        partial(_search_as_typed, forward=True), _BOTH, "", (1, 1)
    ),
    "selection-mode": CopyCommand(_selection_mode, arguments=(0, 1)),
    "toggle-position": CopyCommand(_toggle_position, _BOTH),
}
