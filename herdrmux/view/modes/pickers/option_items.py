"""The options and key bindings that customize mode lists."""

from dataclasses import dataclass
from typing import NamedTuple

from herdrmux.language.key_names import key_name
from herdrmux.model.options.kinds import TEXT, Option, Scope
from herdrmux.model.options.store import Options
from herdrmux.model.options.table import OPTIONS
from herdrmux.model.targets.target import Target
from herdrmux.model.world import World
from herdrmux.terminal.input.keys import Key

_UNITS = {
    "assume-paste-time": "milliseconds",
    "display-panes-time": "milliseconds",
    "display-time": "milliseconds",
    "escape-time": "milliseconds",
    "history-limit": "lines",
    "initial-repeat-time": "milliseconds",
    "lock-after-time": "seconds",
    "prefix-timeout": "milliseconds",
    "repeat-time": "milliseconds",
    "status-interval": "seconds",
}


class Layer(NamedTuple):
    """One place where options are set. `label` is empty for the global ones."""

    options: Options
    label: str = ""


def layers_of(world: World, target: Target) -> dict[Scope, tuple[Layer, ...]]:
    """Where each scope's options can be set for the target, from the global place inwards."""
    assert target.session and target.link and target.pane
    session, link, pane = target.session, target.link, target.pane
    return {
        Scope.SERVER: (Layer(world.server_options),),
        Scope.SESSION: (
            Layer(world.session_options),
            Layer(session.options, f"session {session.name}"),
        ),
        Scope.WINDOW: (
            Layer(world.window_options),
            Layer(link.window.options, f"window {link.index}"),
            Layer(pane.options, f"pane {pane.index}"),
        ),
    }


@dataclass(frozen=True)
class OptionItem:
    """An option, or with `index` one entry of an array."""

    name: str
    layers: tuple[Layer, ...]
    index: int | None = None

    @property
    def option(self) -> Option:
        return OPTIONS.get(self.name) or Option(self.name, Scope.PANE, TEXT, "", "")

    @property
    def label(self) -> str:
        return self.name if self.index is None else f"{self.name}[{self.index}]"

    @property
    def unit(self) -> str:
        return _UNITS.get(self.name, "")

    @property
    def is_whole_array(self) -> bool:
        return self.option.is_array and self.index is None

    @property
    def holders(self) -> list[Layer]:
        """The layers that set it, starting with the one whose value counts."""
        return [layer for layer in reversed(self.layers) if self.name in layer.options.own]

    @property
    def owner(self) -> Layer:
        return (self.holders or self.layers)[0]

    def text(self, layer: Layer | None = None) -> str:
        """The value as a user would type it."""
        value = (layer or self.owner).options.get(self.name)
        entries = sorted(value.items()) if isinstance(value, dict) else [(None, value)]
        wanted = (
            each for index, each in entries if each is not None and self.index in (None, index)
        )
        return " ".join(map(self.option.kind.show, wanted))


class KeyItem(NamedTuple):
    """A binding, or with `field` its "Command", "Note" or "Repeat"."""

    table: str
    key: Key
    field: str = ""

    @property
    def label(self) -> str:
        return key_name(self.key)
