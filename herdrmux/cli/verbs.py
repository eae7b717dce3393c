"""herdrmux's own verbs, which `tmux` lacks. The launcher reads this on every call: no imports.

Each names a module with `main(invocation: Invocation, socket_path: str) -> int`, imported only when
its verb is used. `invocation.command` starts with the verb. To give up, raise Failure or UserError.
Each that is no group also has a line in summaries.py.
"""

HERDR_MAIN = "herdrmux.cli.herdr.main"

# herdr-style groups of commands: a module in cli/herdr/groups, and the name of its Group.
GROUPS: dict[str, str] = {
    "agent": "agent",
    "api": "api",
    "channel": "upkeep:CHANNELS",
    "completion": "completion",
    "completions": "completion",
    "config": "upkeep:CONFIG",
    "machine": "machine",
    "mcp": "mcp",
    "notification": "notification",
    "pane": "pane",
    "plugin": "plugin",
    "server": "server",
    "session": "session",
    "skill": "skill",
    "status": "status",
    "tab": "tab",
    "terminal": "terminal",
    "update": "upkeep:UPDATE",
    "workspace": "workspace",
    "worktree": "worktree",
}
FLAGS_FOR_COMMANDS = {"--skill": ["skill", "show"], "--default-config": ["config", "default"]}

VERBS: dict[str, str] = {
    **dict.fromkeys(GROUPS, HERDR_MAIN),
    "doctor": "herdrmux.cli.doctor",
    "help": "herdrmux.cli.help",
    "import": "herdrmux.cli.importing",
    "load": "herdrmux.cli.load",
    "relay": "herdrmux.cli.relay",
    "integration": "herdrmux.cli.integration",
    "manifest": "herdrmux.cli.manifest",
    "restore": "herdrmux.cli.restore",
    "shim": "herdrmux.cli.shim",
    "upgrade": "herdrmux.cli.upgrade",
}
