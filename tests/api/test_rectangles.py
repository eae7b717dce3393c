def test_the_rectangles_of_a_layout_cover_its_area_once(mux):
    mux("new", "-d", "-x40", "-y12", "cat", ";", "splitw", "-h", "cat", ";", "splitw", "cat")
    layout = mux.api("pane.layout", pane_id="%0")["layout"]
    rectangles = [tuple(pane["rect"].values()) for pane in layout["panes"]]
    assert rectangles == [(0, 0, 20, 12), (20, 0, 20, 6), (20, 6, 20, 6)]
    splits = [tuple(split["rect"].values()) for split in layout["splits"]]
    assert splits == [(0, 0, 40, 12), (20, 0, 20, 12)]
