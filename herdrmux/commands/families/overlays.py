"""Commands that parse, so that configs load, and then say that they do not work yet."""

from herdrmux.commands.registry import command
from herdrmux.commands.unsupported import unsupported

command(
    "display-menu",
    "menu",
    flags="b:c:C:H:s:S:MOt:T:x:y:",
    args=(1, None),
    usage="[-MO] [-b border-lines] [-c target-client] [-C starting-choice] [-H selected-style] "
    "[-s style] [-S border-style] [-t target-pane] [-T title] [-x position] [-y position]"
    " name [key] [command] ...",
    blocks=True,
)(unsupported)
command(
    "display-popup",
    "popup",
    flags="Bb:Cc:d:e:Eh:kNs:S:t:T:w:x:y:",
    args=(0, None),
    usage="[-BCEkN] [-b border-lines] [-c target-client] [-d start-directory] [-e environment] "
    "[-h height] [-s style] [-S border-style] [-t target-pane] [-T title] [-w width] [-x "
    "position] [-y position] [shell-command [argument ...]]",
)(unsupported)
command(
    "display-panes",
    "displayp",
    flags="bd:Nt:",
    args=(0, 1),
    usage="[-bN] [-d duration] [-t target-client] [template]",
    blocks=True,
)(unsupported)
command("clock-mode", "", flags="t:", args=(0, 0), usage="[-t target-pane]")(unsupported)
