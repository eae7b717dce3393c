"""`python -m compat.release.record COMMIT`: keep what a release stores, speaks and accepts.

It installs the commit, fills a server, upgrades it to itself and kills it, and notes every frame
that is sent meanwhile. The fixtures go to tests/released/COMMIT, where the tests find them.
"""

import base64
import json
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

from compat.harness import Server, wait_until
from compat.harness.lifecycle import keeper_pid, server_pid
from compat.release.installation import CHECKOUT, Installation
from compat.release.scene import Scene

# Loaded by every Python of the installation.
_TAP = """\
import os, sys
from herdrmux.wire import frames

def encode(value, encode=frames._encode):
    sender = next((word for word in sys.orig_argv if word.startswith("herdrmux.")), ".client")
    with open(os.path.expanduser("~/frames"), "ab", buffering=0) as file:
        file.write(encode([sender.rpartition(".")[2], value]).encode() + b"\\n")
    return encode(value)

frames._encode = encode
"""
# Runs the remote command here, and keeps what passes each way if there is a file for it.
_SSH = """\
#!/bin/sh
for line; do :; done
case $line in *relay*) ;; *) exit 0 ;; esac
[ -e ~/relay-request ] || exec sh -c "$line"
tee ~/relay-request | sh -c "$line" | tee ~/relay-greeting
"""
PLUGIN = 'id = "example"\nname = "Example"\nversion = "1"\nmin_herdr_version = "0.9.0"\n'
_OF_HANDOFF = "state", "descriptors", "screen", "buffer", "connections"


def _frames(mux):
    whole_lines = (mux.home / "frames").read_text().split("\n")[:-1]
    return list(map(json.loads, whole_lines))


def _checkpoint(mux):
    """Each part, unpacked so that it can be read."""
    sent = (each for sender, each in _frames(mux) if sender == "server" and type(each) is dict)
    parts = {each["name"]: each["data"] for each in sent if each["kind"] == "checkpoint"}
    return {
        name: json.loads(zlib.decompress(base64.b64decode(data)))
        for name, data in parts.items()
        if data
    }


def _use_terminal(scene):
    terminal = scene.terminal
    for typed in ("\x1b[I", "\x1b[<0;3;15M", "\x1b[200~pasted\x1b[201~"):
        terminal.type(typed)
    terminal.wait_for("pasted")
    scene.open_inbox(terminal)
    terminal.type("\x02:new-\t")
    terminal.wait_for("new-window")
    terminal.type("\x03")
    terminal.wait_until(lambda: "new-window" not in terminal.text)


def _use_relay(mux):
    (ssh := mux.home / "agents/ssh").write_text(_SSH)
    ssh.chmod(0o755)
    (mux.home / "relay-request").touch()
    exchanges = {}

    def keep(service):
        request, greeting = (
            (mux.home / f"relay-{name}").read_bytes().partition(b"\n")[0].decode()
            for name in ("request", "greeting")
        )
        exchanges[service] = {"request": request, "greeting": greeting}

    far = "--remote", "box", "--session", "far"
    mux(*far, "display", "-p", "hello")
    keep("command")
    mux(*far, "workspace", "list")
    keep("api")
    terminal = mux.terminal(*far, "attach", "-t", "twin")
    terminal.wait_for("[twin]")
    keep("screen")
    terminal.type("\x02d")
    terminal.wait_for_exit()
    (mux.home / "relay-request").unlink()
    return exchanges


def _saved_files(mux):
    (mux.home / "plugin").mkdir()
    (mux.home / "plugin/herdr-plugin.toml").write_text(PLUGIN)
    mux("plugin", "link", str(mux.home / "plugin"))
    mux("machine", "add", "box", "--label", "far away", "--remote-session", "far")
    mux("machine", "disable", "far away")
    folder = mux.home / ".config/herdrmux"
    files = ("machines", "plugins")
    return {name: json.loads((folder / f"{name}.json").read_text()) for name in files}


def _samples(frames, kind):
    """By sender, the first message of each name; of input, the first of each kind of event."""
    samples = {}
    for sender, each in frames:
        if type(each) is kind and not (kind is dict and each["kind"] in _OF_HANDOFF):
            name = each["kind"] if kind is dict else each[0]
            name = (name, *re.findall(r"\['([A-Z]\w+)", str(each))) if name == "input" else name
            if name == "checkpoint":
                each = each | {"data": ""}  # its parts have a fixture of their own
            is_of_handoff = name == "owned" or "versions" in each
            if not is_of_handoff and each != ["widgets", []]:
                samples.setdefault(sender, {}).setdefault(name, each)
    return {sender: list(messages.values()) for sender, messages in samples.items()}


def _run_scene(mux, scene):
    _use_terminal(scene)
    found = {"relay": _use_relay(mux), **_saved_files(mux)}
    mux("upgrade")
    sent = [each for _, each in _frames(mux) if type(each) is dict]
    found["handoff"] = [each for each in sent if each["kind"] in _OF_HANDOFF]
    wait_until(lambda: sum(name.startswith("screen") for name in _checkpoint(mux)) == 6)
    found["checkpoint"] = _checkpoint(mux)
    for victim in (server_pid, keeper_pid):
        os.kill(old := victim(mux), signal.SIGKILL)
        wait_until(lambda v=victim, old=old: mux.run("ls").returncode == 0 and v(mux) != old)
    mux("kill-window", "-t", "work:1")
    frames = _frames(mux)
    return found | {"keeper": _samples(frames, dict), "screen": _samples(frames, list)}


def _lines(value):
    """One entry a line: small, and yet a difference can be found."""

    def packed(each):
        return json.dumps(each, separators=(",", ":"))

    if isinstance(value, list):
        return "[\n" + ",\n".join(map(packed, value)) + "\n]\n"
    return "{\n" + ",\n".join(f"{packed(k)}:{packed(v)}" for k, v in value.items()) + "\n}\n"


def main(commit):
    with tempfile.TemporaryDirectory() as folder:
        installation = Installation(folder, commit)
        probe = [installation.python, "-P", Path(__file__).with_name("interface.py")]
        found = json.loads(subprocess.check_output(probe, env={"HOME": folder}, cwd=folder))
        (installation.packages / "tap.py").write_text(_TAP)
        (installation.packages / "tap.pth").write_text("import tap\n")
        with Server(installation.launcher, named="far") as mux, Scene(mux) as scene:
            found["api-schema"] = json.loads(mux("api", "schema", "--json"))
            found |= _run_scene(mux, scene)
    neutral = {
        str(mux.home): "/home/user",
        str(installation.prefix): "/opt/herdrmux",
        sys.executable: "/usr/bin/python3",
        str(CHECKOUT): "/opt/checkout",
        **{f'"{socket.gethostname()}{end}': f'"host{end}' for end in '":'},
    }
    (fixtures := CHECKOUT / "tests/released" / commit).mkdir(parents=True, exist_ok=True)
    for name, value in found.items():
        text = re.sub("|".join(map(re.escape, neutral)), lambda m: neutral[m[0]], _lines(value))
        (fixtures / f"{name}.json").write_text(text)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 2 else __doc__)
