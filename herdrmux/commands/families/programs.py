"""Commands that parse, so that configs load, and then say that they do not work yet."""

from herdrmux.commands.registry import command
from herdrmux.commands.unsupported import unsupported

command(
    "pipe-pane",
    "pipep",
    flags="IOot:",
    args=(0, 1),
    usage="[-IOo] [-t target-pane] [shell-command]",
)(unsupported)
command(
    "respawn-pane",
    "respawnp",
    flags="c:e:kt:",
    args=(0, None),
    usage="[-k] [-c start-directory] [-e environment] [-t target-pane] [shell-command [argument"
    " ...]]",
)(unsupported)
command(
    "respawn-window",
    "respawnw",
    flags="c:e:kt:",
    args=(0, None),
    usage="[-k] [-c start-directory] [-e environment] [-t target-window] [shell-command "
    "[argument ...]]",
)(unsupported)
