"""Keys and the mouse, from a client to its overlay, key tables or pane."""
