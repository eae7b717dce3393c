"""Compare sessions and their windows after random makes, moves, links and kills.

python -m compat.fuzz.sessions TMUX SEED COUNT
"""

from compat.fuzz.comparison import Game, flags, run_game

_PROBE = (
    "ls -F '#S #{session_id} #{session_group} #{session_stack}' ; "
    "lsw -a -F '#S:#I#F #{window_id} #W #{window_linked} #{P:#D#{?pane_active,*,} }'"
)


def _opening(rng):
    return " ; ".join(
        [
            "set -g automatic-rename off",
            f"set -g renumber-windows {rng.choice(['on', 'off', 'off'])}",
            f"set -g base-index {rng.choice('001')}",
            *(f"new -d -s {name} cat ; neww -t {name}: cat" for name in ("spare", "a", "b")),
        ]
    )


def _window(rng):
    return f"{rng.choice('aaabbc')}:{rng.choice(['', '+', '-', '+2', '^', '!', *'0123'])}"


def _move(rng):
    name, window, other = rng.choice("abc"), _window(rng), _window(rng)
    pane, other_pane = (f"{each}.+{rng.randint(1, 3)}" for each in (window, other))
    weights = {
        f"neww{flags(rng, 'abdk')} -t {window} cat": 8,
        f"splitw{flags(rng, 'dhZ')} -t {pane} cat": 4,
        f"new -d -s {name} cat": 2,
        f"new -d -s {name} -t {rng.choice('abc')}": 1,
        f"linkw{flags(rng, 'abdk')} -s {other} -t {window}": 3,
        f"movew{flags(rng, 'abdk')} -s {other} -t {window}": 4,
        f"has -t {name} ; movew -r -t {name}": 1,
        f"swapw{flags(rng, 'd')} -s {other} -t {window}": 2,
        # Until its hooks have had a turn, tmux counts them among a window's links.
        f"run -d 0 ; unlinkw{flags(rng, 'k')} -t {window}": 2,
        f"killw{flags(rng, 'a', 0.1)} -t {window}": 2,
        f"killp{flags(rng, 'a')} -t {pane}": 2,
        f"kill-session -t {name}": 0.5,
        f"selectw{flags(rng, rng.choice('lnpT'))} -t {window}": 3,
        f"{rng.choice(['next', 'prev', 'last'])} -t {name}": 2,
        f"selectp{flags(rng, rng.choice('lmZ'))} -t {pane}": 2,
        f"resizep -{rng.choice('ZZU')} -t {pane}": 1,
        f"breakp{flags(rng, 'abd')} -s {other_pane} -t {window}": 2,
        f"joinp{flags(rng, 'd')} -s {other_pane} -t {pane}": 2,
        f"swapp{flags(rng, 'd')} -s {other_pane} -t {pane}": 1,
        f"{rng.choice(['rotatew', 'nextl', 'lastp', 'selectl -E'])} -t {window}": 2,
        f"resizew -x {rng.choice([60, 80])} -t {window}": 0.5,
        f"renamew -t {window} name{rng.randint(1, 2)}": 1,
        f"respawnw -k -t {window}": 0.5,
    }
    return rng.choices(list(weights), list(weights.values()))[0]


GAME = Game(_opening, _move, _PROBE)

if __name__ == "__main__":
    run_game(GAME, __doc__)
