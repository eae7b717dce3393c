"""Run libtmux's and tmuxp's own test suites, unmodified, with herdrmux as their tmux.

    python -m compat.external.suites [--tmux PROGRAM] [libtmux] [tmuxp] [-- PYTEST_ARGUMENT ...]

The first run fetches both from PyPI into the user's cache. Each failure is listed with its cause,
and the status is 1 if less than 99% of a suite's tests that need a server pass. libtmux's often
wait, so `libtmux -- -n 4`, for four at once, saves time. Two of tmuxp's fail that way, on tmux
too.
"""

import argparse
import contextlib
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import platformdirs
import psutil

from compat.harness import HERDRMUX


class Suite(NamedTuple):
    version: str
    paths: tuple[str, ...]
    needing_a_server: int  # of those that pass on tmux 3.6a


SUITES = {
    "libtmux": Suite("0.62.0", ("tests", "src/libtmux"), 900),
    "tmuxp": Suite("1.76.0", ("tests",), 130),
}
_PYTEST_PLUGINS = ("rerunfailures", "mock", "timeout", "xdist")
_TEST_TOOLS = ("gp-libs", "pytest", *(f"pytest-{name}" for name in _PYTEST_PLUGINS))
_CACHE = platformdirs.user_cache_path("herdrmux-suites")
_PYTHON = _CACHE / "venv/bin/python"


def fetch():
    done, wanted = _CACHE / "fetched", repr((SUITES, _TEST_TOOLS))
    if done.exists() and done.read_text() == wanted:
        return
    shutil.rmtree(_CACHE, ignore_errors=True)
    subprocess.run([sys.executable, "-m", "venv", _CACHE / "venv"], check=True)
    for name, suite in SUITES.items():
        _pip("download", "--no-deps", "--no-binary", name, f"{name}=={suite.version}")
        with tarfile.open(_CACHE / f"{name}-{suite.version}.tar.gz") as archive:
            archive.extractall(_CACHE, filter="data")
    _pip("install", *_TEST_TOOLS, *(f"--editable={_source(name)}" for name in SUITES))
    done.write_text(wanted)


def _pip(*words):
    subprocess.run([_PYTHON, "-m", "pip", "--quiet", *words], cwd=_CACHE, check=True)


def _source(name):
    return _CACHE / f"{name}-{SUITES[name].version}"


def run_suite(name, program, arguments):
    """The suite's <testcase> elements."""
    with tempfile.TemporaryDirectory(prefix="hs", ignore_cleanup_errors=True) as folder:
        home = Path(folder)
        (home / "bin").mkdir()
        (home / "bin/tmux").symlink_to(program)
        environment = {
            "PATH": f"{home}/bin:{_PYTHON.parent}:/usr/bin:/bin",
            "HOME": folder,
            "TMUX_TMPDIR": folder,
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
            "SHELL": "/bin/bash",
            "USER": "u",
        }
        # Some tests wait for a `$` prompt, and root's is `#`.
        as_user = ["unshare", "--map-user=1000", "--map-group=1000"] * (os.getuid() == 0)
        report = home / "report.xml"
        pytest = [_PYTHON, "-m", "pytest", "-q", "--timeout=60", f"--junitxml={report}"]
        names_paths = any((_source(name) / word.partition("::")[0]).exists() for word in arguments)
        try:
            status = subprocess.call(
                [*as_user, *pytest, *arguments, *([] if names_paths else SUITES[name].paths)],
                cwd=_source(name),
                env=environment,
                stdin=subprocess.DEVNULL,
            )
        finally:
            _end_leftovers(folder)
        if status not in (0, 1):  # it did not get through its tests
            sys.exit(f"{name}: pytest ended with status {status}")
        return list(ElementTree.parse(report).iter("testcase"))


def _end_leftovers(folder):
    """Some tests leave their server running. This run's processes all know its private folder."""
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if process.environ().get("TMUX_TMPDIR") == folder:
                process.kill()


def failures(cases):
    """The cause of each failure, by the test's name."""
    causes = {}
    for case in cases:
        for problem in (*case.iter("failure"), *case.iter("error")):
            cause = " ".join((problem.get("message") or problem.text or "").split())
            causes[f"{case.get('classname')}::{case.get('name')}"] = cause[:200]
    return causes


def main(words):
    split = words.index("--") if "--" in words else len(words)
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--tmux", default=HERDRMUX, type=os.path.abspath)
    parser.add_argument("suites", nargs="*")
    options = parser.parse_args(words[:split])
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    fetch()
    results = {
        name: run_suite(name, options.tmux, words[split + 1 :]) for name in options.suites or SUITES
    }
    good_enough = True
    for name, cases in results.items():
        causes, suite = failures(cases), SUITES[name]
        skipped = sum(case.find("skipped") is not None for case in cases)
        print(
            f"{name} {suite.version}: {len(cases)} tests, {skipped} skipped, {len(causes)} failed"
        )
        for test, cause in causes.items():
            print(f"  {test}\n      {cause}")
        good_enough &= len(causes) <= min(len(cases), suite.needing_a_server) // 100
    return int(not good_enough)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
