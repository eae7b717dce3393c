"""Cutting, padding and measuring text with `#` in it, beside tmux 3.6a.

python -m compat.fuzz.trimming TMUX FIRST_SEED COUNT
"""

from compat.fuzz.comparison import Game, run_game

_PIECES = (*("#",) * 5, "##", "[", "]", "#[bold]", "#[", "a", "bc", " ", "日", "é", "{", "}", ",")
_MODIFIERS = ("=N", "=-N", "=/N/..", "=/-N/..", "pN", "=N;p-N")


def _move(rng):
    text = "".join(rng.choices(_PIECES, k=rng.randint(1, 9)))
    modifiers = (each.replace("N", str(rng.randint(1, 7))) for each in _MODIFIERS)
    formats = "|".join(f"#{{{each}:@text}}" for each in (*modifiers, "w"))
    return f"set -g @text '{text}'\ndisplay -p '{formats}'"


GAME = Game(lambda _: "new -d cat", _move, "")

if __name__ == "__main__":
    run_game(GAME, __doc__)
