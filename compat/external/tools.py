"""Drive tmux 3.6a and herdrmux with the real tpm and tmuxinator.

    python -m compat.external.tools TMUX

Needs git and Debian's tmux-plugin-manager and tmuxinator. The plugins are those in plugins/.
"""

import shutil
import subprocess
import sys
from pathlib import Path

from compat.external.configs import compare, server_named_tmux, state
from compat.harness import wait_until

TPM = Path("/usr/share/tmux-plugin-manager")
PLUGINS = Path(__file__).parent / "plugins"
QUIETLY = "--suppress-tmux-version-warning"  # Debian's tmuxinator is older than tmux 3.6a
PANE = "#I#F #W #P #{pane_current_path} #{pane_synchronized} #{window_layout}"
PROJECT = """
name: project
root: ~/work
pre_window: 'report() { echo $TMUX_PANE $PWD > ~/$1; }'
startup_window: logs
windows:
  - editor:
      layout: main-vertical
      panes: [report one, report two, [cd /usr, report three]]
  - shell:
      synchronize: after
      layout: e725,80x23,0,0{20x23,0,0,1,59x23,21,0,2}
      panes: [report four, report five]
  - logs: report six
"""


def shell(server, *argv):
    subprocess.run(argv, env=server.env, cwd=server.home, check=True, stdout=subprocess.DEVNULL)


def tpm(executable):
    """Half of the plugins load with the config. The rest are installed with tpm's key."""
    with server_named_tmux(executable) as server:
        config = ["set -g prefix C-a", "set -g @segments 'cpu ram'"]
        for number, plugin in enumerate(sorted(PLUGINS.iterdir())):
            folder = server.home / ("remote" if number % 2 else ".tmux/plugins") / plugin.name
            shutil.copytree(plugin, folder)
            for words in ("init -qb main", "add .", "commit -qm plugin"):
                identity = ("-c", "user.name=test", "-c", "user.email=test@localhost")
                shell(server, "git", *identity, "-C", folder, *words.split())
            config.append(f"set -g @plugin '{folder}'")
        (server.home / ".tmux.conf").write_text("\n".join([*config, f"run {TPM}/tpm", ""]))
        server("new-session", "-d", "-n", "first", "cat")
        lines = state(server)
        terminal = server.terminal("attach-session", rows=40)
        terminal.wait_for("0<first>")
        terminal.type("\x01I")
        wait_until(lambda: "Done, press" in terminal.text, lambda: terminal.text, timeout=120)
        lines += [line for line in terminal.lines if "nstall" in line or "download" in line]
        terminal.wait_for("cpu-0 ram-0")
        server("detach-client")
        return [
            line for line in lines + state(server) if "@autosave-ticks" not in line
        ], server.home


def tmuxinator(executable):
    with server_named_tmux(executable) as server:
        (server.home / "work").mkdir()
        (server.home / ".tmux.conf").write_text("set -g base-index 1\nset -g pane-base-index 1\n")
        project = server.home / ".config/tmuxinator/project.yml"
        project.parent.mkdir(parents=True)
        project.write_text(f"socket_path: {server.socket}{PROJECT}")
        terminal = server.terminal(argv=["tmuxinator", "start", "project", QUIETLY])
        terminal.wait_for("3:logs*")
        reports = [server.home / word for word in ("one", "two", "three", "four", "five", "six")]
        wait_until(lambda: all(path.exists() and path.read_text() for path in reports))
        lines = [path.read_text().strip() for path in reports]
        lines += server("list-panes", "-sF", PANE).splitlines()
        shell(server, "tmuxinator", "stop", "project", QUIETLY)
        return [*lines, f"status {terminal.wait_for_exit()}"], server.home


def main(tmux):
    if not TPM.exists() or not shutil.which("tmuxinator"):
        return __doc__
    return sum(not compare(tool.__name__, tool, tmux) for tool in (tpm, tmuxinator))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
