"""The prompt that takes a line of text: editing, history and completion."""

import re
from collections.abc import Callable

from herdrmux.language.key_names import key_name
from herdrmux.model.client import Client
from herdrmux.model.event_names import EventName
from herdrmux.model.operations.prompt_history import remember_entry
from herdrmux.model.variables.context import FormatContext
from herdrmux.terminal.input.keys import Key, Mouse, Paste
from herdrmux.view.overlays import prompt_keys
from herdrmux.view.overlays.completion import MOST_ROWS, Completer, CompletionMenu
from herdrmux.view.overlays.prompt import OnAnswer, Prompt, character_of, without_keypad
from herdrmux.wire.screen_protocol import Widget

_MENU_STEPS = {"next": 1, "previous": -1, "next_page": MOST_ROWS, "previous_page": -MOST_ROWS}
_WHEEL_STEPS = {4: -3, 5: 3}


class LinePrompt(Prompt):
    """With `on_change` it is incremental: it starts empty, and C-r or C-s brings in `text`.

    `on_change` gets the line after `=`, or after `-` or `+` to search again back or on.
    """

    def __init__(
        self,
        context: FormatContext,
        label: str,
        on_answer: OnAnswer,
        text: str = "",
        prompt_type: str = "command",
        on_change: Callable[[str], None] | None = None,
        completer: Completer | None = None,
    ) -> None:
        super().__init__(context, label, on_answer, "" if on_change else text)
        self._type, self._on_change, self._completer = prompt_type, on_change, completer
        self._last_search = text
        self._entries_back = 0
        self._in_command_mode = False
        self._menu: CompletionMenu | None = None

    def open(self, client: Client) -> None:
        super().open(client)
        self._report("=")

    def widgets(self, client: Client) -> list[Widget]:
        return [self._menu.widget(client)] if self._menu else []

    def take(self, event: Key | Mouse | Paste, client: Client) -> bool:
        had_menu = self._menu is not None
        if isinstance(event, Paste):
            self._menu = None
            self._line.insert(event.text)
            self._report("=")
        elif isinstance(event, Key):
            self._press(without_keypad(event), client)
        elif self._menu is not None:
            self._point(self._menu, event, client)
        if had_menu or self._menu is not None:
            self._world.publish(EventName.CLIENT_CHANGED, client=client)
        return True

    def _press(self, key: Key, client: Client) -> bool:
        name = key_name(key)
        if self._placeholder:
            if char := character_of(key):
                self._placeholder = ""
                self._type_in(char, client)
        elif self._menu is None or not self._steer(self._menu, prompt_keys.COMPLETION.get(name)):
            inserts = not self._in_command_mode
            if action := self._keys(client).get(name):
                self._act(action, client)
            elif inserts and key.text:
                self._type_in(key.text, client)
            if not inserts and name in prompt_keys.VI_INSERTING:
                self._set_command_mode(False)
        return True

    def _keys(self, client: Client) -> dict[str, str]:
        if client.session is None or client.session.options.text("status-keys") == "emacs":
            return prompt_keys.EMACS
        return prompt_keys.VI_COMMAND if self._in_command_mode else prompt_keys.VI_INSERT

    def _set_command_mode(self, on: bool) -> None:
        self._in_command_mode = on
        self._style_option = "message-command-style" if on else "message-style"

    def _type_in(self, text: str, client: Client) -> None:
        self._line.insert(text)
        if self._menu is not None:
            self._offer(client)
        self._report("=")

    def _report(self, direction: str) -> None:
        if self._on_change is not None:
            self._on_change(direction + self._line.text)

    def _act(self, action: str, client: Client) -> None:
        line, before = self._line, self._line.text
        separators = client.session.options.text("word-separators") if client.session else ""
        had_menu, self._menu = self._menu is not None, None
        if (position := self._destination(action, separators)) is not None:
            line.move_to(position)
        elif span := self._erased_by(action):
            line.replace(*span)
        elif action == "cut_word":
            client.cut_text = line.replace(line.word_start(separators), line.cursor)
        elif action == "paste":
            line.insert(client.cut_text or self._buffer_line())
        elif action == "transpose":
            line.transpose()
        elif action in ("older", "newer"):
            self._recall(1 if action == "older" else -1)
        elif action == "complete":
            self._complete(client)
        elif action == "quote":
            self._placeholder = "^"
        elif action == "command_mode":
            self._set_command_mode(True)
        elif action in ("search_back", "search_on"):
            return self._search_again("-" if action == "search_back" else "+")
        elif action == "accept":
            if line.text:
                remember_entry(self._world, self._type, line.text)
            self._finish(client, line.text)
        elif action == "cancel":
            self._finish(client, None)
        if had_menu and action == "erase_back":
            self._offer(client)
        return self._report("=") if line.text != before else None

    def _destination(self, action: str, separators: str) -> int | None:
        line = self._line
        by_word = {
            "previous_word": line.word_start,
            "after_word": line.after_word,
            "next_word": line.next_word,
            "word_end": line.word_end,
        }
        if motion := by_word.get(action.replace("big_", "")):
            return motion("" if "big_" in action else separators)
        places = {"left": line.cursor - 1, "right": line.cursor + 1}
        return {**places, "start": 0, "end": len(line.text)}.get(action)

    def _erased_by(self, action: str) -> tuple[int, int] | None:
        cursor, end = self._line.cursor, len(self._line.text)
        return {
            "erase_back": (cursor - 1, cursor),
            "erase": (cursor, cursor + 1),
            "erase_rest": (cursor, end),
            "erase_all": (0, end),
        }.get(action)

    def _buffer_line(self) -> str:
        top = self._world.buffers.top
        return re.split("[\x00-\x1f\x7f\udc80-\udcff]", top.text, maxsplit=1)[0] if top else ""

    def _recall(self, steps: int) -> None:
        entries = self._world.prompt_history.get(self._type, [])
        back = max(self._entries_back + steps, 0)
        if back <= len(entries):
            self._entries_back = back
            self._line.set(entries[-back] if back else "")

    def _search_again(self, direction: str) -> None:
        if self._on_change is not None and not self._line.text:
            self._line.set(self._last_search)
            direction = "="
        self._report(direction)

    def _complete(self, client: Client) -> None:
        if self._completer is None:
            return
        line = self._line
        completions = self._completer(line.text[: line.cursor])
        if len(completions.candidates) == 1:
            self._end_word(completions.start, completions.candidates[0].text)
        elif completions.candidates:
            if len(shared := completions.shared_prefix) > line.cursor - completions.start:
                line.replace(completions.start, line.cursor, shared)
            self._offer(client)

    def _offer(self, client: Client) -> None:
        """Open the menu, or bring it up to date with the line."""
        typed = self._line.text[: self._line.cursor]
        completions, self._menu = self._completer(typed) if self._completer else None, None
        if completions and completions.candidates:
            column = self._column_of(completions.start, client)
            self._menu = CompletionMenu(completions, typed[completions.start :], column)

    def _end_word(self, start: int, word: str) -> None:
        """A command goes on after a space, unless the word itself has more to come."""
        line, self._menu = self._line, None
        ends = self._type == "command" and not word.endswith((":", "/"))
        spaced = ends and line.text[line.cursor : line.cursor + 1] != " "
        line.replace(start, line.cursor, word + " " * spaced)

    def _steer(self, menu: CompletionMenu, action: str | None) -> bool:
        """False if the key is not the menu's. Enter is only once something is selected."""
        if action in _MENU_STEPS:
            self._move_in(menu, _MENU_STEPS[action])
        elif action == "accept" and menu.selected is not None:
            self._end_word(menu.start, menu.word)
        elif action == "cancel":
            self._line.replace(menu.start, self._line.cursor, menu.typed)
            self._menu = None
        else:
            return False
        return True

    def _move_in(self, menu: CompletionMenu, rows: int) -> None:
        menu.move(rows)
        self._line.replace(menu.start, self._line.cursor, menu.word)

    def _point(self, menu: CompletionMenu, mouse: Mouse, client: Client) -> None:
        if mouse.button in _WHEEL_STEPS:
            self._move_in(menu, _WHEEL_STEPS[mouse.button])
        elif not (mouse.is_motion or mouse.released):
            self._menu = None
            if (index := menu.under(mouse, client)) is not None:
                self._end_word(menu.start, menu.candidates[index].text)
