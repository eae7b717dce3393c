"""A drop-in for tmux that understands coding agents."""

TMUX_VERSION = "3.6a"
