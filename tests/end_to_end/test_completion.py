"""Tab at the prompt."""

import pytest


@pytest.fixture
def terminal(mux):
    (mux.home / ".tmux.conf").write_text("set -g assume-paste-time 0\n")
    terminal = mux.terminal("new", "-s", "work", "-n", "editor", "cat", columns=120)
    terminal.wait_for("[work]")
    return terminal


def test_the_menu_offers_each_kind_of_word_with_help(mux, terminal):
    mux("new", "-d", "-s", "two words", "cat")
    for typed, offer, help_word in (
        ("kill-", "kill-pane", "pane"),
        ("splitw -", "-h", "side"),
        ("switch-client -t ", "two words", "window"),
        ("set -g status-", "status-interval", "econds"),
        ("set -g status-position ", "top", ""),
        ("bind x select-", "select-pane", "pane"),
    ):
        terminal.type(f"\x02:{typed}\t")
        terminal.wait_until(
            lambda offer=offer, word=help_word: any(
                offer in line and word in line.partition(offer)[2] for line in terminal.lines[:-1]
            )
        )
        terminal.type("\x03")
        terminal.wait_until(lambda: terminal.text.strip().startswith("[work]"))


def test_enter_takes_the_choice_and_then_runs_the_line(mux, terminal):
    terminal.type("\x02:set -g status-position \t\t\r")
    terminal.wait_until(lambda: terminal.text.strip() == ":set -g status-position top")
    terminal.type("\r")
    mux.wait_for_format("#{status-position}", "top")
