"""Commands that parse, so that configs load, and then say that they do not work yet."""

from herdrmux.commands.registry import command
from herdrmux.commands.unsupported import unsupported

command(
    "command-prompt",
    "",
    flags="1bFkliI:Np:t:T:",
    args=(0, 1),
    usage="[-1bFkliN] [-I inputs] [-p prompts] [-t target-client] [-T prompt-type] [template]",
    blocks=True,
)(unsupported)
command(
    "confirm-before",
    "confirm",
    flags="bc:p:t:y",
    args=(1, 1),
    usage="[-by] [-c confirm-key] [-p prompt] [-t target-client] command",
    blocks=True,
)(unsupported)
command("clear-prompt-history", "clearphist", flags="T:", args=(0, 0), usage="[-T prompt-type]")(
    unsupported
)
command("show-prompt-history", "showphist", flags="T:", args=(0, 0), usage="[-T prompt-type]")(
    unsupported
)
