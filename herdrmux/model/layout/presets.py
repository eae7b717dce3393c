"""The named layouts."""

from herdrmux.language.numbers import NumberError, parse_size
from herdrmux.model.layout.tree import MINIMUM, Axis, Cell, Layout
from herdrmux.model.options.store import Options

PRESETS = (
    *("even-horizontal", "even-vertical"),
    *("main-horizontal", "main-horizontal-mirrored", "main-vertical", "main-vertical-mirrored"),
    "tiled",
)


def find_preset(name: str) -> str | None:
    matches = [name] if name in PRESETS else [p for p in PRESETS if p.startswith(name)]
    return matches[0] if len(matches) == 1 else None


def arrange(preset: str, pane_ids: list[int], size: list[int], options: Options) -> Layout:
    """The result is larger than `size` if that cannot hold the panes."""
    layout = Layout(Cell(list(size), pane_ids[0]), options.text("pane-border-status"))
    if len(pane_ids) == 1:
        return layout
    if preset == "tiled":
        _tile(layout, pane_ids, options.number("tiled-layout-max-columns"))
    elif preset.startswith("even"):
        _line_up(layout, layout.root, Axis.X if "horizontal" in preset else Axis.Y, pane_ids)
    else:
        axis = Axis.Y if "horizontal" in preset else Axis.X
        _main_and_others(layout, axis, pane_ids, options, preset.endswith("mirrored"))
    return layout


def _line_up(layout: Layout, cell: Cell, axis: Axis, pane_ids: list[int]) -> None:
    if len(pane_ids) == 1:
        cell.pane_id = pane_ids[0]
        return
    cell.size[axis] = max(cell.size[axis], len(pane_ids) * (MINIMUM + 1) - 1)
    cell.adopt(axis, [Cell(list(cell.size), pane_id) for pane_id in pane_ids])
    for child in cell.children:
        child.size[axis] = MINIMUM
    layout.spread(cell)


def _main_and_others(
    layout: Layout, axis: Axis, pane_ids: list[int], options: Options, mirrored: bool
) -> None:
    root, across = layout.root, Axis(1 - axis)
    room = root.size[axis] - 1
    dimension, usual = ("height", 24) if axis == Axis.Y else ("width", 80)
    main_size = _size_option(options.text(f"main-pane-{dimension}"), room, usual)
    if main_size + MINIMUM >= room:
        main_size, other_size = max(room - MINIMUM, MINIMUM), MINIMUM
    else:
        other_size = _size_option(options.text(f"other-pane-{dimension}"), room, 0)
        other_size = min(other_size or room, room - main_size)
        main_size = room - other_size

    root.size[across] = max(root.size[across], (len(pane_ids) - 1) * (MINIMUM + 1) - 1)
    root.size[axis] = main_size + other_size + 1
    main, others = Cell(list(root.size), pane_ids[0]), Cell(list(root.size))
    main.size[axis], others.size[axis] = main_size, other_size
    root.adopt(axis, [others, main] if mirrored else [main, others])
    _line_up(layout, others, across, pane_ids[1:])


def _size_option(text: str, room: int, fallback: int) -> int:
    try:
        return parse_size(text, room, 0, room)
    except NumberError:
        return fallback


def _tile(layout: Layout, pane_ids: list[int], most_columns: int) -> None:
    root, count = layout.root, len(pane_ids)
    rows = columns = 1
    while rows * columns < count:
        rows += 1
        if rows * columns < count and (not most_columns or columns < most_columns):
            columns += 1
    width = max((root.size[Axis.X] - columns + 1) // columns, MINIMUM)
    height = max((root.size[Axis.Y] - rows + 1) // rows, MINIMUM)
    root.size[Axis.X] = max(root.size[Axis.X], (width + 1) * columns - 1)
    root.size[Axis.Y] = max(root.size[Axis.Y], (height + 1) * rows - 1)

    bands = []
    for start in range(0, count, columns):
        cells = [Cell([width, height], pane_id) for pane_id in pane_ids[start : start + columns]]
        cells[-1].size[Axis.X] += root.size[Axis.X] - ((width + 1) * len(cells) - 1)
        band = Cell([root.size[Axis.X], height])
        bands.append(band.adopt(Axis.X, cells) if len(cells) > 1 else cells[0])
    root.adopt(Axis.Y, bands)
    layout.adjust(bands[-1], Axis.Y, root.size[Axis.Y] - ((height + 1) * len(bands) - 1))
