"""What the `task` verbs say and ask on a terminal."""
