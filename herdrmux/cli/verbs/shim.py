"""`herdrmux shim`: links named `tmux` and `herdr`, so that tools outside panes find herdrmux."""

import os
import shutil
from pathlib import Path

from herdrmux.cli.failure import Failure
from herdrmux.cli.herdr.declarations import Argument, Count, Misuse, Subcommand, Value
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.cli.verbs.declaring import Options, verb

NAMES = ("tmux", "herdr")


def _name(word: str) -> str:
    if word not in NAMES:
        raise ValueError(" or ".join(NAMES))
    return word


_TAKES = (
    Argument("folder", Value("DIR"), "a folder on PATH"),
    Argument("names", Value("NAME", _name, lambda: NAMES), "default: both", Count.ANY_WORDS),
)


@verb(
    Subcommand("install", "Link the names to herdrmux", takes=_TAKES),
    Subcommand("remove", "Remove those links", takes=_TAKES),
    summary="Link the names tmux and herdr to herdrmux",
    misuse_status=1,
)
def main(invocation: Invocation, socket_path: str, options: Options) -> int:
    if not options.folder:
        raise Misuse("DIR is missing")
    folder = os.path.abspath(os.path.expanduser(options.folder))
    links = [Path(folder, name) for name in options.names or NAMES]
    try:
        if options.verb == "install":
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
