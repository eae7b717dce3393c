"""Random scripts run on tmux 3.6a and on herdrmux. A difference is cut down and shown as a case."""

import random
import subprocess
import sys
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from compat.harness import HERDRMUX, Server

STEPS = 60


class Game(NamedTuple):
    """Command lines that mean the same to a shell and to a config file."""

    opening: Callable[[random.Random], str]
    move: Callable[[random.Random], str]
    probe: str  # prints the state, after each move
    is_sound: Callable[[str], bool] = lambda _: True  # False once tmux has corrupted its state


def flags(rng, letters, chance=0.25):
    return "".join(f" -{letter}" for letter in letters if rng.random() < chance)


def _play(executable, game, opening, moves):
    """What each move printed, then all the errors. None if the server crashed or hung."""
    script = "".join(f"{move}\n{game.probe}\ndisplay -p ==\n" for move in moves)
    with Server(executable, flags=("-f", "/dev/null")) as server:
        (server.home / "script").write_text(f"{opening}\n{script}")
        try:
            done = server.run("start-server", ";", "source-file", "script")
        except subprocess.TimeoutExpired:
            return None
    lost = "server exited" in done.stderr
    return None if lost else [*done.stdout.split("==\n"), done.stderr]


def _first_difference(tmux, game, opening, moves):
    """How many moves it takes, and the two answers."""
    theirs = _play(tmux, game, opening, moves)
    # If tmux was lost, or its client left early, its earlier answers are all that there is.
    if theirs is None or len(theirs) <= len(moves) + 1:
        return _first_difference(tmux, game, opening, moves[: len(moves) // 2]) if moves else None
    ours = _play(HERDRMUX, game, opening, moves) or ["the server exited\n"]
    for count, answers in enumerate(zip_longest(theirs, ours, fillvalue=""), 1):
        if not game.is_sound(answers[0]):
            break
        if answers[0] != answers[1]:
            return count, *answers
    return None


def _shrink(tmux, game, opening, moves, found):
    moves = moves[: found[0]]
    size = len(moves) // 2
    while size:
        for start in reversed(range(0, len(moves), size)):
            fewer = moves[:start] + moves[start + size :]
            if start < len(moves) and (again := _first_difference(tmux, game, opening, fewer)):
                moves, found = fewer[: again[0]], again
        size //= 2
    return moves, found


def compare(game: Game, tmux: str, seeds: Sequence[int]) -> int:
    """Returns the exit status."""
    differing = 0
    for seed in seeds:
        rng = random.Random(seed)
        opening, moves = game.opening(rng), [game.move(rng) for _ in range(STEPS)]
        if found := _first_difference(tmux, game, opening, moves):
            differing += 1
            moves, found = _shrink(tmux, game, opening, moves, found)
            print(f"== seed {seed}")
            for line in (opening, *moves[: found[0]], game.probe):
                print(f"$ {line}")
            for program, answer in zip(("tmux", "herdrmux"), found[1:], strict=True):
                print(f"# {program}:", *answer.splitlines(), sep="\n#   ", flush=True)
    print(f"{differing} of {len(seeds)} scripts of {STEPS} moves differ")
    return int(differing > 0)


def run_game(game: Game, usage: str) -> None:
    """A fuzzer's command, which takes TMUX FIRST_SEED COUNT."""
    if len(sys.argv) != 4:
        sys.exit(usage)
    first, count = map(int, sys.argv[2:])
    sys.exit(compare(game, sys.argv[1], range(first, first + count)))
