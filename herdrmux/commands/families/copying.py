"""Commands that parse, so that configs load, and then say that they do not work yet."""

from herdrmux.commands.registry import command
from herdrmux.commands.unsupported import unsupported

command(
    "copy-mode",
    "",
    flags="deHMqSs:t:u",
    args=(0, 0),
    usage="[-deHMqSu] [-s src-pane] [-t target-pane]",
)(unsupported)
