"""Commands that parse, so that configs load, and then say that they do not work yet."""

from herdrmux.commands.registry import command
from herdrmux.commands.unsupported import unsupported

command("delete-buffer", "deleteb", flags="b:", args=(0, 0), usage="[-b buffer-name]")(unsupported)
command("list-buffers", "lsb", flags="F:f:", args=(0, 0), usage="[-F format] [-f filter]")(
    unsupported
)
command(
    "load-buffer",
    "loadb",
    flags="b:t:w",
    args=(1, 1),
    usage="[-b buffer-name] [-t target-client] path",
)(unsupported)
command(
    "paste-buffer",
    "pasteb",
    flags="db:prs:t:",
    args=(0, 0),
    usage="[-dpr] [-s separator] [-b buffer-name] [-t target-pane]",
)(unsupported)
command("save-buffer", "saveb", flags="ab:", args=(1, 1), usage="[-a] [-b buffer-name] path")(
    unsupported
)
command(
    "set-buffer",
    "setb",
    flags="ab:t:n:w",
    args=(0, 1),
    usage="[-aw] [-b buffer-name] [-n new-buffer-name] [-t target-client] [data]",
)(unsupported)
command("show-buffer", "showb", flags="b:", args=(0, 0), usage="[-b buffer-name]")(unsupported)
