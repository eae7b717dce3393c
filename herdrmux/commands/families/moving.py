"""Commands that parse, so that configs load, and then say that they do not work yet."""

from herdrmux.commands.registry import command
from herdrmux.commands.unsupported import unsupported

command(
    "break-pane",
    "breakp",
    flags="abdPF:n:s:t:",
    args=(0, 0),
    usage="[-abdP] [-F format] [-n window-name] [-s src-pane] [-t dst-window]",
)(unsupported)
command(
    "join-pane",
    "joinp",
    flags="bdfhvp:l:s:t:",
    args=(0, 0),
    usage="[-bdfhv] [-l size] [-s src-pane] [-t dst-pane]",
)(unsupported)
command(
    "move-pane",
    "movep",
    flags="bdfhvp:l:s:t:",
    args=(0, 0),
    usage="[-bdfhv] [-l size] [-s src-pane] [-t dst-pane]",
)(unsupported)
command(
    "link-window",
    "linkw",
    flags="abdks:t:",
    args=(0, 0),
    usage="[-abdk] [-s src-window] [-t dst-window]",
)(unsupported)
command(
    "move-window",
    "movew",
    flags="abdkrs:t:",
    args=(0, 0),
    usage="[-abdkr] [-s src-window] [-t dst-window]",
)(unsupported)
command("unlink-window", "unlinkw", flags="kt:", args=(0, 0), usage="[-k] [-t target-window]")(
    unsupported
)
command(
    "swap-pane", "swapp", flags="dDs:t:UZ", args=(0, 0), usage="[-dDUZ] [-s src-pane] [-t dst-pane]"
)(unsupported)
command(
    "swap-window", "swapw", flags="ds:t:", args=(0, 0), usage="[-d] [-s src-window] [-t dst-window]"
)(unsupported)
command("rotate-window", "rotatew", flags="Dt:UZ", args=(0, 0), usage="[-DUZ] [-t target-window]")(
    unsupported
)
