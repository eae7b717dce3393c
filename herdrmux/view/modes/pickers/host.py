"""What a picker needs from the layers above the view."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from herdrmux.language.syntax import CommandList
from herdrmux.model.client import Client
from herdrmux.model.keys.bindings import Binding
from herdrmux.model.targets.target import Target
from herdrmux.terminal.input.keys import Key


class MenuEntry(NamedTuple):
    """Choosing the entry presses its key."""

    label: str
    key: Key


class PickerChoice(NamedTuple):
    """`name` fills a template, and `target` is current while the result runs."""

    name: str
    target: Target | None = None


class PickerHost(Protocol):
    def parse(self, text: str) -> CommandList: ...

    def run(self, client: Client | None, template: str, choices: Sequence[PickerChoice]) -> None:
        """Queue the template at the client, once for each choice."""

    def ask(
        self, client: Client, label: str, text: str, done: Callable[[str], None], kind: str
    ) -> None:
        """Open a prompt of a type of history. `done` is not called if it is cancelled."""

    def confirm(self, client: Client, question: str, agreed: Callable[[], None]) -> None: ...

    def menu(
        self,
        client: Client,
        title: str,
        entries: Sequence[MenuEntry | None],
        centre: tuple[int, int],
        chosen: Callable[[Key], None],
    ) -> None:
        """`centre` is the middle of the menu's top edge, on the screen. None is a separator."""

    def edit(self, client: Client, data: bytes, done: Callable[[bytes], None]) -> None:
        """Open the user's editor on the data."""

    def is_usable_shell(self, path: str) -> bool: ...

    def default_binding(self, table: str, key: Key) -> Binding | None: ...

    def later(self, seconds: float, action: Callable[[], None]) -> None: ...
