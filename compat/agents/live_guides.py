"""Follow the guides with real agents: python -m compat.agents.live_guides LIVE [WORD...]

LIVE is as in compat.agents.live. Each guide starts from a new HOME, with Claude Code and
Codex on the scripted model. A WORD is a guide (coming_from_tmux, a_day_with_agents, scripting
or tasks), or a size such as 45x30, at which its screens are printed.
"""

import json
import os
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

from compat.guides import walks
from compat.guides.agent import REPLIES
from compat.guides.reader import ROOT
from compat.guides.screens import split_sizes
from compat.harness import Server
from herdrmux.system.connections.sockets import named_socket

GUIDES = ("coming_from_tmux", "a_day_with_agents", "scripting", "tasks")
PATIENCE = 120


def inside(*words):
    sizes, (guide,) = split_sizes(words)
    # Codex names a socket in /tmp after its folder, which two runs at once must not share.
    folder = Path.home() / f".codex-{uuid.uuid4().hex[:8]}"
    os.environ["CODEX_HOME"] = str((Path.home() / ".codex").rename(folder))
    with Server() as mux:
        programs = f"{Path(mux.executable).parent}:{os.environ['PATH']}"
        mux.env = {**os.environ, "PATH": programs, "TERM": "xterm-256color", "SHELL": "/bin/sh"}
        mux.home, mux.argv = Path.cwd(), [mux.executable]
        mux.socket = Path(named_socket("herdrmux", os.environ["TMUX_TMPDIR"]))
        try:
            if guide == "coming_from_tmux":
                with Server("/usr/bin/tmux") as tmux:
                    tmux.argv, tmux.env = [tmux.executable], mux.env
                    walks.coming_from_tmux(mux, tmux, PATIENCE, sizes)
            else:
                getattr(walks, guide)(mux, PATIENCE, sizes)
        except (AssertionError, TimeoutError):
            for terminal in mux.terminals:
                print(*filter(None, terminal.emulator.screen.text()), sep="\n", end="\n\n")
            raise
        assert "Traceback" not in mux.log, mux.log
    print(f"{guide}: ok")


def main(live, *words):
    guides = split_sizes(words)[1]
    sizes = [word for word in words if word not in guides]
    with tempfile.NamedTemporaryFile("w", suffix=".json") as script:
        json.dump(REPLIES, script)
        script.flush()
        isolate = [live, "isolate", "--script", script.name, "-e", f"PYTHONPATH={ROOT}", "--"]
        module = [sys.executable, "-m", "compat.agents.live_guides", "--inside", *sizes]
        return sum(bool(subprocess.call([*isolate, *module, each])) for each in guides or GUIDES)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(inside(*sys.argv[2:]) if sys.argv[1] == "--inside" else main(*sys.argv[1:]))
