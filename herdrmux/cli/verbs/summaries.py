"""One line about each verb, for `herdrmux -h` and the manual."""

from herdrmux.cli.herdr.declarations import load_group
from herdrmux.cli.verbs import GROUPS

# By verb: its arguments, and what it is for.
SUMMARIES = {
    **{name: ("command ...", f"{load_group(name).summary}.") for name in GROUPS},
    "demo": ("", "Try herdrmux for a minute, with stand-in agents."),
    "doctor": ("[--fix agent]", "Check your config, your terminal and your agents."),
    "help": ("[name]", "Show the manual, or its entry on a verb, command or option."),
    "import": ("[--live] [--dry-run] ...", "Bring in the sessions of a running tmux."),
    "load": ("file", "Open a tmuxp or tmuxinator project."),
    "relay": ("", "Serve another machine's herdrmux, which runs this through ssh."),
    "integration": ("install|uninstall|status ...", "Manage the hooks in agents' own settings."),
    "manifest": ("check|update ...", "Check or update the files that describe agents."),
    "restore": ("[--list] [snapshot]", "Bring back saved sessions, or list the snapshots."),
    "shim": ("install|remove dir [tmux|herdr]", "Link the names tmux and herdr to herdrmux."),
    "upgrade": ("", "Move the server to the installed version; every pane stays."),
}
