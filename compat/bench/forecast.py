"""The conflict forecast in a large repository: python -m compat.bench.forecast [TASKS [FILES]]

By default, twenty tasks and 50,000 files. Every task edits the same file, uncommitted, so every
pair is merged; that is the worst case. Processor time is the server's and that of its git commands.
"""

import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil

from compat.harness import Server, wait_until
from compat.harness.repository import Checkout
from herdrmux.cli.herdr.connection import ApiClient, connect_to

IDLE_SECONDS = 5


def fill(mux, files):
    main = Checkout.make(mux, "large", {"shared": "".join(f"{n}\n" for n in range(2000))})
    stream = ["commit refs/heads/main\ncommitter Test <> 0 +0000\ndata 0\nfrom refs/heads/main^0\n"]
    for number in range(files):
        text = f"file {number}\n"
        stream.append(f"M 644 inline d{number // 100}/f{number}\ndata {len(text)}\n{text}")
    words = "git", "fast-import", "--quiet"
    subprocess.run(words, input="".join(stream).encode(), cwd=main.path, env=mux.env, check=True)
    main("reset", "--hard")
    return main


def edit(task, line, text):
    task.write({"shared": task.read("shared").replace(f"\n{line}\n", f"\n{text}\n")})


def timed(server, action):
    """Seconds on the clock, and on the processor."""
    started, used = time.monotonic(), sum(server.cpu_times()[:4])
    action()
    return time.monotonic() - started, sum(server.cpu_times()[:4]) - used


def main(count=20, files=50_000):
    with Server(flags=("-f", "/dev/null")) as mux:
        repository = fill(mux, int(files))
        mux("new-session", "-d", "-c", str(repository.path))
        call = ApiClient("", partial(connect_to, f"{mux.socket}.api")).call  # with no time limit
        with ThreadPoolExecutor(4) as pool:
            made = pool.map(lambda n: call("task.new", name=f"t{n}"), range(int(count)))
            tasks = [each["tasks"][0] for each in made]
        checkouts = [Checkout(mux, each["path"]) for each in tasks]
        for number, task in enumerate(checkouts):
            edit(task, 10 * number + 10, "changed")
            task.write({f"new-{number}": "untracked\n"})
        for task in checkouts:
            task("status")  # as its agent would; until then git doubts the files of a new checkout
        server = psutil.Process(int(mux.format("#{pid}")))
        records = repository.path / ".git/herdrmux/tasks"

        def turn(number):
            pane, record = mux.format("#D", f"t{number}:"), records / f"t{number}.json"

            def report(state):
                before = record.stat().st_ino
                mux.api("pane.report_agent", pane_id=pane, source="b", agent="b", state=state)
                # The record is written anew once a turn's start is noted, or its forecast is made.
                wait_until(lambda: record.stat().st_ino != before, timeout=120)

            report("working")
            edit(checkouts[number], 1000, f"by {number}")
            return timed(server, lambda: report("idle"))

        figures = {
            "first list": timed(server, lambda: call("task.list")),
            "later list": timed(server, lambda: call("task.list")),
        }
        turns = [turn(number) for number in range(min(len(tasks), 5))]
        figures["after a turn, median"] = tuple(map(statistics.median, zip(*turns, strict=True)))
        figures["after a turn, longest"] = tuple(map(max, zip(*turns, strict=True)))
        figures["idle"] = timed(server, lambda: time.sleep(IDLE_SECONDS))
        assert len(call("task.list")["tasks"][0]["conflicts"]) == len(turns) - 1
        print(f"{len(tasks)} tasks, {files} files, {repository('version')}")
        for name, (clock, processor) in figures.items():
            print(f"{name:<22} {clock:6.2f} s on the clock {processor:6.2f} s on the processor")


if __name__ == "__main__":
    main(*sys.argv[1:])
