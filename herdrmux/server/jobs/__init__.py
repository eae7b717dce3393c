"""Work that runs outside any pane: shell commands and hooks."""
