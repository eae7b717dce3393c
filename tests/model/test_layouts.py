"""Each expected value is tmux 3.6a's `#{window_layout}` after the same steps."""

import pytest

from compat.harness.worlds import empty_world
from herdrmux.errors import UserError
from herdrmux.model.layout.presets import arrange
from herdrmux.model.layout.splitting import Split, split
from herdrmux.model.layout.strings import dump_layout, load_layout
from herdrmux.model.layout.tree import Axis, Cell, Layout

X, Y = Axis.X, Axis.Y
SPLITS = [
    ([Split(X)], "8205,80x24,0,0{40x24,0,0,0,39x24,41,0,1}"),
    ([Split(Y)], "c195,80x24,0,0[80x12,0,0,0,80x11,0,13,1]"),
    ([Split(X, size=10)], "98c5,80x24,0,0{69x24,0,0,0,10x24,70,0,1}"),
    ([Split(X, size=10, before=True)], "f338,80x24,0,0{10x24,0,0,1,69x24,11,0,0}"),
    ([Split(Y, size=99)], "b004,80x24,0,0[80x1,0,0,0,80x22,0,2,1]"),
    ([Split(X), Split(X)], "fa80,80x24,0,0{40x24,0,0,0,19x24,41,0,1,19x24,61,0,2}"),
    ([Split(X), Split(Y)], "d67e,80x24,0,0{40x24,0,0,0,39x24,41,0[39x12,41,0,1,39x11,41,13,2]}"),
    (
        [Split(X), Split(Y), Split(Y, full=True)],
        "7fc8,80x24,0,0[80x12,0,0{40x12,0,0,0,39x12,41,0[39x6,41,0,1,39x5,41,7,2]},80x11,0,13,3]",
    ),
    (
        [Split(X), Split(Y), Split(X, size=20, before=True, full=True)],
        "3904,80x24,0,0{20x24,0,0,3,29x24,21,0,0,29x24,51,0[29x12,51,0,1,29x11,51,13,2]}",
    ),
]
PRESETS = [
    (
        "even-horizontal",
        "4632,120x40,0,0{24x40,0,0,0,23x40,25,0,1,23x40,49,0,2,23x40,73,0,3,23x40,97,0,4}",
    ),
    (
        "even-vertical",
        "c6ba,120x40,0,0[120x8,0,0,0,120x7,0,9,1,120x7,0,17,2,120x7,0,25,3,120x7,0,33,4]",
    ),
    (
        "main-horizontal",
        "1f63,120x40,0,0[120x24,0,0,0,120x15,0,25{30x15,0,25,1,29x15,31,"
        "25,2,29x15,61,25,3,29x15,91,25,4}]",
    ),
    (
        "main-vertical",
        "9925,120x40,0,0{80x40,0,0,0,39x40,81,0[39x10,81,0,1,39x9,81,11,"
        "2,39x9,81,21,3,39x9,81,31,4]}",
    ),
    (
        "main-horizontal-mirrored",
        "dbac,120x40,0,0[120x15,0,0{30x15,0,0,1,29x15,31,0,2,29x15,61,"
        "0,3,29x15,91,0,4},120x24,0,16,0]",
    ),
    (
        "main-vertical-mirrored",
        "9f3b,120x40,0,0{39x40,0,0[39x10,0,0,1,39x9,0,11,2,39x9,0,21,3,39x9,0,31,4],80x40,40,0,0}",
    ),
    (
        "tiled",
        "487f,120x40,0,0[120x12,0,0{59x12,0,0,0,60x12,60,0,1},120x12,0,"
        "13{59x12,0,13,2,60x12,60,13,3},120x14,0,26,4]",
    ),
]
CHANGES = [
    (lambda layout: layout.remove(layout.find(0)), "419a,80x24,0,0[80x12,0,0,1,80x11,0,13,2]"),
    (lambda layout: layout.remove(layout.find(1)), "0206,80x24,0,0{40x24,0,0,0,39x24,41,0,2}"),
    (
        lambda layout: layout.resize_cell(layout.find(2).parent, X, -7),
        "2ed1,80x24,0,0{33x24,0,0,0,46x24,34,0[46x12,34,0,1,46x11,34,13,2]}",
    ),
    (
        lambda layout: layout.resize_cell_to(layout.find(2), Y, 3),
        "e239,80x24,0,0{40x24,0,0,0,39x24,41,0[39x20,41,0,1,39x3,41,21,2]}",
    ),
    (
        lambda layout: layout.resize(31, 9),
        "b2c8,31x9,0,0{15x9,0,0,0,15x9,16,0[15x4,16,0,1,15x4,16,5,2]}",
    ),
    (lambda layout: layout.resize(2, 2), "d85a,3x3,0,0{1x3,0,0,0,1x3,2,0[1x1,2,0,1,1x1,2,2,2]}"),
]


def after(splits):
    """Each split is of the pane that the one before it made."""
    layout = Layout(Cell([80, 24], 0))
    for number, how in enumerate(splits):
        split(layout, layout.find(number), how).pane_id = number + 1
    return layout


def placed(layout):
    layout.place()
    return dump_layout(layout)


@pytest.mark.parametrize(("splits", "expected"), SPLITS)
def test_splitting(splits, expected):
    assert placed(after(splits)) == expected


def test_a_pane_of_one_row_cannot_be_split():
    layout = after([Split(Y, size=1)])
    assert split(layout, layout.find(1), Split(Y)) is None


@pytest.mark.parametrize(("preset", "expected"), PRESETS)
def test_presets(preset, expected):
    layout = arrange(preset, [0, 1, 2, 3, 4], [120, 40], empty_world().window_options)
    assert placed(layout) == expected


@pytest.mark.parametrize(("change", "expected"), CHANGES)
def test_removing_and_resizing(change, expected):
    change(layout := after([Split(X), Split(Y)]))
    assert placed(layout) == expected


def test_a_layout_string_loads_unless_it_is_damaged():
    text = dict(PRESETS)["tiled"]
    assert placed(load_layout(text, [0, 1, 2, 3, 4])) == text
    with pytest.raises(UserError):
        load_layout(text.replace("59x12", "58x12"), [0, 1, 2, 3, 4])
