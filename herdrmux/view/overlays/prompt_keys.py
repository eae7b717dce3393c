"""What each key does at a prompt, by `status-keys`. Keys go by the names that configs use."""


def _by_key(**keys_by_action: str) -> dict[str, str]:
    return {key: action for action, keys in keys_by_action.items() for key in keys.split()}


EMACS = _by_key(
    left="Left C-b",
    right="Right C-f",
    start="Home C-a",
    end="End C-e",
    previous_word="C-Left M-b",
    after_word="C-Right M-f",
    erase_back="BSpace C-h",
    erase="DC C-d",
    erase_all="C-u",
    erase_rest="C-k",
    cut_word="C-w",
    paste="C-y",
    transpose="C-t",
    quote="C-v",
    older="Up C-p",
    newer="Down C-n",
    search_back="C-r",
    search_on="C-s",
    complete="Tab",
    accept="Enter",
    cancel="Escape C-[ C-c C-g",
)

_EMACS_ONLY = ("C-b", "C-d", "C-f", "C-r", "C-s", "M-b", "M-f")
VI_INSERT = {key: action for key, action in EMACS.items() if key not in _EMACS_ONLY} | _by_key(
    command_mode="Escape C-["
)

VI_COMMAND = _by_key(
    left="Left h BSpace",
    right="Right l a",
    start="0 ^ I",
    end="$ A",
    previous_word="b",
    previous_big_word="B",
    next_word="w",
    next_big_word="W",
    word_end="e",
    big_word_end="E",
    erase_back="X C-h",
    erase="x s DC",
    erase_all="d S",
    erase_rest="D C",
    paste="p",
    older="Up k",
    newer="Down j",
    accept="Enter",
    cancel="q C-c",
)
# These also go back to inserting.
VI_INSERTING = frozenset((*"iIaACsS", "Escape", "C-["))

# While the completion menu is open.
COMPLETION = _by_key(
    next="Tab Down C-n",
    previous="BTab Up C-p",
    next_page="NPage",
    previous_page="PPage",
    accept="Enter",
    cancel="Escape C-[ C-g",
)
