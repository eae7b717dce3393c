"""What the host decides about a terminal, and what the program in it has declared."""

from dataclasses import dataclass, field

from herdrmux.stored import stored
from herdrmux.terminal.colours import NONE


@stored(
    "scroll_on_clear alternate_screen allow_set_title max_string_length cell_width "
    "cell_height foreground background keyboard_job"
)
@dataclass(slots=True)
class TerminalSettings:
    scroll_on_clear: bool = True
    alternate_screen: bool = True
    allow_set_title: bool = True
    max_string_length: int = 1 << 20
    cell_width: int = 16
    cell_height: int = 32
    # What colour queries are told; unknown with no client attached.
    foreground: int = NONE
    background: int = NONE
    keyboard_job: int = 0  # the process group in the foreground at the last keyboard request


@stored(
    "title title_stack directory_url progress program_title program_status "
    "cursor_style cursor_colour foreground background colours modify_other_keys "
    "kitty_flags alternate_kitty_flags"
)
@dataclass(slots=True)
class Declared:
    """What a program has said about itself. None of it changes the cells."""

    title: str = ""
    title_stack: list[str] = field(default_factory=list)
    directory_url: str = ""
    progress: str = ""  # OSC 9's payload, such as "4;3"
    program_title: str = ""  # the last one that it asked for, whatever became of `title`
    program_status: str = ""  # OSC 7501's, such as "state=working:app=codex"
    cursor_style: int = 0  # DECSCUSR
    cursor_colour: int = NONE
    foreground: int = NONE
    background: int = NONE
    colours: dict[int, int] = field(default_factory=dict)  # OSC 4
    modify_other_keys: int = 0
    kitty_flags: list[int] = field(default_factory=list)  # a stack
    alternate_kitty_flags: list[int] = field(default_factory=list)
