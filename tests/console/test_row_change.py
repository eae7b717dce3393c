import json
import random
import subprocess
import sys

from herdrmux.console.row_change import row_change
from herdrmux.native import CHOICE_VARIABLE
from herdrmux.terminal.style import PLAIN, Run

STYLES = PLAIN, PLAIN._replace(fg=1), PLAIN._replace(link=";https://example.org")


def changes():
    rng, found = random.Random(1), []

    def row():
        texts = rng.choices(["a", "ab", "ab ", "a  ", "abc", "   ", "é", "éa"], k=rng.randint(0, 5))
        return [Run(text, len(text), rng.choice(STYLES)) for text in texts]

    for _ in range(3000):
        old, new = row(), row()
        rows = (old, old[:2] + new), json.loads(json.dumps((old, new)))
        select = rng.choice([None, lambda *style: f"<{style}>"])
        found += [row_change(3, *each, select, lambda *run: f"({run})") for each in rows]
    return found


def test_only_what_was_added_to_a_run_is_written():
    old, new = ([Run(text, 4, PLAIN)] for text in ("ab  ", "abc "))
    assert row_change(0, old, new, None, lambda text, *_: text) == "\x1b[1;3Hc "


def test_both_cores_write_the_same():
    code = f"import json, runpy; print(json.dumps(runpy.run_path({__file__!r})['changes']()))"
    python = subprocess.check_output([sys.executable, "-c", code], env={CHOICE_VARIABLE: "python"})
    assert json.loads(python) == changes()
