"""Which agent a pane holds, and what its screen shows."""
