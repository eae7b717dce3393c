"""Commands that parse, so that configs load, and then say that they do not work yet."""

from herdrmux.commands.registry import command
from herdrmux.commands.unsupported import unsupported

command(
    "refresh-client",
    "refresh",
    flags="A:B:cC:Df:r:F:l::LRSt:U",
    args=(0, 1),
    usage="[-cDlLRSU] [-A pane:state] [-B name:what:format] [-C XxY] [-f flags] [-r "
    "pane:report] [-t target-client] [adjustment]",
)(unsupported)
command("lock-client", "lockc", flags="t:", args=(0, 0), usage="[-t target-client]")(unsupported)
command("lock-server", "lock", flags="", args=(0, 0), usage="")(unsupported)
command("lock-session", "locks", flags="t:", args=(0, 0), usage="[-t target-session]")(unsupported)
command("server-access", "", flags="adlrw", args=(0, 1), usage="[-adlrw] [-t target-pane] [user]")(
    unsupported
)
command("show-messages", "showmsgs", flags="JTt:", args=(0, 0), usage="[-JT] [-t target-client]")(
    unsupported
)
