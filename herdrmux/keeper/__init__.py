"""The small process that is the parent of every pane's program."""
