"""herdrmux's own verbs, which `tmux` lacks. The launcher reads this on every call: no imports.

Each names a module with `main(invocation: Invocation, socket_path: str) -> int`, imported only when
its verb is used. `invocation.command` starts with the verb. To give up, raise Failure or UserError.
One that is no group makes its `main` with `@verb` (declaring.py), and has a line in summaries.py.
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
    "task": "task",
    "terminal": "terminal",
    "update": "upkeep:UPDATE",
    "workspace": "workspace",
    "worktree": "worktree",
}
FLAGS_FOR_COMMANDS = {"--skill": ["skill", "show"], "--default-config": ["config", "default"]}

VERBS: dict[str, str] = {
    **dict.fromkeys(GROUPS, HERDR_MAIN),
    "demo": "herdrmux.cli.demo.main",
    "doctor": "herdrmux.cli.doctor.report",
    "help": "herdrmux.cli.verbs.help",
    "import": "herdrmux.cli.verbs.importing",
    "load": "herdrmux.cli.verbs.load",
    "relay": "herdrmux.cli.verbs.relay",
    "integration": "herdrmux.cli.verbs.integration",
    "manifest": "herdrmux.cli.verbs.manifest",
    "restore": "herdrmux.cli.verbs.restore",
    "shim": "herdrmux.cli.verbs.shim",
    "upgrade": "herdrmux.cli.verbs.upgrade",
}
