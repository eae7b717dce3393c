"""Commands that parse, so that configs load, and then say that they do not work yet."""

from herdrmux.commands.registry import command
from herdrmux.commands.unsupported import unsupported

command(
    "choose-buffer",
    "",
    flags="F:f:K:NO:rt:yZ",
    args=(0, 1),
    usage="[-NrZ] [-F format] [-f filter] [-K key-format] [-O sort-order] [-t target-pane] "
    "[template]",
    blocks=True,
)(unsupported)
command(
    "choose-client",
    "",
    flags="F:f:K:NO:rt:yZ",
    args=(0, 1),
    usage="[-NrZ] [-F format] [-f filter] [-K key-format] [-O sort-order] [-t target-pane] "
    "[template]",
    blocks=True,
)(unsupported)
command(
    "choose-tree",
    "",
    flags="F:f:GK:NO:rst:wyZ",
    args=(0, 1),
    usage="[-GNrswZ] [-F format] [-f filter] [-K key-format] [-O sort-order] [-t target-pane] "
    "[template]",
    blocks=True,
)(unsupported)
command(
    "customize-mode",
    "",
    flags="F:f:Nt:yZ",
    args=(0, 0),
    usage="[-NZ] [-F format] [-f filter] [-t target-pane]",
)(unsupported)
command(
    "find-window",
    "findw",
    flags="CiNrt:TZ",
    args=(1, 1),
    usage="[-CiNrTZ] [-t target-pane] match-string",
)(unsupported)
