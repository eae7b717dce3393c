import os
import subprocess

import pytest

from compat.harness import HERDRMUX


def test_the_installed_tmux_is_herdrmux_until_it_is_removed(mux):
    folder = mux.home / "new folder/bin"
    mux.env["PATH"] = f"{folder}:{mux.env['PATH']}"
    for _ in range(2):
        assert mux("shim", "install", str(folder)).count("\n") == 1
    script = f"tmux -S {mux.socket} new -d -s shimmed cat"
    subprocess.run(script, shell=True, env=mux.env, check=True)
    assert mux("ls", "-F", "#S") == "shimmed"
    assert (folder / "herdr").samefile(HERDRMUX)
    mux("shim", "remove", str(folder))
    assert os.listdir(folder) == []


def test_another_program_is_neither_replaced_nor_removed(mux):
    (mux.home / "herdr").write_text("precious")
    done = mux.run("shim", "install", ".")
    assert done.returncode == 1 and "herdr is another program's" in done.stderr
    assert not (mux.home / "tmux").exists()
    assert mux.run("shim", "remove", ".").stderr == f"no shim of herdrmux in {mux.home}\n"
    assert "PATH" in mux("shim", "install", ".", "tmux")
    assert mux("shim", "remove", ".") == f"removed {mux.home}/tmux"
    assert (mux.home / "herdr").read_text() == "precious"


def test_the_link_of_an_installation_that_is_gone_is_renewed(mux):
    (mux.home / "tmux").symlink_to(mux.home / "gone/herdrmux")
    mux("shim", "install", "~")
    assert (mux.home / "tmux").samefile(HERDRMUX)


@pytest.mark.parametrize(
    "words", ["", "install", "add bin", "install --force", "install bin vim", "install file/bin"]
)
def test_misuse_is_explained_and_changes_nothing(mux, words):
    (mux.home / "file").touch()
    done = mux.run("shim", *words.split())
    is_misuse = "usage: herdrmux shim" in done.stderr
    assert is_misuse or done.stderr == f"Not a directory: {mux.home}/file/bin\n"
    assert (done.returncode, done.stdout) == (1, "")
    assert os.listdir(mux.home) == ["file"]
