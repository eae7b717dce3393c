"""Compare layouts after random splits, resizes, swaps, joins, breaks, presets and kills.

    python -m compat.fuzz.layouts TMUX SEED COUNT

Each finding is printed as a case: add it to recorded/command_cases/layouts.txt, and record it.
"""

import re

from compat.fuzz.comparison import Game, flags, run_game
from herdrmux.errors import UserError
from herdrmux.model.layout.presets import PRESETS
from herdrmux.model.layout.strings import dump_layout, load_layout

# Setting an option makes tmux settle its sizes. Its panes may be 0 rows high, where ours keep 1.
_PROBE = (
    "set -g @settle 1 ; "
    "lsw -F '#I#F #{window_width}x#{window_height} #{window_layout} #{window_visible_layout}' ; "
    "lsp -s -f '#{||:#{pane_active},#{!:#{window_zoomed_flag}}}' "
    "-F '#D #P #{pane_active}#{pane_last} #{pane_left},#{pane_top} "
    "#{pane_width}x#{?pane_height,#{pane_height},1}'"
)


def _opening(rng):
    # The second session keeps the server alive if the first loses its last pane.
    size = f"-x {rng.randint(12, 200)} -y {rng.randint(8, 60)}"
    return f"new -d -s spare cat ; new -d -s a {size} cat"


def _pane(rng):
    """Offsets go round, so these always name a pane."""
    window = f"+{rng.randint(1, 3)}" if rng.random() < 0.2 else ""
    return f"a:{window}.+{rng.randint(1, 12)}"


def _size(rng):
    return rng.choice([f"{rng.randint(0, 100)}%", rng.randint(0, 12), rng.randint(1, 150)])


def _split(rng):
    size = f" -l {_size(rng)}" if rng.random() < 0.4 else ""
    return f"-{rng.choice('hv')}{flags(rng, 'bdf')}{size}"


def _option(rng):
    name = rng.choice(["main-pane", "other-pane"]) + rng.choice(["-width", "-height"])
    return rng.choice(
        [
            f"{name} {_size(rng)}",
            f"tiled-layout-max-columns {rng.randint(0, 3)}",
            f"pane-border-status {rng.choice(['off', 'top', 'bottom'])}",
        ]
    )


def _move(rng):
    target, source = f"-t {_pane(rng)}", f"-s {_pane(rng)}"
    direction, zoom = rng.choice("LRUD"), flags(rng, "Z")
    weights = {
        f"splitw {_split(rng)}{zoom} {target} cat": 12,
        f"resizep -{direction} {target} {rng.randint(1, 30)}": 4,
        f"resizep -{rng.choice('xy')} {_size(rng)} {target}": 3,
        f"resizep -Z {target}": 1,
        f"resizew -t a: -x {rng.randint(1, 200)} -y {rng.randint(1, 60)}": 2,
        f"swapp{flags(rng, 'dUD')}{zoom} {source} {target}": 2,
        f"rotatew{flags(rng, 'UD')}{zoom} -t a:": 1,
        f"joinp {_split(rng)} {source} {target}": 3,
        f"breakp{flags(rng, 'd', 0.7)} {source} -t a:": 1,
        f"selectl {target} {rng.choice(PRESETS)}": 2,
        f"selectl -{rng.choice('EEnpo')} {target}": 2,
        f"selectp -{direction}{zoom} {target}": 3,
        f"set -gw {_option(rng)}": 1,
        f"if -F -t a: '#{{!=:#{{window_panes}},1}}' 'killp {target}'": 3,
    }
    return rng.choices(list(weights), list(weights.values()))[0]


def _is_sound(answer):
    """With too little room, tmux can leave cells that do not add up to their parent."""
    try:
        return all(
            dump_layout(_reloaded(text)) == text for text in re.findall(r"\b\w{4},\d+x\S+", answer)
        )
    except UserError:
        return False


def _reloaded(text):
    layout = load_layout(text, [int(n) for n in re.findall(r"x\d+,\d+,\d+,(\d+)(?![\dx])", text)])
    layout.place()
    return layout


GAME = Game(_opening, _move, _PROBE, _is_sound)

if __name__ == "__main__":
    run_game(GAME, __doc__)
