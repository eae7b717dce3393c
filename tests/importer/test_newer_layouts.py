"""What tmux 3.7 and later list, without one of them."""

import pytest

from herdrmux.importer.reading import read_structure
from herdrmux.model.saving.rebuilding import check_outline

TILED = "100x30,0,0{50x30,0,0,0,49x30,51,0[49x15,51,0,1,49x14,51,16,2"
LAYOUTS = (
    f"bafb,{TILED}],50x7,4,2,3}}<50x7,4,2,3>",
    f"595c,{TILED},50x7,4,2,3]}}<50x7,4,2,3>",
    '{"V":2,"L":{"t":"h","w":100,"h":30}}',
)
PLACES = [(0, 0, 50, 30), (51, 0, 49, 15), (51, 16, 49, 14), (4, 2, 50, 7)]
WHOLE = (0, 0, 100, 30)
EXPECTED = [(50, 30, 0), [(49, 15, 1), (49, 14, 2)]]


class Listing:
    def __init__(self, layout, places, active=0, zoomed=False, floating=(3,)):
        window = {"window_id": "@5", "window_name": "w", "window_layout": layout}
        window |= {"window_width": 100, "window_height": 30, "window_zoomed_flag": int(zoomed)}
        window |= {"session_id": "$0", "session_name": "s", "window_active": 1, "pane_dead": 1}
        self._rows = [
            window
            | dict(zip(("pane_left", "pane_top", "pane_width", "pane_height"), place, strict=True))
            | {"pane_id": f"%{pane}", "pane_floating_flag": int(pane in floating)}
            | dict.fromkeys(("pane_active", "pane_marked"), int(pane == active))
            for pane, place in enumerate(places)
        ]

    def rows(self, _, *variables):
        return [{name: str(row.get(name, 0)) for name in variables} for row in self._rows]


def imported(*arguments, **options):
    found = read_structure(Listing(*arguments, **options), None)
    found.keep(found.plan.outline.sessions)
    check_outline(found.plan.outline)
    return found.plan.outline, found.notes


def shape(cell):
    return list(map(shape, cell.children)) or (*cell.size, cell.pane)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_floating_pane_gets_a_window_and_the_rest_keep_their_places(layout):
    outline, notes = imported(layout, PLACES, active=3)
    assert [shape(window.layout) for window in outline.windows] == [EXPECTED, (100, 30, 3)]
    assert (outline.sessions[0].windows, outline.marked) == ({0: 5, 1: 6}, (0, 1, 3))
    assert notes == ["a floating pane of w comes as window w-floating"]


@pytest.mark.parametrize("zoomed", range(3))
def test_a_zoomed_pane_goes_in_the_gap_that_the_others_leave(zoomed):
    places = [WHOLE if pane == zoomed else place for pane, place in enumerate(PLACES[:3])]
    (window,) = imported(LAYOUTS[2], places, active=zoomed, zoomed=True)[0].windows
    assert (shape(window.layout), window.zoomed) == (EXPECTED, True)


def test_panes_that_overlap_are_stacked():
    outline, notes = imported("?", [WHOLE] * 3)
    assert shape(outline.windows[0].layout) == [(100, 9, pane) for pane in range(3)]
    assert notes == ["the layout of w could not be read, so its panes are stacked"]


def test_a_window_of_floating_panes_alone_keeps_one():
    outline, _ = imported("?", PLACES[:2], floating=(0, 1))
    assert [shape(window.layout) for window in outline.windows] == [(100, 30, 0), (100, 30, 1)]
