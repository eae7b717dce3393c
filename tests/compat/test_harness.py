"""The shortcuts fall back on real starts without a word, so only this notices if they lapse."""

import os

import psutil
import pytest

from compat.harness import forks


def forked(mux):
    """Whether the keeper, the server and an attached client are forks."""
    terminal = mux.terminal("new-session", "cat")
    terminal.wait_for("[0]")
    server = psutil.Process(int(mux.format("#{pid}")))
    processes = (server.parent(), server, psutil.Process(terminal.process.pid))
    return [forks.PROGRAM in each.cmdline() for each in processes]


def test_the_processes_are_forks_unless_a_build_is_named(mux):
    assert forked(mux) == ["HERDRMUX_UNDER_TEST" not in os.environ] * 3


@pytest.mark.real_start
def test_a_marked_test_gets_real_starts(mux):
    assert forked(mux) == [False] * 3
