import os
import random
import resource
import signal
import time

import pytest

from herdrmux.system.files.snapshot_files import (
    EARLIER,
    MOST_EARLIER,
    PERIOD_SECONDS,
    entries,
    save,
)

HEAD = b"v1"
START = 1_800_000_000


def contents(folder):
    return [entry.path.read_bytes() for entry in entries(folder)]


def test_one_is_kept_for_each_period_up_to_a_limit_and_foreign_ones_stay(tmp_path):
    save(tmp_path, "a", b"v9 newer", HEAD, START)
    for minute in range(0, 60 * 15, 5):
        save(tmp_path, "a", b"v1 %d" % minute, HEAD, START + PERIOD_SECONDS + minute * 60)
    assert contents(tmp_path)[:2] == [b"v1 895", b"v1 880"]
    assert contents(tmp_path)[-1] == b"v9 newer"
    assert sum(entry.state == EARLIER for entry in entries(tmp_path)) == MOST_EARLIER + 1


def in_child(work):
    if not (pid := os.fork()):
        try:
            work()
        finally:
            os._exit(0)
    return pid


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_full_disk_leaves_the_last_one_whole(tmp_path):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
        save(tmp_path, "a", b"v1" * 5000, HEAD, START + 1)

    save(tmp_path, "a", b"v1 whole", HEAD, START)
    os.waitpid(in_child(fill), 0)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"v1 whole"]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_kill_at_any_moment_leaves_whole_files(tmp_path):
    def save_for_ever():
        for second in range(0, 10**9, PERIOD_SECONDS // 3):
            save(tmp_path, "a", whole, HEAD, START + second)

    whole, moments = b"v1" * 100_000, random.Random(7)
    save(tmp_path, "a", whole, HEAD, START)
    for _ in range(30):
        pid, moment = in_child(save_for_ever), time.monotonic() + moments.uniform(0, 0.02)
        while time.monotonic() < moment:
            os.sched_yield()
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        assert set(contents(tmp_path)) == {whole}
