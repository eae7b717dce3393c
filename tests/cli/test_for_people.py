"""What the verbs print on a terminal."""

import json
import shlex

from herdrmux.cli.herdr.tables import table_lines

HEADINGS = ("TASK", "AGENT", "CHECK", "CONFLICTS")
ROWS = [("red", "claude", None, "blue"), ("notes", "codex", "", None)]


def printed(mux, line, **size):
    terminal = mux.terminal(argv=["sh", "-c", f"{shlex.join(mux.argv)} {line}"], **size)
    terminal.wait_for_exit()
    return terminal.text.strip()


def test_a_table_gives_up_its_empty_columns_and_then_becomes_a_list():
    assert table_lines(HEADINGS, ROWS, 31) == table_lines(HEADINGS, ROWS)
    assert table_lines(HEADINGS, ROWS, 30)[0] == "TASK   AGENT   CONFLICTS"
    listed = ["red", "  agent: claude", "  conflicts: blue", "notes", "  agent: codex"]
    assert table_lines(HEADINGS, ROWS, 20) == listed


def test_an_error_is_a_sentence_or_json_by_where_it_goes_itself(mux):
    assert printed(mux, "agent read a > out").startswith("herdrmux: no server is running")
    assert printed(mux, "agent read a --json > out").startswith('{"id"')
    assert printed(mux, "agent read a 2> error") == ""
    assert json.loads((mux.home / "error").read_text())["error"]["code"] == "server_not_running"


def test_doctor_cuts_no_word_on_a_narrow_terminal(mux):
    shown = printed(mux, "doctor", columns=60, rows=200)
    assert shown.split() == printed(mux, "doctor | cat", columns=400, rows=200).split()
