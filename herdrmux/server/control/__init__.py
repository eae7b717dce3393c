"""Control mode: commands as lines in, and blocks, notifications and pane output out."""
