"""Plugins' actions, for key bindings. tmux lacks this command."""

from herdrmux.commands.running.call import Call
from herdrmux.commands.running.registry import PANE, command


@command(
    "plugin-action",
    flags="t:",
    args=(1, 1),
    usage="[-t target-pane] action",
    target=PANE,
    lenient=True,
    own=True,
)
async def plugin_action(call: Call) -> None:
    """Start a plugin's action, named PLUGIN.ACTION, about a pane."""
    await call.services.plugins.run_action(call.args[0], call.target.pane)
