"""What the checks with real agents share. Each is a command: CHECK LIVE [-j JOBS] [CASE...]

LIVE is a script whose `isolate -- COMMAND` runs a command with the agents on PATH and a new HOME,
against a scripted model that logs each reply to $MOCK_LOG. Each case, which is most often an agent,
gets such a run of its own, and `-j` runs several at once. The status is 1 if any fails.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from compat.harness import Server
from herdrmux.errors import CodedError

AGENTS = ("claude", "codex", "gemini", "opencode", "qwen", "pi", "copilot")
FAILED = "FAILED"
_ROOT = Path(__file__).resolve().parents[2]


def run_cases(inside, cases, columns=(), live_flags=(), options=None):
    """The running module's command. Under LIVE, `inside(case, **options)` is true if it fails.

    `options` has argparse's keywords for each further argument; `columns` head a table.
    """
    if sys.argv[1:2] == ["--inside"]:
        _give_codex_its_own_folder()
        sys.exit(bool(inside(sys.argv[2], **json.loads(sys.argv[3]))))
    module = sys.modules["__main__"]
    parser = argparse.ArgumentParser(
        usage=module.__doc__, epilog=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("live")
    own = [parser.add_argument(name, **how).dest for name, how in (options or {}).items()]
    parser.add_argument("cases", nargs="*", default=cases)
    parser.add_argument("-j", type=int, default=1, metavar="JOBS")
    given = parser.parse_intermixed_args()
    values = json.dumps({name: getattr(given, name) for name in own})

    def status_of(case):
        isolating = [given.live, "isolate", *live_flags, "-e", f"PYTHONPATH={_ROOT}", "--"]
        check = [sys.executable, "-m", module.__spec__.name, "--inside", case, values]
        return subprocess.call([*isolating, *check])

    if columns:
        print_row("", (name.replace("_", " ") for name in columns))
    with ThreadPoolExecutor(given.j) as pool:
        statuses = dict(zip(given.cases, pool.map(status_of, given.cases), strict=True))
    failed = [case for case, status in statuses.items() if status]
    sys.exit(f"{FAILED}: {' '.join(failed)}" if failed else 0)


def print_row(first, cells):
    print(" ".join(cell.ljust(9) for cell in (first, *cells)).rstrip(), flush=True)


@contextmanager
def isolated_server():
    """With LIVE's variables. A failure shows its panes, and a fault in its log is a failure."""
    with Server() as mux:
        mux.env, mux.home = {**os.environ, "TERM": "xterm-256color", "SHELL": "/bin/sh"}, Path.cwd()
        Path.home().joinpath(".tmux.conf").write_text("set -g default-command 'exec sh'")
        try:
            yield mux
        except Exception:
            _show_panes(mux)
            raise
        assert "Traceback" not in mux.log, mux.log


def result_of(trial, check):
    """The cell for one method of a trial, which has a `mux` and a `kind`."""
    try:
        return getattr(trial, check)() or "ok"
    except (AssertionError, TimeoutError, CodedError):
        print(f"{trial.kind} {check}: {traceback.format_exc()[:3000]}", file=sys.stderr)
        _show_panes(trial.mux)
        return FAILED


def _show_panes(mux):
    for pane in mux.run("lsp", "-aF#D").stdout.split():
        for words in (("capture-pane", "-pt", pane), ("agent", "explain", pane)):
            print(mux.run(*words).stdout.strip(), file=sys.stderr)


def mock_log():
    """The entries that the model has finished writing."""
    return list(map(json.loads, Path(os.environ["MOCK_LOG"]).read_text().split("\n")[:-1]))


def _give_codex_its_own_folder():
    """Its daemon's socket is outside the run and named for that folder, so runs would share it."""
    folder = Path.home() / f".codex-{os.urandom(4).hex()}"
    os.environ["CODEX_HOME"] = str((Path.home() / ".codex").rename(folder))


def give_pi_dialogs():
    """It asks nothing by itself, but ships extensions that do."""
    examples = Path(shutil.which("pi")).resolve().parents[2] / "examples/extensions"
    (target := Path.home() / ".pi/agent/extensions").mkdir()
    for name in ("permission-gate.ts", "question.ts"):
        shutil.copy(examples / name, target)


def keep_opencode_offline(config=".config/opencode", plugin="@opencode-ai/plugin"):
    """With any plugin it first fetches a package that ours does not use, unless that seems done."""
    (folder := Path.home() / config).joinpath("node_modules").mkdir()
    package = {"dependencies": {plugin: "*"}}
    (folder / "package.json").write_text(json.dumps(package))
    (folder / "package-lock.json").write_text(json.dumps({"packages": {"": package}}))
