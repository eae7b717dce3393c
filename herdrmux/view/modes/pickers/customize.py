"""Customize mode: the options that apply to a pane, and the key tables."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count

from herdrmux.errors import UserError
from herdrmux.language.key_names import key_order
from herdrmux.model.client import Client
from herdrmux.model.keys.bindings import Binding
from herdrmux.model.operations.options import option_changed
from herdrmux.model.options.kinds import Choice, Commands, Scope, Switch
from herdrmux.model.variables.context import FormatContext
from herdrmux.terminal.input.keys import ENTER, Key
from herdrmux.view.modes.pickers.canvas import Canvas
from herdrmux.view.modes.pickers.explaining import draw_paragraphs, explain_binding, explain_option
from herdrmux.view.modes.pickers.host import MenuEntry
from herdrmux.view.modes.pickers.option_items import KeyItem, Layer, OptionItem, layers_of
from herdrmux.view.modes.pickers.picker import CANCEL_ENTRY, TAG_ENTRIES, Picker, Wanted, expand
from herdrmux.view.modes.pickers.tree import Node

Item = OptionItem | KeyItem | None  # None is a heading

_HEADINGS = {
    Scope.SERVER: "Server Options",
    Scope.SESSION: "Session Options",
    Scope.WINDOW: "Window & Pane Options",
}
_EXPLANATION_HEIGHT = 12


class CustomizePicker(Picker[Item]):
    name = "options-mode"
    menu = (
        MenuEntry("Select", ENTER),
        MenuEntry("Expand", Key("Right")),
        None,
        *TAG_ENTRIES,
        None,
        CANCEL_ENTRY,
    )
    _hides_global = False

    def list_height(self, height: int) -> int:
        return height - _EXPLANATION_HEIGHT if height > _EXPLANATION_HEIGHT else height

    def context(self, item: Item) -> FormatContext:
        if isinstance(item, OptionItem):
            return self.formats.at(
                self.home,
                is_option=True,
                is_key=False,
                option_name=item.label,
                option_is_global=not item.owner.label,
                option_is_array=item.option.is_array,
                option_scope=item.owner.label,
                option_unit=item.unit,
                option_value=None if item.is_whole_array else item.text(),
            )
        if item is None or (binding := self._binding(item)) is None:
            return self.formats.at(self.home)
        return self.formats.at(
            self.home, is_option=False, is_key=True, key=item.label, key_note=binding.note
        )

    def build(self, wanted: Wanted[Item]) -> list[Node[Item]]:
        """The headings stay whatever the filter."""
        sections = {
            _HEADINGS[scope]: self._option_nodes(layers, wanted)
            for scope, layers in layers_of(self.world, self.home).items()
        } | {
            f"Key Table - {table}": self._key_nodes(table, wanted)
            for table, bindings in sorted(self.world.key_tables.items())
            if bindings
        }
        return [
            Node(title, None, title, children=list(nodes), taggable=False)
            for title, nodes in sections.items()
        ]

    def _option_nodes(
        self, layers: tuple[Layer, ...], wanted: Wanted[Item]
    ) -> Iterator[Node[Item]]:
        names = [name for layer in layers for name in sorted(layer.options.own)]
        for name in sorted(dict.fromkeys(names), key=lambda name: not name.startswith("@")):
            item = OptionItem(name, layers)
            hidden = item.option.is_hook or (self._hides_global and not item.owner.label)
            if hidden or not wanted(item):
                continue
            node = self._option_node(item)
            if item.is_whole_array:
                indexes = sorted(item.owner.options.get(name))
                node.children = [self._option_node(replace(item, index=n)) for n in indexes]
            yield node

    def _option_node(self, item: OptionItem) -> Node[Item]:
        describe = None if item.is_whole_array else self.describer(item)
        return Node((item.layers[0], item.label), item, item.label, describe)

    def _key_nodes(self, table: str, wanted: Wanted[Item]) -> Iterator[Node[Item]]:
        for key in sorted(self.world.key_tables[table], key=key_order):
            if wanted(item := KeyItem(table, key)):
                node: Node[Item] = Node(item, item, self.describer(item)())
                for field in ("Command", "Note", "Repeat"):
                    part = item._replace(field=field)
                    describe = partial(self._describe_field, part)
                    node.children.append(Node(part, part, field, describe, taggable=False))
                yield node

    def _binding(self, item: KeyItem) -> Binding | None:
        return self.world.key_tables.get(item.table, {}).get(item.key)

    def _command_text(self, binding: Binding) -> str:
        return str(binding.commands(self.host.parse))

    def _field_text(self, binding: Binding, field: str) -> str:
        if field == "Repeat":
            return "on" if binding.repeat else "off"
        return self._command_text(binding) if field == "Command" else binding.note or ""

    def _describe_field(self, item: KeyItem) -> str:
        binding = self._binding(item)
        return f"#[ignore]{self._field_text(binding, item.field)}" if binding else ""

    def preview_title(self, node: Node[Item]) -> str:
        is_field = isinstance(node.item, KeyItem) and node.item.field
        return node.parent.name if is_field and node.parent else node.name

    def draw_preview(self, item: Item, canvas: Canvas) -> None:
        if isinstance(item, OptionItem):
            expanding = partial(expand, self.formats.at(self.home))
            draw_paragraphs(explain_option(item, expanding), canvas)
        elif item is not None and (binding := self._binding(item)):
            default = self.host.default_binding(item.table, item.key)
            commands = self._command_text(binding), self._command_text(default or binding)
            draw_paragraphs(explain_binding(item, binding.note, binding.repeat, *commands), canvas)

    def act(self, key: str, client: Client | None) -> None:
        item = self.tree.current.item
        tagged = [node.item for node in self.tree.tagged]
        match key, item:
            case "Enter" | "s", KeyItem():
                self._edit_binding(item, client)
            case "Enter" | "s" | "w" | "S" | "W", OptionItem():
                self._edit_option(item, _layer_to_set(item, key), client)
            case "d", KeyItem() | OptionItem(index=None) if item is not None:
                question = f"Reset {item.label} to default? "
                self.confirm(client, question, partial(self._clear, [item], reset=True))
            case "u", KeyItem() | OptionItem():
                self.confirm(client, f"Unset {item.label}? ", partial(self._clear, [item]))
            case "D", _ if tagged:
                question = f"Reset {len(tagged)} tagged to default? "
                self.confirm(client, question, partial(self._clear, tagged, reset=True))
            case "U", _ if tagged:
                self.confirm(client, f"Unset {len(tagged)} tagged? ", partial(self._clear, tagged))
            case "H", _:
                self._hides_global = not self._hides_global
                self.rearranged()

    def _edit_option(self, item: OptionItem, layer: Layer, client: Client | None) -> None:
        """A flag or a choice goes on to its next value. Anything else is asked for."""
        kind, value = item.option.kind, layer.options.get(item.name)
        if isinstance(kind, Switch):
            self._set_option(item, layer, kind.show(not value))
        elif isinstance(kind, Choice):
            following = (kind.choices.index(value) + 1) % len(kind.choices)
            self._set_option(item, layer, kind.choices[following])
        else:
            where = f", for {layer.label}" if layer.label else ", global" * (len(item.layers) > 1)
            label = f"({item.label}{'[+]' * item.is_whole_array}{where}) "
            self.ask(client, label, item.text(), partial(self._set_option, item, layer))

    def _set_option(self, item: OptionItem, layer: Layer, text: str) -> None:
        if not text:
            return
        if item.name == "default-shell" and not self.host.is_usable_shell(text):
            raise UserError(f"not a suitable shell: {text}")
        kind, own = item.option.kind, layer.options.own
        value = self.host.parse(text) if isinstance(kind, Commands) else kind.parse(text)
        if item.option.is_array:
            entries = own.get(item.name, {})
            free = next(index for index in count() if index not in entries)
            value = entries | {free if item.index is None else item.index: value}
        own[item.name] = value
        option_changed(self.world, item.name)

    def _edit_binding(self, item: KeyItem, client: Client | None) -> None:
        binding = self._binding(item)
        if binding is not None and item.field == "Repeat":
            binding.repeat = not binding.repeat
            self.rearranged()
        elif binding is not None and item.field:
            text = self._field_text(binding, item.field)
            self.ask(client, f"({item.label}) ", text, partial(self._set_field, item))

    def _set_field(self, item: KeyItem, text: str) -> None:
        binding = self._binding(item)
        if binding is not None and text and item.field == "Note":
            binding.note = text
        elif binding is not None and text:
            binding.source = self.host.parse(text)

    def _clear(self, items: list[Item], reset: bool = False) -> None:
        for item in items:
            if isinstance(item, KeyItem):
                self._clear_binding(item, reset)
            elif item is not None:
                self._clear_option(item, reset)

    def _clear_option(self, item: OptionItem, reset: bool) -> None:
        options = item.owner.options
        if item.index is None or reset:
            options.unset(item.name)
        else:
            if item == self.tree.current.item:
                self.tree.move(-1)
            options.own.get(item.name, {}).pop(item.index, None)
        option_changed(self.world, item.name)

    def _clear_binding(self, item: KeyItem, reset: bool) -> None:
        tables = self.world.key_tables
        if reset and (default := self.host.default_binding(item.table, item.key)):
            tables.setdefault(item.table, {})[item.key] = replace(default)
            return
        if item == self.tree.current.item:
            self.tree.move(-1)
        tables.get(item.table, {}).pop(item.key, None)
        if not tables.get(item.table):
            tables.pop(item.table, None)


def _layer_to_set(item: OptionItem, key: str) -> Layer:
    """An array changes where it is. Only `w` passes over the pane for its window."""
    if item.option.is_array:
        return item.owner
    if key in ("S", "W"):
        return item.layers[0]
    reaches_pane = key != "w" and item.option.scope is Scope.PANE
    return item.layers[-1] if reaches_pane else item.layers[:2][-1]
