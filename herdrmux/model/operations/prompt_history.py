"""What has been entered at each type of prompt."""

from herdrmux.model.event_names import EventName
from herdrmux.model.world import World

PROMPT_TYPES = ("command", "search", "target", "window-target")


def remember_entry(world: World, prompt_type: str, text: str) -> None:
    _append(world, prompt_type, text)
    world.publish(EventName.PROMPT_HISTORY_CHANGED)


def clear_history(world: World, prompt_type: str) -> None:
    world.prompt_history.pop(prompt_type, None)
    world.publish(EventName.PROMPT_HISTORY_CHANGED)


def read_history(world: World, text: str) -> None:
    """Take tmux's history file: lines of `type:entry`, or in its old form of the entry alone."""
    for line in filter(None, text.split("\n")):
        prompt_type, colon, entry = line.partition(":")
        is_typed = colon and prompt_type in PROMPT_TYPES
        _append(world, *((prompt_type, entry) if is_typed else ("command", line)))


def history_file_text(world: World) -> str:
    return "".join(
        f"{prompt_type}:{entry}\n"
        for prompt_type in PROMPT_TYPES
        for entry in world.prompt_history.get(prompt_type, ())
    )


def _append(world: World, prompt_type: str, text: str) -> None:
    entries = world.prompt_history.setdefault(prompt_type, [])
    if entries[-1:] != [text]:
        entries.append(text)
    del entries[: max(len(entries) - world.server_options.number("prompt-history-limit"), 0)]
