import pytest

from herdrmux.errors import UserError
from herdrmux.language.key_names import parse_key
from herdrmux.system.files.keymap_files import load_keymaps

GOOD = """\
extends: screen
prefix: C-s
tables:
  prefix:
    n: {run: display né, note: Say it, repeat: yes}
    0: last-window
    ~: kill-pane
    c: {unbind: true}
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))

    def load(data):
        (tmp_path / "mine.yaml").write_bytes(data if isinstance(data, bytes) else data.encode())
        return load_keymaps("mine.yaml", tmp_path)

    return load


@pytest.mark.parametrize(
    "saved",
    [
        GOOD,
        GOOD.replace("\n", "\r\n"),
        GOOD.replace("\n", "  \n"),
        GOOD.encode("utf-8-sig"),
        GOOD.encode("utf-16"),
    ],
    ids=["clean", "CRLF", "stray spaces", "byte-order mark", "UTF-16"],
)
def test_a_keymap_lies_over_those_that_it_extends(load, saved):
    files, tables = load(saved), {}
    for file in files:
        tables = file.keymap.laid_over(tables)
    assert [file.path.stem for file in files] == ["tmux", "screen", "mine"]
    assert files[-1].keymap.prefix == parse_key("C-s")
    bound = {key.name: binding for key, binding in tables["prefix"].items() if not key.modifiers}
    assert [bound[name].source for name in "n0~a%"] == [
        *("display né", "last-window", "kill-pane", "send-prefix", "split-window -h")
    ]
    assert (bound["n"].note, bound["n"].repeat, "c" in bound) == ("Say it", True, False)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("screen", "emacs", "1: no keymap named emacs (there are: herdr, screen, tmux)"),
        ("screen", "mine.yaml", "1: mine.yaml extends itself"),
        ("C-s", "Ctrl+s", "2: unknown key: Ctrl+s"),
        ("tables", "table", "3: unknown field: table (known: extends, prefix, tables)"),
        ("yes", "often", "5: repeat must be true or false"),
        ("last-window", "#{x}", "6: run needs text; quote it if it starts with # or {"),
        ("~", "0", "7: given twice: 0"),
        ("    ~", "\t~", "7: found character '\\t' that cannot start any token"),
        ("    c:", "    C-a: a\n    ^a:", "9: bound twice: ^a"),
    ],
)
def test_a_fault_is_given_with_its_file_and_line(load, tmp_path, old, new, message):
    with pytest.raises(UserError) as caught:
        load(GOOD.replace(old, new))
    assert str(caught.value) == f"{tmp_path}/mine.yaml:{message}"


def test_a_user_s_keymap_hides_the_shipped_one_and_may_extend_it(load, tmp_path):
    (folder := tmp_path / "herdrmux/keymaps").mkdir(parents=True)
    (folder / "screen.yml").write_text("extends: screen\n")
    assert [file.path.name for file in load(GOOD)] == [
        *("tmux.yaml", "screen.yaml", "screen.yml", "mine.yaml")
    ]
