"""`herdrmux --version`. `-V` is tmux's, because scripts parse it."""

from herdrmux import TMUX_VERSION, __version__


def version_line() -> str:
    return f"herdrmux {__version__} (as tmux {TMUX_VERSION})\n"
