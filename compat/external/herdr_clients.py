"""Run herdr's published clients, unmodified: python -m compat.external.herdr_clients PYTHON

PYTHON is 3.13 or later. The first run installs the clients from PyPI into the user's cache.
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import platformdirs

from compat.harness import Server, stand_in_agent, wait_until
from herdrmux.api.protocol.registry import declarations
from herdrmux.plugins import methods  # noqa: F401

PACKAGES = (
    "herdr-python-sdk==0.1.0",
    "herdr-client==0.1.0",
    "herdr-compose==0.2.1",
    "corral-herdr==0.10.1",
)
_CLIENTS = platformdirs.user_cache_path("herdrmux-clients")
_PROJECT = """\
workspaces:
  - name: demo
    root: /tmp
    tabs:
      - label: one
        panes:
          - command: echo a$((1 + 1))
          - {direction: right, size: 30%, command: echo b$((1 + 2))}
"""


def run(mux, program, *words):
    argv = [_CLIENTS / "bin" / program, *words]
    done = subprocess.run(
        argv, env=mux.env, cwd=mux.home, capture_output=True, text=True, timeout=200
    )
    assert done.returncode == 0, f"{words}\n{done.stdout}{done.stderr}"
    return done.stdout


def socket_clients(mux):
    mux("new", "-d")
    terminal = mux.terminal("attach")
    terminal.wait_for("[0]")
    with ThreadPoolExecutor() as pool:
        calling = pool.submit(run, mux, "python", Path(__file__).with_name("herdr_calls.py"))
        wait_until(lambda: terminal.read() or calling.done(), timeout=200)
    called = set(json.loads(calling.result()))
    known = {name for name, method in declarations().items() if not method.own}
    assert called == known, f"not called: {known - called}"
    return f"{len(called)} methods were called and their replies validated"


def compose(mux):
    mux("new", "-d")
    (mux.home / "demo.yaml").write_text(_PROJECT)
    run(mux, "herdr-compose", "apply", "demo.yaml")
    assert mux("lsp", "-t", "demo:one", "-F#{pane_width}") == "84\n35"
    for pane, text in enumerate(("a2", "b3")):
        mux.wait_for_text(text, f"demo:one.{pane}")
    return "its layout was built and its commands ran"


def corral(mux):
    def ask(*words):
        return json.loads(run(mux, "corral", "--json", "--root", mux.home, *words))

    (mux.home / "project").mkdir()
    mux.terminal(argv=[_CLIENTS / "bin/corral", "--fresh", "-y"]).wait_for("[Control")
    ask("up", mux.home / "project", "--no-agent")
    workspace = mux.api("workspace.list")["workspaces"][1]["workspace_id"]
    ask("tab", "haiku", "-w", workspace)
    (agent,) = mux.api("agent.list")["agents"]
    assert agent["name"] in json.dumps(ask("ls"))
    ask("stop", agent["name"])
    wait_until(lambda: not mux.api("agent.list")["agents"])
    ask("close", workspace)
    assert len(mux.api("workspace.list")["workspaces"]) == 1
    return "--fresh starts the server and attaches; up, tab, ls, stop and close work"


def main(python):
    if not (_CLIENTS / "bin/corral").exists():
        subprocess.run([python, "-m", "venv", _CLIENTS], check=True)
        subprocess.run([_CLIENTS / "bin/pip", "-q", "install", *PACKAGES], check=True)
    for name, trial in (
        ("herdr-python-sdk, herdr-client", socket_clients),
        ("herdr-compose", compose),
        ("corral-herdr", corral),
    ):
        with Server(named="herdrmux") as mux:
            stand_in_agent.install(mux)
            mux("shim", "install", "agents", "herdr")
            mux.env["HERDR_SOCKET_PATH"] = f"{mux.socket}.api"
            print(f"{name}: {trial(mux)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
