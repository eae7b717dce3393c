"""`python -m compat.release.installs`: HEAD, installed in each way, runs the demo.

A wheel goes in with pip and a git URL with uv, as the README says, both far from the checkout.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from compat.harness import Server
from compat.harness.demo_tour import DemoTour
from compat.release.installation import CHECKOUT


def run(*argv, **variables):
    subprocess.run(argv, check=True, cwd="/", env=os.environ | variables)


def from_a_wheel(folder, source):
    run(
        "uv", "build", "-q", "-p", sys.executable, "--out-dir", folder, source
    )  # by way of an sdist
    run(sys.executable, "-m", "venv", folder / "environment")
    run(folder / "environment/bin/pip", "install", "-q", *folder.glob("*.whl"))
    return folder / "environment/bin/herdrmux"


def from_a_git_url(folder, source):
    places = {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    run("uv", "tool", "install", "-q", "-p", sys.executable, f"git+{source.as_uri()}", **places)
    return folder / "bin/herdrmux"


def main():
    for install in (from_a_wheel, from_a_git_url):
        with tempfile.TemporaryDirectory(prefix="hm") as folder:
            source = Path(folder, "source")
            run("git", "-c", "advice.detachedHead=false", "clone", "-q", CHECKOUT, source)
            launcher = install(Path(folder), source)
            source.rename(source.with_name("moved"))
            with Server(str(launcher)) as mux:
                began, tour = time.monotonic(), DemoTour(mux)
                tour.follow()
                tour.end()
                took = time.monotonic() - began
                print(f"{install.__name__}: {mux('--version')}; the demo took {took:.0f} s")


if __name__ == "__main__":
    main()
