"""`herdrmux --version`. `-V` is tmux's, because scripts parse it."""

from importlib.metadata import version

from herdrmux import TMUX_VERSION


def version_line() -> str:
    return f"herdrmux {version('herdrmux')} (as tmux {TMUX_VERSION})\n"
