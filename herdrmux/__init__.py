"""A drop-in for tmux that understands coding agents."""

__version__ = "0.1.0"

TMUX_VERSION = "3.6a"
