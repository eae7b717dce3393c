"""Keys and the mouse: from a terminal's bytes, and to a program's."""
