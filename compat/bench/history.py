"""How fast earlier conversations are searched: python -m compat.bench.history [MEGABYTES] [SHARE]

The transcripts are made up, in Claude Code's format. SHARE is the percentage of their bytes that
is prompts and answers, which are indexed; the rest is tools' output. Words follow Zipf's law. Each
time is that of the whole `herdrmux agent history` command.
"""

import json
import random
import resource
import string
import subprocess
import sys
import time
from itertools import accumulate

from compat.harness import Server

_VOCABULARY = 50_000
_TURN_BYTES, _MEAN_TURNS = 20_000, 25
_RUNS = 3


def _write(folder, megabytes, share):
    """Returns the vocabulary, the most common word first."""
    chance = random.Random(0)
    lengths = (min(2 + rank.bit_length() // 2, 9) for rank in range(_VOCABULARY))
    words = ["".join(chance.choices(string.ascii_lowercase, k=n)) for n in lengths]
    weights = list(accumulate(1 / rank for rank in range(1, _VOCABULARY + 1)))

    def prose(size):
        return " ".join(chance.choices(words, cum_weights=weights, k=size // 5))[:size]

    said, left = _TURN_BYTES * share // 100, megabytes * 1_000_000
    output = [{"type": "tool_result", "content": prose((_TURN_BYTES - said) // 5)}]
    folder.mkdir(parents=True)
    while left > 0:
        stamps = {
            "sessionId": f"c{left}",
            "cwd": "/src",
            "timestamp": 1.7e9 + chance.random() * 1e7,
        }
        with (folder / f"c{left}.jsonl").open("w") as file:
            for _ in range(1 + int(chance.expovariate(1 / _MEAN_TURNS))):
                turn = [("user", prose(said // 5)), *[("user", output)] * 5]
                for kind, content in [*turn, ("assistant", prose(said * 4 // 5))]:
                    record = {"type": kind, "message": {"content": content}, **stamps}
                    left -= file.write(json.dumps(record) + "\n")
    return words


def _timed(mux, *words):
    """Seconds on the clock, seconds of processor time, and how many were found."""

    def processor():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    started, used = time.monotonic(), processor()
    argv = [*mux.argv, "agent", "history", *words]
    reply = subprocess.run(argv, env=mux.env, capture_output=True, check=True).stdout
    found = json.loads(reply)["result"]["conversations"]
    return time.monotonic() - started, processor() - used, len(found)


def _report(name, figures):
    print("{:<34}{:7.2f} s{:7.2f} s of processor{:4} found".format(name, *figures), flush=True)


def main(megabytes=1000, share=10):
    with Server() as mux:
        folder = mux.home / ".claude/projects/p"
        words = _write(folder, megabytes, share)
        paths = sorted(folder.iterdir())
        print(f"{megabytes} MB in {len(paths)} conversations, {share}% of it prompts and answers")
        _report("first search, which indexes", _timed(mux, words[0]))
        size = sum(path.stat().st_size for path in mux.home.rglob("index-*"))
        print(f"the index takes {size / 1e6:.0f} MB")
        for name, query in {
            "no words": [],
            "a rare word": [words[20_000]],
            "the commonest word": words[:1],
            "four common words": words[4:8],
            "a phrase of the commonest two": [" ".join(words[:2])],
        }.items():
            _report(name, min(_timed(mux, *query) for _ in range(_RUNS)))
        with paths[0].open("a") as file:
            print(json.dumps({"type": "user", "message": {"content": "appended"}}), file=file)
        _report("after a message is added", _timed(mux, "appended"))
        paths[0].unlink()
        _report("after a conversation is deleted", _timed(mux, "appended"))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
