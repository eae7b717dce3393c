"""Finding the compiled core. The build hook runs this file too, so it imports nothing of ours.

The build installs the core in a folder named after a digest of its sources. One that was built
from other sources is in another folder, and so cannot be loaded.
"""

import os
import sys
import zlib
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES

CORE_PACKAGE = "herdrmux.terminal.compiled"
CORE_SOURCES = os.path.join(os.path.dirname(__file__), "terminal", "compiled")
CHOICE_VARIABLE = "HERDRMUX_CORE"


def core_sources() -> list[str]:
    names = sorted(os.listdir(CORE_SOURCES))
    return [name for name in names if name.endswith((".py", ".pxd")) and name[0].isalpha()]


def core_modules() -> list[str]:
    return [name.removesuffix(".py") for name in core_sources() if name.endswith(".py")]


def core_folder_name() -> str:
    """Relative to site-packages."""
    digest = 0
    for name in core_sources():
        with open(os.path.join(CORE_SOURCES, name), "rb") as source:
            digest = zlib.crc32(name.encode() + source.read(), digest)
    return os.path.join("herdrmux_native", f"core-{digest:08x}")


@cache
def core_folder() -> str | None:
    """Where the compiled core is, if it is to be used."""
    if os.environ.get(CHOICE_VARIABLE) == "python":
        return None
    name, files = core_folder_name(), [module + EXTENSION_SUFFIXES[0] for module in core_modules()]
    for folder in (os.path.join(entry, name) for entry in sys.path):
        if all(os.path.isfile(os.path.join(folder, file)) for file in files):
            return folder
    return None


def why_not_compiled() -> str:
    """Empty if the compiled core is in use."""
    if core_folder() is not None:
        return ""
    if os.environ.get(CHOICE_VARIABLE) == "python":
        return f"{CHOICE_VARIABLE} is python"
    if any(os.path.isdir(os.path.join(entry, "herdrmux_native")) for entry in sys.path):
        return "the compiled core was built from other sources or for another Python; install again"
    return "no compiled core was built; install again with a C compiler and Python's headers"
