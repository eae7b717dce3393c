"""`herdrmux --version`. `-V` is tmux's, because scripts parse it."""

from herdrmux import TMUX_VERSION, __version__
from herdrmux.native import why_not_compiled


def version_line() -> str:
    core = "Python" if why_not_compiled() else "compiled"
    return f"herdrmux {__version__} (as tmux {TMUX_VERSION}), {core} core\n"
