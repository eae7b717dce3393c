"""Tables of ours at the end of a TOML file, between two comments."""

import json
import re
import tomllib
from collections.abc import Mapping, Sequence

_BEGIN, _END = "# herdrmux: begin", "# herdrmux: end"


def appended(text: str, keys: Sequence[str], tables: Sequence[Mapping[str, object]]) -> str:
    lines = ["", _BEGIN]
    for table in tables:
        lines.append(f"[[{'.'.join(keys)}]]")
        lines += [f"{key} = {json.dumps(each, ensure_ascii=False)}" for key, each in table.items()]
    text += ("\r\n" if "\r\n" in text else "\n").join([*lines, _END, ""])
    tomllib.loads(text)
    return text


def without(text: str, word: str) -> str:
    tomllib.loads(text)
    block = re.search(rf"(?s)(\r?\n)?{_BEGIN}(.*?){_END}(\r?\n)?", text)
    if block is not None:
        if not all(word in table for table in re.split(r"(?m)^\[", block[2])[1:]):
            raise ValueError(f"there are other tables between '{_BEGIN}' and '{_END}'")
        before, after = text[: block.start()], text[block.end() :]
        text = before + (block[1] if after and before[-1:] not in "\n" else "") + after
    if word in text:
        raise ValueError(f"it runs {word} outside '{_BEGIN}' and '{_END}'")
    return text
