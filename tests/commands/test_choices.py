"""A chosen name stays text, however the template uses it."""

import pytest

from compat.harness import Server, wait_until

NAME = 'it\'s "a" ; $HOME `id` \\ #(touch ran) #{pid} %1 } é'


@pytest.mark.parametrize(
    "template",
    [
        "set -g @got %%",
        "set -g @got '%%'",
        'set -g @got "%%%"',
        "set -gF @got '%1'",
        "if -F 1 { set -g @got '%%' }",
        "if -F 1 \"set -g @got '%%'\"",
        "if -F 1 'set -g @got \"%%\"'",
        "run 'tmux set -g @got %%'",
        "run \"tmux set -g @got '%%'\"",
        "run 'tmux set -g @got \"%%\"'",
        "neww -d \"tmux set -g @got '%%'\"",
    ],
)
def test_the_name_arrives_whole(server, template):
    server("set", "-gu", "@got", ";", "choose-buffer", template, ";", "send-keys", "Enter")
    assert wait_until(lambda: server("show", "-gqv", "@got")) == NAME
    assert not (server.home / "ran").exists()


@pytest.fixture(scope="module")
def server():
    with Server() as server:
        server("new", "-d", "cat", ";", "set-buffer", "-b", NAME, "text")
        server.terminal("attach").wait_for("[0]")  # a picker takes no keys without a client
        yield server
