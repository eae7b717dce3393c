"""Random copy mode commands over wrapped, wide and empty lines, against tmux 3.6a.

python -m compat.fuzz.copy_mode TMUX FIRST_SEED COUNT
"""

from compat.fuzz.comparison import Game, flags, run_game
from herdrmux.commands.copy_mode.commands import COPY_COMMANDS

_WORDS = (
    *("foo", "bar", "Foo", "a", "aaa", "x-y", "foo.bar", "--", "  ", "   b", "foobarfoobar"),
    *("(", ")", "(a)", "{", "}", "[x]", "日本", "é", "e\u0301a", "語a", "x\\\\tx"),
)
_MARKS = ("", "", "", "", "\\\\033]133;A\\\\007", "\\\\033]133;C\\\\007")
_TEXTS = ("foo", "Foo", "a", "aa", "bar f", "日", "nothing", "o.b")
_PATTERNS = (*_TEXTS, "^f", "[a-c]+", "o+", "(x|y)", "a *$", "b.*r")
_VARIABLES = (
    *("pane_mode", "copy_cursor_x", "copy_cursor_y", "scroll_position", "rectangle_toggle"),
    *("selection_start_x", "selection_start_y", "selection_end_x", "selection_end_y"),
    *("selection_active", "selection_present", "search_present", "search_count", "search_match"),
    "pane_search_string",
)
_COMMON = ("begin-selection", "cursor-up", "cursor-right", "copy-selection-no-clear", "next-word")


def opening(rng):
    lines = [
        rng.choice(_MARKS) + " ".join(rng.choices(_WORDS, k=rng.choice((0, 0, 1, 3, 5, 12))))
        for _ in range(rng.choice((4, 12, 25)))
    ]
    text = "\\\\n".join(lines)
    return (
        f"set -g mode-keys {rng.choice(('vi', 'emacs'))} ; "
        f"set -g wrap-search {rng.choice(('on', 'on', 'off'))} ; "
        "set-hook -g pane-title-changed 'wait-for -S printed' ; "
        f"new-session -d -x {rng.randint(12, 30)} -y {rng.randint(4, 10)} "
        f"\"printf -- '{text}\\\\033]2;printed\\\\007'; exec cat\" ; wait-for printed"
    )


def move(rng):
    if rng.random() < 0.03:
        return f"copy-mode{flags(rng, 'deu')}"
    name = rng.choice(_COMMON if rng.random() < 0.2 else sorted(COPY_COMMANDS))
    if "cancel" in name and rng.random() < 0.8:
        return move(rng)
    count = f" -N {rng.randint(2, 7)}" if rng.random() < 0.2 and "bracket" not in name else ""
    return f"copy-mode ; send-keys{count} -X {name}{_arguments(rng, name)}"


def _arguments(rng, name):
    if name.endswith("-incremental"):
        return f" -- '{rng.choice('==+-')}{rng.choice((*_TEXTS, ''))}'"
    if name.startswith(("search-forward", "search-backward")):
        return f" '{rng.choice(_PATTERNS)}'"
    if name.startswith("jump") and name.endswith("ward"):
        return f" '{rng.choice('ao. 日')}'"
    if name == "goto-line":
        return f" {rng.randint(0, 20)}"
    return flags(rng, COPY_COMMANDS[name].flags)


_STATE = "|".join(f"#{{{name}}}" for name in _VARIABLES)
# tmux copies a space where a wide character did not fit at the end of a row.
_BUFFER = "#{=120:#{s/ *(日|本|語)/W/:buffer_sample}}"
_PROBE = f"list-buffers -F '{_BUFFER}' ; display -p '{_STATE}'"
GAME = Game(opening, move, _PROBE)

if __name__ == "__main__":
    run_game(GAME, __doc__)
