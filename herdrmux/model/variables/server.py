"""Format variables about the server."""

from herdrmux import TMUX_VERSION
from herdrmux.model.variables.picker_formats import BUFFER_FORMAT, CLIENT_FORMAT, TREE_FORMAT
from herdrmux.model.variables.table import Variables
from herdrmux.model.world import World

VARIABLES: Variables[World] = {
    "buffer_mode_format": lambda world, _: BUFFER_FORMAT,
    "client_mode_format": lambda world, _: CLIENT_FORMAT,
    "config_files": lambda world, _: ",".join(world.facts.config_files),
    "host": lambda world, _: world.facts.host,
    "host_short": lambda world, _: world.facts.host.partition(".")[0],
    "next_session_id": lambda world, _: f"${world.counters['session']}",
    "pid": lambda world, _: world.facts.pid,
    "server_sessions": lambda world, _: len(world.sessions),
    "sixel_support": lambda world, _: True,
    "socket_path": lambda world, _: world.facts.socket_path,
    "start_time": lambda world, _: world.facts.started,
    "tree_mode_format": lambda world, _: TREE_FORMAT,
    "uid": lambda world, _: world.facts.uid,
    "user": lambda world, _: world.facts.user,
    "version": lambda world, _: TMUX_VERSION,
}
