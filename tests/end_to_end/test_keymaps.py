"""`@keymap` on a running server."""


def bound(mux, key):
    return mux.run("list-keys", "-T", "prefix", key).stdout.partition(f" {key} ")[2].strip()


def test_a_keymap_changes_the_keys_but_not_the_user_s_own(mux):
    (mux.home / ".tmux.conf").write_text("bind S clock-mode\nunbind k\nset -g @keymap screen\n")
    terminal = mux.terminal("new", "cat")
    terminal.wait_for("[0]")
    terminal.type("\x01|")
    mux.wait_for_format("#{window_panes}", "2")
    assert (bound(mux, "S"), bound(mux, "k")) == ("clock-mode", "")

    mux("set", "-g", "@keymap", "herdr")
    terminal.type("\x02v")
    mux.wait_for_format("#{window_panes}", "3")
    terminal.type("\x02h")
    mux.wait_for_format("#{pane_index}", "1")

    mux("set", "-g", "prefix", "C-q", ";", "set", "-g", "@keymap", "screen")
    assert mux("show", "-gv", "prefix") == "C-q"
    mux("set", "-gu", "@keymap")
    assert (bound(mux, "S"), bound(mux, "v"), bound(mux, "l")) == ("clock-mode", "", "last-window")


def test_a_bad_keymap_leaves_the_keys_in_force(mux):
    mux("new", "-d", "cat", ";", "set", "-g", "@keymap", "screen")
    before = mux("list-keys")
    (mux.home / "mine.yaml").write_text("tables:\n  prefix:\n    a: kill-pane\n    b: splat\n")
    done = mux.run("set", "-g", "@keymap", "~/mine.yaml")
    assert (done.returncode, done.stderr) == (
        1,
        f"{mux.home}/mine.yaml:4: unknown command: splat\n",
    )
    assert (mux("list-keys"), mux("show", "-gv", "@keymap")) == (before, "screen")
