"""A new server's log, its `tmux` name, and its first state."""

import logging
import os
import pwd
import socket
import time
from collections.abc import Mapping
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from herdrmux.model.keys.keymap import read_keymap
from herdrmux.model.world import ServerFacts, World
from herdrmux.system.files.yaml_files import load_yaml
from herdrmux.system.own_process.start_cache import KEYMAP
from herdrmux.system.paths import data_path, is_usable_shell, server_folder

LOG_BYTES = 1 << 20
OLD_LOGS = 2


def prepare_folder(socket_path: str) -> Path | None:
    """None if the user has nowhere to write: the server then runs with no log and no `tmux`."""
    try:
        folder = server_folder(socket_path)
        start_log(folder / "server.log")
        (folder / "bin").mkdir(exist_ok=True)
    except OSError:
        return None
    return folder


def link_names(folder: Path, launcher: str) -> None:
    """Panes may be calling them just now, so each is replaced in one step."""
    with suppress(OSError):
        for name in ("tmux", "herdr"):
            (link := folder / "link").unlink(missing_ok=True)
            link.symlink_to(launcher)
            link.replace(folder / "bin" / name)


def start_log(path: Path) -> None:
    for old in [
        each for each in logging.getLogger().handlers if isinstance(each, RotatingFileHandler)
    ]:
        logging.getLogger().removeHandler(old)  # its file has been removed
        old.close()
    handler = RotatingFileHandler(
        path, "a", LOG_BYTES, OLD_LOGS, "utf-8", errors="backslashreplace"
    )
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.getLogger().addHandler(handler)
    logging.getLogger().setLevel(logging.INFO)


def new_world(socket_path: str, environment: Mapping[str, str]) -> World:
    uid, user, login_shell = os.getuid(), "", ""
    with suppress(KeyError):
        account = pwd.getpwuid(uid)
        user, login_shell = account.pw_name, account.pw_shell
    facts = ServerFacts(os.getpid(), uid, user, socket.gethostname(), socket_path, time.time())
    world = World(time.time, facts)
    for name, value in environment.items():
        world.environment.set(name, value)
    shells = filter(is_usable_shell, (environment.get("SHELL", ""), login_shell))
    world.session_options.own["default-shell"] = next(shells, "/bin/sh")
    if (editor := environment.get("VISUAL", environment.get("EDITOR"))) is not None:
        keys = "vi" if "vi" in os.path.basename(editor) else "emacs"
        world.server_options.own["editor"] = editor
        world.session_options.own["status-keys"] = world.window_options.own["mode-keys"] = keys
    keymap = data_path("keymaps") / "tmux.yaml"
    world.key_tables = read_keymap(
        KEYMAP.remembered(keymap.read_bytes(), lambda: load_yaml(keymap))
    )
    return world
