"""The keys of the inbox's text fields."""

from herdrmux.language.key_names import key_name
from herdrmux.terminal.input.keys import Key, Paste
from herdrmux.view.overlays.line_editor import LineEditor


def edit(line: LineEditor, event: Key | Paste) -> bool:
    """False if the key is not one that edits."""
    if isinstance(event, Paste):
        line.insert(event.text.replace("\r\n", "\n").replace("\r", "\n"))
        return True
    name, at, end = key_name(event), line.cursor, len(line.text)
    moves = {"Left": at - 1, "C-b": at - 1, "Right": at + 1, "C-f": at + 1}
    moves |= {"Home": 0, "C-a": 0, "End": end, "C-e": end}
    cuts = {"BSpace": (at - 1, at), "C-h": (at - 1, at), "C-w": (line.word_start(""), at)}
    cuts |= {"DC": (at, at + 1), "C-d": (at, at + 1), "C-u": (0, at), "C-k": (at, end)}
    if event.text:
        line.insert(event.text)
    elif name in moves:
        line.move_to(moves[name])
    elif name in cuts:
        line.replace(*cuts[name])
    else:
        return False
    return True
