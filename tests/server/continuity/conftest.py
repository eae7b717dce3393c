import json
import sys

import pytest

from compat.harness import wait_until

# Named as an agent is. It notes how it was started, shows a prompt, and runs what is typed at it.
AGENT = f"""#!{sys.executable} -IS
import json, os, subprocess, sys
with open(os.path.expanduser("~/starts"), "a") as log:
    print(json.dumps([os.getcwd(), list(os.get_terminal_size()), *sys.argv[1:]]), file=log)
if os.path.exists(os.path.expanduser("~/broken")):
    sys.exit("no such conversation")
print("─" * 20, "❯", "─" * 20, sep="\\n")
for line in sys.stdin:
    subprocess.run(line, shell=True)
"""


class Claudes:
    def __init__(self, mux):
        self.mux = mux
        (folder := mux.home / "bin").mkdir()
        (folder / "claude").write_text(AGENT)
        (folder / "claude").chmod(0o755)
        mux.env["PATH"] = f"{folder}:{mux.env['PATH']}"
        (mux.home / ".tmux.conf").write_text("set -g default-command sh\n")

    def start(self, directory="work", arguments=""):
        (self.mux.home / directory).mkdir(exist_ok=True)
        pane = self.mux("new", "-dPF#D", "-c", str(self.mux.home / directory))
        self.run(pane, f"claude {arguments}")
        self.mux.wait_for_format("#{agent_kind}", "claude", pane)
        return pane

    def run(self, pane, line):
        self.mux("send", "-t", pane, "-l", f"{line}\r")

    def report(self, pane, conversation, source="startup"):
        fields = json.dumps({"session_id": conversation, "source": source})
        self.run(pane, f"echo '{fields}' | tmux report-agent-hook claude SessionStart; echo told")

    def forget_starts(self):
        (self.mux.home / "starts").unlink()

    def starts(self, count):
        """Each is a directory's name, a size and the arguments."""
        path = self.mux.home / "starts"
        wait_until(lambda: path.exists() and path.read_text().count("\n") >= count)
        starts = map(json.loads, path.read_text().splitlines())
        return sorted([directory.rpartition("/")[2], *rest] for directory, *rest in starts)


@pytest.fixture
def claudes(mux):
    return Claudes(mux)
