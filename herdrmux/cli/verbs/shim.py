"""`herdrmux shim`: links named `tmux` and `herdr`, so that tools outside panes find herdrmux."""

import os
import shutil
from pathlib import Path

from herdrmux.cli.failure import Failure
from herdrmux.cli.tmux.flags import Invocation

NAMES = ("tmux", "herdr")
USAGE = "usage: herdrmux shim install|remove DIR [tmux|herdr]"


def main(invocation: Invocation, socket_path: str) -> int:
    words = invocation.command[1:]
    if {"-h", "--help"} & set(words):
        print(USAGE)
        return 0
    action, folder, names = "".join(words[:1]), "".join(words[1:2]), words[2:] or NAMES
    if action not in ("install", "remove") or folder[:1] in ("", "-") or {*names} - {*NAMES}:
        raise Failure(USAGE)
    links = [Path(os.path.abspath(os.path.expanduser(folder)), name) for name in names]
    try:
        if action == "install":
            _install(links, Path(os.path.realpath(invocation.executable)))
        else:
            _remove(links)
    except OSError as error:
        raise Failure(f"{error.strerror}: {links[0].parent}") from None
    return 0


def _is_shim(path: Path) -> bool:
    """Of any installation, also one that is gone."""
    return path.is_symlink() and path.readlink().name == "herdrmux"


def _install(links: list[Path], launcher: Path) -> None:
    for link in links:
        if os.path.lexists(link) and not _is_shim(link):
            raise Failure(
                f"{link} is another program's, so nothing was installed. "
                "Choose another folder, or give only the name that is free."
            )
    for link in links:
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(launcher)
        print(f"{link} -> {launcher}")
        found = shutil.which(link.name)
        if found is None:
            print(f"  Add {link.parent} to PATH.")
        elif not launcher.samefile(found):
            print(f"  PATH finds {found}. Put {link.parent} before it.")


def _remove(links: list[Path]) -> None:
    shims = [link for link in links if _is_shim(link)]
    if not shims:
        raise Failure(f"no shim of herdrmux in {links[0].parent}")
    for shim in shims:
        shim.unlink(missing_ok=True)
        print(f"removed {shim}")
