"""Copy mode: moving, selecting and searching in a frozen copy of a pane and its history."""
