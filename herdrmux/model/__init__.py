"""Sessions, windows, panes and clients, and the operations on them. No I/O."""
