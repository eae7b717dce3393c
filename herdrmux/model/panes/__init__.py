"""The parts of a pane besides its terminal."""
