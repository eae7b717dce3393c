"""`split-window -I` and `display-message -I` follow input that has not ended."""

import subprocess

import pytest

from compat.harness import PATIENCE, wait_until


@pytest.mark.parametrize("words", [["split-window", "-I"], ["splitw", "", ";", "display", "-I"]])
def test_input_is_shown_as_it_comes_until_the_pane_goes(mux, words):
    mux("new-session", "-d", "cat")
    with subprocess.Popen(
        [*mux.argv, *words], env=mux.env, stdin=subprocess.PIPE, bufsize=0
    ) as cli:
        cli.stdin.write(b"first\n")
        wait_until(lambda: mux.format("#{window_panes}") == "2")
        mux.wait_for_text("first", "%1")
        mux("kill-pane", "-t", "%1")

        def stops_reading():
            try:
                cli.stdin.write(b"more\n")
            except BrokenPipeError:
                return True

        wait_until(stops_reading)
        assert cli.wait(PATIENCE) == 1
