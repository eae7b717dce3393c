"""Edits to JSON that leave the rest of the text as it was, comments included."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any, NamedTuple

_GAP = re.compile(r"[\s,:]*")
_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*")|//[^\r\n]*|/\*(?s:.*?)\*/')
_decode_at = json.JSONDecoder().raw_decode


class _Item(NamedTuple):
    """A member of an object, an element of an array, or the whole document."""

    key: str | None
    start: int
    value_start: int
    end: int
    value: Any


def loads(text: str) -> Any:
    return json.loads(_blanked(text))


def appended(text: str, keys: Sequence[str], value: object) -> str:
    """With the value at the end of the array under those keys, which is made if need be."""
    bare = _blanked(text)
    place = _document(bare)
    for depth, key in enumerate(keys):
        if not isinstance(place.value, dict):
            raise ValueError(f"{'.'.join(keys[:depth])} is not an object")
        inner = {item.key: item for item in _items(bare, place)}.get(key)
        if inner is None:
            new: object = reduce(lambda held, name: {name: held}, keys[:depth:-1], [value])  # type: ignore[arg-type,return-value]
            return _inserted(text, place, key, new)
        place = inner
    if not isinstance(place.value, list):
        raise ValueError(f"{'.'.join(keys)} is not a list")
    return _inserted(text, place, None, value)


def without(text: str, word: str) -> str:
    """Without each entry in an array that has the word, and whatever held nothing else."""
    while trail := next(_trails(bare := _blanked(text), [_document(bare)], word), None):
        while len(trail) > 2 and _is_only_content(trail[-2], trail[-3]):
            holder = slice(trail[-2].start, trail[-2].end)
            if text[holder] != bare[holder]:  # it holds a comment too
                break
            trail.pop()
        text = _removed(text, trail[-2], trail[-1])
    return text


def _blanked(text: str) -> str:
    """With spaces for the comments, so that all else keeps its place."""
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or re.sub(r"\S", " ", found[0]), text)


def _removed(text: str, parent: _Item, item: _Item) -> str:
    bare = _blanked(text)
    items = _items(bare, parent)
    before, after = text[: item.start], text[item.end :]
    if item != items[0]:
        comma = bare.rindex(",", 0, item.start)
        before = before[:comma] + before[comma + 1 :]
    elif len(items) > 1:
        comma = bare.index(",", item.end)
        return before + (text[item.end : comma] + text[comma + 1 :]).lstrip()
    elif not (before[parent.value_start + 1 :] + text[item.end : parent.end - 1]).strip():
        return before.rstrip() + after.lstrip()
    # What follows must not be drawn up into a comment.
    tight = before.rstrip() + after
    is_same = "".join(_blanked(tight).split()) == "".join(_blanked(before + after).split())
    return tight if is_same else before + after


def _is_only_content(holder: _Item, above: _Item) -> bool:
    is_matcher_group = isinstance(holder.value, dict) and isinstance(above.value, list)
    return is_matcher_group or len(holder.value) == 1


def _trails(text: str, trail: list[_Item], word: str) -> Iterator[list[_Item]]:
    place = trail[-1]
    for item in _items(text, place) if isinstance(place.value, dict | list) else ():
        if isinstance(item.value, str) and word in item.value and item.key is not None:
            if len(trail) > 1 and place.key is None:
                yield trail
        elif word in text[item.start : item.end]:
            yield from _trails(text, [*trail, item], word)


def _document(text: str) -> _Item:
    value, start = json.loads(text), len(text) - len(text.lstrip())
    if not isinstance(value, dict):
        raise ValueError("it is not a JSON object")
    return _Item(None, start, start, len(text.rstrip()), value)


def _items(text: str, parent: _Item) -> list[_Item]:
    def skip(at: int) -> int:
        return gap.end() if (gap := _GAP.match(text, at)) else at

    items, end = [], parent.value_start + 1
    while (start := skip(end)) < parent.end - 1:
        key, end = _decode_at(text, start) if isinstance(parent.value, dict) else (None, start)
        value, value_end = _decode_at(text, skip(end))
        items.append(_Item(key, start, skip(end), value_end, value))
        end = value_end
    return items


def _inserted(text: str, parent: _Item, key: str | None, value: object) -> str:
    """In the manner of its neighbours: on one line or many, and indented as they are."""
    newline = "\r\n" if "\r\n" in text else "\n"
    step = found[1] if (found := re.search(r"\n([ \t]+)\S", text)) else "  "
    inner, close = parent.value_start + 1, parent.end - 1
    line = text[:inner].rpartition("\n")[2]
    margin = newline + line[: len(line) - len(line.lstrip())]
    start = end = len(text[:close].rstrip())  # after any comment
    lead, closing = margin + step, ""
    if items := _items(_blanked(text), parent):
        last = items[-1]
        before = text[: last.start]
        if start == last.end or "\n" in before[len(before.rstrip()) :]:
            lead = before[len(before.rstrip()) :]
        text, start, end = f"{text[: last.end]},{text[last.end :]}", start + 1, end + 1
    elif start == inner:
        end, closing = close, margin
    written = json.dumps(value, indent=step if "\n" in lead else None, ensure_ascii=False)
    written = written.replace("\n", newline + lead.rpartition("\n")[2])
    label = "" if key is None else f"{json.dumps(key)}: "
    return f"{text[:start]}{lead}{label}{written}{closing}{text[end:]}"
