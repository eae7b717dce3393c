from importlib import import_module

import pytest

from herdrmux.cli.herdr.declarations import Misuse
from herdrmux.cli.herdr.parsing import parse
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.cli.verbs import VERBS, importing

IMPORT = importing.main.group.find([])


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("--dry --only a --only=b", {"dry_run": True, "only": ["a", "b"]}),
        ("--resurrect", {"resurrect": ""}),
        ("--resurrect --yes", {"resurrect": "", "yes": True}),
        ("--resurrect last --yes", {"resurrect": "last", "yes": True}),
        ("--resur=--odd", {"resurrect": "--odd"}),
    ],
)
def test_a_flag_may_be_cut_short_repeated_or_left_bare(line, values):
    assert parse(IMPORT, line.split()) == values


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--socket x", "--socket could be --socket-name or --socket-path"),
        ("--undo --live", "--live does not go with --undo"),
        ("--session work", "unknown option '--session'"),
        ("--tmux", "--tmux needs a value"),
    ],
)
def test_misuse_is_named(line, message):
    with pytest.raises(Misuse, match=message):
        parse(IMPORT, line.split())


@pytest.mark.parametrize(
    ("verb", "status"), {"shim": 1, "doctor": 1, "help": 1, "import": 2}.items()
)
def test_misuse_has_the_status_that_it_was_released_with(verb, status):
    main = import_module(VERBS[verb]).main
    assert main(Invocation(["herdrmux", verb, "--wrong"]), "") == status
