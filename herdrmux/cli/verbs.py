"""herdrmux's own verbs, which `tmux` lacks. The launcher reads this on every call: no imports.

Each names a module with `main(invocation: Invocation, socket_path: str) -> int`, imported only when
its verb is used. `invocation.command` starts with the verb. To give up, raise Failure or UserError.
Each also has a line in summaries.py.
"""

VERBS: dict[str, str] = {
    "agent": "herdrmux.cli.agent",
    "doctor": "herdrmux.cli.doctor",
    "help": "herdrmux.cli.help",
    "integration": "herdrmux.cli.integration",
    "manifest": "herdrmux.cli.manifest",
    "restore": "herdrmux.cli.restore",
    "shim": "herdrmux.cli.shim",
    "upgrade": "herdrmux.cli.upgrade",
}
