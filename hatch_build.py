"""Compiles the native parts into the wheel. Where one cannot be built, the wheel goes without it.

    python hatch_build.py FOLDER    builds them there, as they would lie in site-packages

CC and CFLAGS are obeyed. With HERDRMUX_CORE=compiled, a part that cannot be built is an error.
What has been compiled is kept in the user's cache folder, under a hash of all that went into it.
"""

import hashlib
import json
import os
import platform
import runpy
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.metadata import version
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).parent
NATIVE = runpy.run_path(str(ROOT / "herdrmux" / "native.py"))
CYTHON_FLAGS = ["-3", "-X", "binding=False,auto_pickle=False,cdivision=True", "--no-docstrings"]
KEEP_SECONDS = 30 * 24 * 3600


class BuildError(Exception):
    pass


def run(*command: str | Path) -> str:
    try:
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise BuildError(f"{command[0]}: {error.strerror}") from None
    if done.returncode:
        raise BuildError((done.stdout + done.stderr).strip() or f"{command[0]} failed")
    return done.stdout


def compiler(*flags: str) -> list[str]:
    """The command that compiles and links, without its files."""
    usual = "cc" if shutil.which("cc") else sysconfig.get_config_var("CC") or "cc"
    extra = " ".join(os.environ.get(name, "") for name in ("CFLAGS", "ARCHFLAGS", "LDFLAGS"))
    return [*shlex.split(os.environ.get("CC") or usual), *flags, *shlex.split(extra)]


class Builder:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._cache = Path(
            os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "herdrmux-build"
        )

    def made(
        self, name: str, sources: Sequence[Path], facts: object, make: Callable[[Path], object]
    ) -> Path:
        """The file that `make` writes, or wrote before from the same sources and facts."""
        facts = name, facts, platform.machine(), platform.libc_ver(), run(*compiler(), "--version")
        key = hashlib.sha256(repr((facts, [path.read_bytes() for path in sources])).encode())
        kept, output = self._cache / key.hexdigest(), self._scratch / name
        try:
            shutil.copy(kept, output)
        except OSError:
            make(output)
        with suppress(OSError):  # a build needs no cache
            self._keep(output, kept)
        return output

    def _keep(self, output: Path, kept: Path) -> None:
        self._cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._cache) as folder:
            os.replace(shutil.copy(output, folder), kept)
        for old in self._cache.iterdir():
            if old.stat().st_mtime < time.time() - KEEP_SECONDS:
                old.unlink()


def build_core(builder: Builder) -> dict[Path, str]:
    folder, names = Path(NATIVE["CORE_SOURCES"]), NATIVE["core_sources"]()
    headers = [folder / name for name in names if name.endswith(".pxd")]
    includes = {sysconfig.get_path(kind) for kind in ("include", "platinclude")}
    if not any(Path(each, "Python.h").exists() for each in includes):
        raise BuildError("Python's headers are not installed")
    is_macos = sys.platform == "darwin"
    linking = ["-bundle", "-undefined", "dynamic_lookup"] if is_macos else ["-shared", "-fPIC"]
    # Without -O3, older compilers fill a row's style ids one at a time.
    command = compiler("-O3", "-DNDEBUG", "-fwrapv", "-fno-strict-aliasing", *linking)
    facts = command, CYTHON_FLAGS, version("cython"), sys.version

    def build(module: str) -> Path:
        source = folder / f"{module}.py"

        def make(output: Path) -> None:
            c_file, cython = output.with_suffix(".c"), [sys.executable, "-m", "cython"]
            run(*cython, *CYTHON_FLAGS, "-I", ".", source.relative_to(ROOT), "-o", c_file)
            run(*command, *(f"-I{each}" for each in includes), c_file, "-o", output)

        return builder.made(module + EXTENSION_SUFFIXES[0], [source, *headers], facts, make)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        built = list(pool.map(build, NATIVE["core_modules"]()))
    return {path: f"{NATIVE['core_folder_name']()}/{path.name}" for path in built}


def build_launcher(builder: Builder) -> dict[Path, str]:
    """It takes the script's name. The script goes beside it, for all that needs Python."""
    source, script = ROOT / "bin" / "herdrmux.c", ".herdrmux-python"
    package = runpy.run_path(str(ROOT / "herdrmux" / "__init__.py"))
    verbs = runpy.run_path(str(ROOT / "herdrmux" / "cli" / "verbs" / "__init__.py"))["VERBS"]
    texts = {
        "VERSION": [package["__version__"]],
        "TMUX_VERSION": [package["TMUX_VERSION"]],
        "VERBS": sorted(verbs),
        "SCRIPT": [script],
    }
    defined = (f"-D{name}={','.join(map(json.dumps, each))}" for name, each in texts.items())
    command = compiler("-O2", "-std=gnu11", *defined)
    built = builder.made("herdrmux", [source], command, lambda to: run(*command, source, "-o", to))
    return {built: "herdrmux", ROOT / "bin" / "herdrmux": script}


# By name: how to build a part, which gives each file with its place, and hatch's list for them.
PARTS: dict[str, tuple[Callable[[Builder], dict[Path, str]], str]] = {
    "the compiled core": (build_core, "force_include"),
    "the native launcher": (build_launcher, "shared_scripts"),
}


class NativeParts(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        builder = Builder(Path(self._scratch.name))
        for name, (build, kind) in PARTS.items():
            try:
                files = build(builder)
            except BuildError as error:
                if os.environ.get(NATIVE["CHOICE_VARIABLE"]) == "compiled":
                    raise
                self.app.display_warning(f"herdrmux goes without {name}: {error}")
                continue
            build_data[kind].update({str(path): place for path, place in files.items()})
            build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()


def main(target: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for build, _ in PARTS.values():
            for path, place in build(Builder(Path(scratch))).items():
                Path(target, place).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, Path(target, place))


if __name__ == "__main__":
    try:
        main(sys.argv[1]) if sys.argv[1:] else sys.exit(__doc__)
    except BuildError as error:
        sys.exit(str(error))
