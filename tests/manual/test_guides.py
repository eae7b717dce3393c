"""The guides' own commands are run, with stand-in agents."""

import shutil
import sys

import pytest
import yaml

from compat.guides import walks
from compat.guides.reader import ROOT
from compat.harness import Server


@pytest.fixture
def mux():
    with Server(named="herdrmux") as server:
        yield server
        assert "Traceback" not in server.log, server.log


def install_agents(mux):
    """As `claude`, and as a `codex` whose manifest is Claude Code's. Call it before the start."""
    programs, manifests = mux.home / "bin", mux.home / ".config/herdrmux/manifests"
    lines = f"import sys; sys.path.insert(0, {str(ROOT)!r})", "import compat.guides.agent as agent"
    for folder in (programs, manifests):
        folder.mkdir(parents=True)
    for name in ("claude", "codex"):
        (programs / name).write_text("\n".join((f"#!{sys.executable} -I", *lines, "agent.main()")))
        (programs / name).chmod(0o755)
    manifest = yaml.safe_load((ROOT / "manifests/claude.yaml").read_text())
    resume = {key: manifest["resume"][key][1:] for key in ("conversation", "fork")}
    manifest |= {"id": "codex", "aliases": [], "packages": []}
    manifest["resume"] = {key: ["codex", *words] for key, words in resume.items()}
    (manifests / "codex.yaml").write_text(yaml.safe_dump(manifest))
    mux.env["PATH"] = f"{programs}:{mux.env['PATH']}"


@pytest.mark.parametrize("walk", [walks.a_day_with_agents, walks.scripting, walks.tasks])
def test_a_guide_to_agents_can_be_followed(mux, walk):
    install_agents(mux)
    walk(mux)


def test_the_guide_for_tmuxs_users_can_be_followed(mux):
    program = shutil.which("tmux", path="/usr/bin:/usr/local/bin")
    with Server(program or pytest.skip("it needs a real tmux")) as tmux:
        tmux.argv, tmux.env = [program], mux.env
        walks.coming_from_tmux(mux, tmux)
