"""What customize mode says about an option or a binding."""

from collections.abc import Callable, Iterable, Iterator

from herdrmux.language.styles import apply_style
from herdrmux.model.options.kinds import Choice, Colour, Scope, StyleText
from herdrmux.terminal.style import PLAIN, Style
from herdrmux.terminal.width import clusters
from herdrmux.view.modes.pickers.canvas import Canvas
from herdrmux.view.modes.pickers.option_items import KeyItem, OptionItem
from herdrmux.view.rows import Row, cut, row_width, text_row

_SCOPE_NAMES = {Scope.PANE: "window and pane"}


def explain_option(item: OptionItem, expand: Callable[[str], str]) -> Iterator[str | Row]:
    option, is_users = item.option, item.name.startswith("@")
    yield option.doc or "This option doesn't have a description."
    if option.differs:
        yield option.differs
    yield ""
    scope = "user" if is_users else _SCOPE_NAMES.get(option.scope, option.scope.value)
    yield f"This is a {scope} option."
    if item.is_whole_array:
        yield "This is an array option."
        return
    if option.is_array:
        yield f"This is an array option, index {item.index}."
    yield ""
    value, unit = item.text(), item.unit and f" {item.unit}"
    yield f"Option value: {value}{unit}"
    yield from _meaning(item, value, expand)
    if is_users or not option.is_array:
        default = value if is_users else option.kind.show(option.default_value())
        if default != value:
            yield f"The default is: {default}{unit}"
        yield ""
        for layer in item.holders[1:]:
            where = f"Window value (from {layer.label})" if layer.label else "Global value"
            yield f"{where}: {item.text(layer)}{unit}"


def _meaning(item: OptionItem, value: str, expand: Callable[[str], str]) -> Iterator[str | Row]:
    kind = item.option.kind
    expanded = expand(value) if kind.is_text else value
    if expanded != value:
        yield f"This expands to: {expanded}"
    if isinstance(kind, Choice):
        yield f"Available values are: {', '.join(kind.choices)}"
    elif isinstance(kind, Colour):
        yield _example("colour", apply_style(f"fg={value}"))
    elif isinstance(kind, StyleText):
        yield _example("style", apply_style(expanded))


def _example(what: str, style: Style) -> Row:
    return text_row(f"This is a {what} option: ") + text_row("EXAMPLE", style)


def explain_binding(
    item: KeyItem, note: str | None, repeats: bool, command: str, default: str
) -> Iterator[str]:
    yield (
        "There is no note for this key." if note is None else note and note.removesuffix(".") + "."
    )
    yield ""
    yield f"This key is in the {item.table} table."
    yield f"This key {'does' if repeats else 'does not'} repeat."
    yield ""
    yield f"Command: {command}"
    if default != command:
        yield f"The default is: {default}"


def draw_paragraphs(paragraphs: Iterable[str | Row], canvas: Canvas) -> None:
    y = 0
    for paragraph in paragraphs:
        for row in _wrapped(paragraph, canvas.width) if isinstance(paragraph, str) else [paragraph]:
            if y >= canvas.height:
                return
            canvas.put(0, y, row)
            y += 1


def _wrapped(text: str, width: int) -> Iterator[Row]:
    """Lines end at the last space that fits. The space itself is dropped."""
    for line in text.split("\n"):
        row = text_row(line, PLAIN)
        while row_width(row) > width:
            end = skipped = x = 0
            for cluster, cells in clusters(cut(row, 0, width + 1)[0].text):
                if cluster == " " and x:
                    end, skipped = x, 1
                elif not skipped and x + cells <= width:
                    end = x + cells
                x += cells
            yield cut(row, 0, end)
            row = cut(row, max(end + skipped, 1), row_width(row))
        yield row
