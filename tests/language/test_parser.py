"""Each expected value is how tmux 3.6a listed the same text as a binding, or refused the file."""

import pytest

from compat.harness.worlds import empty_world
from herdrmux.commands.running.parsing import ServerParseContext
from herdrmux.commands.running.registry import declarations
from herdrmux.language.arguments import Signatures
from herdrmux.language.parser import LineError, parse_file
from herdrmux.model.variables.context import FormatContext

SIGNATURES = Signatures(each.signature for each in declarations().values())
PARSED = [
    ("neww -dn a", "new-window -d -n a"),
    ("splitw -hl 5 ; lsp", "split-window -h -l 5 ; list-panes"),
    ("new-w", "new-window"),
    ("display 'a $V ~'", 'display-message "a \\$V ~"'),
    ('display "a $V ${V}b"', 'display-message "a value valueb"'),
    ('display "\\u00e9\\101\\t"', "display-message éA\\t"),
    ("display a\\ b", 'display-message "a b"'),
    ("display a'b'\"c\"", "display-message abc"),
    ("display a # note", "display-message a"),
    ("display a#b", 'display-message "a#b"'),
    ("display '#S'", 'display-message "#S"'),
    ("display ''", "display-message ''"),
    ("display -- -a", "display-message -a"),
    ("display \\\n  joined", "display-message joined"),
    ("if 1 { lsw ; lsp } { ls }", "if-shell 1 { list-windows ; list-panes } { list-sessions }"),
    ("if 1 {\nif 0 { ls }\n}", "if-shell 1 { if-shell 0 { list-sessions } }"),
    ("%if 1\nls\n%else\nlsw\n%endif", "list-sessions"),
    ("%if 0\nls\n%elif 1\nlsp\n%endif", "list-panes"),
    ("W=set\ndisplay $W", "display-message set"),
    ("splitp -d", "split-window -d"),
]
REFUSED = [
    ("kill-s", "1: ambiguous command: kill-s, could be: kill-server, kill-session"),
    ("nonsense", "1: unknown command: nonsense"),
    ("neww -Q", "1: command new-window: unknown flag -Q"),
    ("neww -n", "1: command new-window: -n expects an argument"),
    ("renamew", "1: command rename-window: too few arguments (need at least 1)"),
    ("renamew a b", "1: command rename-window: too many arguments (need at most 1)"),
    ("if 1 { ls", "2: syntax error"),
    ("ls }", "1: syntax error"),
    ("%if 1\nls", "3: syntax error"),
    ('display "\\400"', "1: invalid octal escape"),
]


def parse(text):
    world = empty_world()
    world.environment.set("V", "value")
    return parse_file(f"{text}\n", "file", ServerParseContext(SIGNATURES, FormatContext(world)))


@pytest.mark.parametrize(("text", "expected"), PARSED)
def test_parses_as_tmux_does(text, expected):
    assert str(parse(text)) == expected


@pytest.mark.parametrize(("text", "expected"), REFUSED)
def test_refuses_as_tmux_does(text, expected):
    with pytest.raises(LineError) as refusal:
        parse(text)
    assert str(refusal.value) == f"file:{expected}"
