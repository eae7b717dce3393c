"""The launcher in C does as the script does, and finds its Python however it was installed."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from compat.harness import Server, wait_until
from herdrmux.cli.verbs import VERBS
from herdrmux.system.connections.listener import listen

NATIVE = Path(sys.executable).with_name("herdrmux")
SCRIPT = Path(__file__).parents[2] / "bin/herdrmux"
HIDDEN = ".herdrmux-python"
TELLS_ITS_START = "import sys\nprint(sys.flags.ignore_environment, sys.executable, *sys.argv[1:])\n"

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")


def write_program(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


def install(folder, script=None, is_native=True):
    """The native launcher, which can do only its own part if there is no `script` beside it."""
    folder.mkdir(parents=True, exist_ok=True)
    if is_native:
        shutil.copy(NATIVE, folder)
    if script:
        write_program(folder / (HIDDEN if is_native else "herdrmux"), script)
    for name in ("tmux", "herdr"):
        (folder / name).symlink_to("herdrmux")
    return folder


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("launchers")
    script = SCRIPT.read_text().replace("#!python", f"#!{sys.executable}")
    return {
        "script": install(root / "script", script, is_native=False),
        "alone": install(root / "alone"),
        "whole": install(root / "whole", script),
        "telling": install(root / "telling", f"#!{sys.executable}\n{TELLS_ITS_START}"),
    }


@pytest.fixture(scope="module")
def server():
    with Server(named="herdrmux") as mux:
        mux("new", "-ds", "here", "cat")
        (mux.home / "real").mkdir()
        (mux.home / "link").symlink_to("real")
        yield mux
        assert "Traceback" not in mux.log, mux.log


def shell(mux, folder, line):
    env = mux.env | {"PATH": f"{folder}:/usr/bin:/bin", "SOCKET": str(mux.socket)}
    done = subprocess.run(
        ["bash", "-c", line], env=env, cwd=mux.home, stdin=subprocess.DEVNULL, capture_output=True
    )
    return done.returncode, os.fsdecode(done.stdout + done.stderr).strip()


ORDINARY = [
    ("tmux -V; herdrmux -uV", 0, "tmux 3.6a\ntmux 3.6a"),
    ("herdrmux ls -F#S", 0, "here"),
    ("tmux -2lquvN -f nothing -Lother -L herdrmux -- ls -F#S", 0, "here"),
    ('tmux -L other -uS "$SOCKET" ls -F#S', 0, "here"),
    ('cd "${SOCKET%/*}"; tmux -S herdrmux ls -F#S', 0, "here"),
    ("TMUX=$SOCKET,1,0 TMUX_TMPDIR=/none tmux ls -F#S", 0, "here"),
    ("TMUX=/none,1,0 tmux -L herdrmux ls -F#S", 0, "here"),
    ("tmux doctor", 1, "unknown command: doctor"),
    ("tmux display -p a \\; has -t gone", 1, "a\ncan't find session: gone"),
    ("tmux run 'exit 7' >/dev/null", 7, ""),
    ("tmux setb $'é\\xff'; tmux showb", 0, "é\udcff"),
    ("tmux setb é; LANG=C tmux lsb -F#{buffer_sample} | head -1", 0, "_"),
    ("tmux setb é; LANG=C tmux -u lsb -F#{buffer_sample} | head -1", 0, "é"),
    ("tmux setb é; LC_ALL=C.utf8 LANG=C tmux lsb -F#{buffer_sample} | head -1", 0, "é"),
    ("seq 99999 | tmux loadb - && tmux saveb - | cmp - <(seq 99999)", 0, ""),
    ("tmux setb x \\; saveb f \\; saveb -a f \\; loadb f \\; showb", 0, "xx"),
    ("tmux setb x $(printf '; saveb -a g %.0s' {1..99}); wc -c <g; rm g", 0, "99"),
    ("tmux loadb /none", 1, "No such file or directory: /none"),
    ("tmux loadb /", 1, "Is a directory: /"),
    ("tmux setb x \\; saveb /none/f", 1, "No such file or directory: /none/f"),
    ("tmux display -p x >/dev/full", 1, "write error: No space left on device"),
    ("seq 99999 | tmux loadb -; tmux showb | head -1; exit ${PIPESTATUS[0]}", 141, "1"),
    ("cd link; basename $(tmux new -dPF#{session_path} -sx \\; kill-session -tx)", 0, "link"),
    (
        "export A=$(seq -s, 3000) B=$(seq 9000) DISPLAY=$'a=\\xff'; "
        "tmux new -dsx \\; showenv -tx DISPLAY \\; kill-session -tx",
        0,
        "DISPLAY=a=\udcff",
    ),
    ("tmux", 1, "open terminal failed: not a terminal"),
]


def test_ordinary_commands_need_no_python_and_end_as_with_the_script(server, folders):
    for line, *expected in ORDINARY:
        for kind in ("script", "alone"):
            assert shell(server, folders[kind], line) == tuple(expected), (kind, line)


def test_all_else_goes_to_python_and_ends_as_with_the_script(server, folders):
    for line in [
        "tmux -h",
        "tmux -x",
        "tmux -L",
        "tmux --session a",
        "herdrmux --version",
        "tmux -L other ls",
        "tmux -S '' ls",
        "tmux -S $(printf %0200d 0) ls",
        "TMUX=/none,1,0 tmux ls -F#S",
        "tmux ls -F#S <&-",
        "tmux setb $(printf %020000d 0)",
        "tmux -c 'echo $0'",
        "mkdir -p open/tmux-$UID; chmod 777 open/*; TMUX_TMPDIR=open tmux ls",
    ]:
        assert shell(server, folders["whole"], line) == shell(server, folders["script"], line), line
        assert HIDDEN in shell(server, folders["alone"], line)[1], line


def test_every_verb_goes_to_python(server, folders):
    """If this fails after a verb was added, build again: `uv sync`."""
    for line in [*(f"herdrmux {verb}" for verb in VERBS), "herdr ls"]:
        assert HIDDEN in shell(server, folders["alone"], line)[1], line


def test_an_interrupt_ends_a_call(server, folders):
    argv = [folders["alone"] / "tmux", "set", "-g", "@waits", "1", ";", "wait-for", "never"]
    with subprocess.Popen(
        argv, env=server.env, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as call:
        server.wait_for_format("#{@waits}", "1")
        call.send_signal(signal.SIGINT)
    assert call.returncode == 130


def test_it_attaches_and_tells_of_an_older_server(server, folders):
    terminal = server.terminal(argv=[str(folders["alone"] / "herdrmux")])
    terminal.wait_for("[here]")
    terminal.type("\x02d")
    assert terminal.wait_for_exit() == 0
    marker = Path(f"{server.socket}.herdrmux")
    marker.write_text(marker.read_text().splitlines()[0] + "\n0.0.1\n")
    failing = server.terminal(argv=[str(folders["alone"] / "herdrmux"), "nonsense"])
    failing.wait_for("the server runs herdrmux 0.0.1, not ")


def test_a_socket_with_only_a_marker_is_ours_and_one_with_neither_is_sent_nothing(mux, folders):
    mux.socket = mux.home / ("s" * (105 - len(str(mux.home))))
    mux.argv[2] = str(mux.socket)
    mux("new", "-d", "cat")
    assert shell(mux, folders["alone"], "tmux -S $SOCKET ls -F#S") == (0, "0")
    with socket.create_server(str(mux.home / "other"), family=socket.AF_UNIX) as other:
        assert HIDDEN in shell(mux, folders["alone"], "tmux -S other ls")[1]
        with other.accept()[0] as connection:
            assert connection.recv(1) == b""


@pytest.mark.parametrize(
    ("words", "is_tried_again"),
    [("ls", False), ("new -d", True), ("-N new", False), ("ls\\; new-s", True), ("s", False)],
)
def test_only_what_starts_a_server_is_tried_again_after_a_silent_hang_up(
    mux, folders, words, is_tried_again
):
    listener = socket.socket(fileno=listen(str(mux.home / "leaving")))
    with listener, ThreadPoolExecutor() as pool:
        calling = pool.submit(shell, mux, folders["alone"], f"tmux -S leaving {words}")
        listener.accept()[0].close()
        wait_until(calling.done)
    said = calling.result()[1]
    assert HIDDEN in said if is_tried_again else said == "server exited unexpectedly"


def test_python_is_told_the_name_that_was_called_and_ignores_its_variables(mux, folders):
    (far := mux.home / "far").mkdir()
    (far / "herdr").symlink_to(folders["telling"] / "tmux")
    said = shell(mux, far, "PYTHONHOME=/none herdr a 'b c'")
    assert said == (0, f"1 {sys.executable} {far}/herdr a b c")
    assert shell(mux, folders["whole"], "PYTHONHOME=/none herdrmux --version")[0] == 0


@pytest.mark.parametrize(
    ("first_lines", "is_isolated"),
    [
        ("#!{bin}/python", True),  # pip, also with a space in the path
        ("#! {bin}/python -sP", True),
        ("#!/moved/away/python", True),
        ("#!/bin/sh\n'''exec' '{bin}/python' \"$0\" \"$@\"\n' '''", True),  # uv
        ("#!/usr/bin/env python", False),
    ],
)
def test_it_finds_the_python_that_the_installer_named(mux, first_lines, is_isolated):
    folder = mux.home / "an environment/bin"
    install(folder, f"{first_lines.format(bin=folder)}\n{TELLS_ITS_START}")
    (folder / "python").symlink_to(python := Path(sys.executable).resolve())
    if is_isolated and not first_lines.startswith(("#!{", "#! {")):
        (folder.parent / "pyvenv.cfg").write_text(f"home = {python.parent}\n")
    said = f"{int(is_isolated)} {folder}/python {folder}/herdrmux help"
    assert shell(mux, folder, "herdrmux help") == (0, said)
