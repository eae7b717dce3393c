"""One line about each verb, for `herdrmux -h` and the manual."""

from herdrmux.cli.herdr.declarations import load_group
from herdrmux.cli.verbs import GROUPS, VERBS

# By verb: its arguments, and what it is for.
SUMMARIES = {
    **{name: ("command ...", f"{load_group(name).summary}.") for name in GROUPS},
    "doctor": ("", "Check the config, the terminal, and which tmux panes will get."),
    "help": ("[name]", "Show the manual, or its entry on a verb, command, option or hook."),
    "import": ("[--live] [--dry-run] ...", "Bring in the sessions of a running tmux."),
    "load": ("file", "Open a tmuxp or tmuxinator project."),
    "relay": ("", "Serve another machine's herdrmux, which runs this through ssh."),
    "integration": ("install|uninstall|status ...", "Manage the hooks in agents' own settings."),
    "manifest": ("check|update ...", "Check or update the files that describe agents."),
    "restore": ("[--list] [snapshot]", "Bring back saved sessions, or list the snapshots."),
    "shim": ("install|remove dir [tmux|herdr]", "Link the names tmux and herdr to herdrmux."),
    "upgrade": ("", "Move the running server to the installed version; every pane stays."),
}


def verb_list() -> str:
    width = max(map(len, VERBS))
    rows = "".join(f"  {verb:{width}}  {SUMMARIES[verb][1]}\n" for verb in sorted(SUMMARIES))
    return f"\nThese verbs each take -h:\n{rows}"
