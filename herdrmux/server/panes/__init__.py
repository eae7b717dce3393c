"""The programs in panes and popups, and what follows from their output."""
