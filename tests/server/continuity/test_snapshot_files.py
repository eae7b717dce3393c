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
    read_block,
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


def test_blocks_are_shared_by_snapshots_and_go_with_the_last_of_them(tmp_path):
    def inodes(name):
        return [path.stat().st_ino for path in tmp_path.glob(f"*.history/{name}")]

    save(tmp_path, "a", HEAD, HEAD, START, {"old": b"1", "brief": b"2"})
    save(tmp_path, "a", HEAD, HEAD, START + 1, {"old": b"1"})
    save(tmp_path, "a", HEAD, HEAD, START + PERIOD_SECONDS, {"old": b"1", "new": b"3"})
    assert inodes("brief") == [] and inodes("old") == inodes("old")[:1] * 2
    assert read_block(entries(tmp_path)[0].path, "old") == b"1"
    for period in range(2, MOST_EARLIER + 3):
        save(tmp_path, "a", HEAD, HEAD, START + period * PERIOD_SECONDS)
    assert inodes("*") == []
