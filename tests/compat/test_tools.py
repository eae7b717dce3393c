"""Tools' call patterns that need a terminal or two servers. The rest are in cases/tools.txt."""

import base64
import re
import shlex

from compat.harness import Server, wait_until

PANES = "#S\t#I\t#{window_active}\t#P\t#T\t#{pane_current_path}\t#{pane_active}\t#{history_size}"
WINDOWS = "#S\t#I\t#W\t#{window_flags}\t#{window_layout}"
PLACES = "#S:#I#F #W #P #T #{pane_active} #{pane_left},#{pane_top} #{pane_width}x#{pane_height}"


def rows(mux, command, template):
    """Of the sessions that own their windows."""
    own = "#{||:#{!:#{session_grouped}},#{==:#{session_group},#S}}"
    return [line.split("\t") for line in mux(command, "-a", "-f", own, "-F", template).split("\n")]


def restore_panes(mux, panes, contents):
    for session, window, _, index, title, path, _, _ in panes:
        place, file = f"{session}:{window}", mux.home / f"{session}-{window}-{index}"
        file.write_text(contents[session, window, index])
        program = ("-c", path, f"cat {shlex.quote(str(file))}; exec cat")
        if mux.run("has-session", "-t", session).returncode:
            mux("new-session", "-d", "-s", session, *program)
            if window != "0":
                mux("move-window", "-s", f"{session}:0", "-t", place)
        elif window not in mux("list-windows", "-t", session, "-F", "#I").split():
            mux("new-window", "-d", "-t", place, *program)
        else:
            mux("split-window", "-t", place, *program)
            mux("resize-pane", "-t", place, "-U", "999")
        mux("select-pane", "-t", f"{place}.{index}", "-T", title)


def restore_windows(mux, panes, windows):
    for session, window, name, _, layout in windows:
        mux("select-layout", "-t", f"{session}:{window}", layout)
        mux("rename-window", "-t", f"{session}:{window}", name)
    for session, window, _, index, _, _, active, _ in panes:
        if active == "1":
            mux("switch-client", "-t", f"{session}:{window}", ";", "select-pane", "-t", index)
    for flag, *words in (("Z", "resize-pane", "-Z"), *((f, "switch-client") for f in "-*")):
        for session, window, _, flags, _ in windows:
            if flag in flags:
                mux(*words, "-t", f"{session}:{window}")


def test_resurrect_restores_what_it_saved(mux):
    program = r"""'seq 30; printf "\033[31mred\033[m\n"; cat'"""
    setup = f"""
        new -d -s one -n edit -y 23 -c /usr {program} ; splitw -h -l 30 -c /usr/lib cat ;
        splitw -d cat ; neww -t one:4 -n logs cat ; splitw -Z cat ; selectp -t one:0.0 -T "a b" ;
        new -d -s two -n solo -y 23 cat ; movew -s two:0 -t two:2 ; new -d -s twin -t one"""
    mux(*shlex.split(setup))
    mux.wait_for_text("red", "one:0.0")
    panes, windows = rows(mux, "list-panes", PANES), rows(mux, "list-windows", WINDOWS)
    contents = {
        (s, w, p): mux("capture-pane", "-epJ", "-S", f"-{history}", "-t", f"{s}:{w}.{p}")
        for s, w, _, p, _, _, _, history in panes
    }
    assert len(panes) == 6

    with Server(mux.executable) as again:
        terminal = again.terminal("new", "-s", "0", "cat")
        terminal.wait_for("[0]")
        restore_panes(again, panes, contents)
        restore_windows(again, panes, windows)
        again("new-session", "-d", "-s", "twin", "-t", "one")
        again("switch-client", "-t", "two", ";", "kill-session", "-t", "0")
        terminal.wait_for("[two] 2:solo*")
        for template in (PLACES, "#{pane_current_path} #{session_group_list}"):
            assert rows(again, "list-panes", template) == rows(mux, "list-panes", template)
        restored = again("capture-pane", "-epJ", "-S", "-", "-t", "one:0.0")
        assert restored.rstrip() == contents["one", "0", "0"].rstrip()


def test_sesh_switches_a_named_client(mux):
    terminal = mux.terminal("new", "-s", "first", "cat")
    terminal.wait_for("[first]")
    mux("new-session", "-d", "-s", "next", "-c", "/usr", "cat")
    mux("switch-client", "-c", mux("list-clients", "-F", "#{client_name}"), "-t", "next")
    terminal.wait_for("[next]")
    listed = mux("ls", "-F", "#S #{session_attached} #{?session_last_attached,used,}")
    assert listed == "first 0 used\nnext 1 used"


def test_claude_squad_types_and_sizes_through_its_own_pty(mux):
    mux("new-session", "-d", "-s", "agent", "cat")
    terminal = mux.terminal("attach-session", "-t", "agent", columns=50, rows=10)
    terminal.wait_for("[agent]")
    terminal.type("a prompt\r")
    mux.wait_for_text("a prompt\na prompt", "agent")
    terminal.resize(70, 15)
    mux.wait_for_format("#{pane_width}x#{pane_height}", "70x14", "agent")
    terminal.close()
    mux.wait_for_format("#{session_attached}", "0", "agent")
    mux("kill-session", "-t", "agent")
    wait_until(lambda: mux.run("ls").returncode == 1)


def test_neovim_copies_and_pastes_through_the_terminal(mux):
    terminal = mux.terminal("-T", "RGB", "new", "-s", "edit", "cat")
    terminal.wait_for("[edit]")
    assert re.search(r"(Tc|RGB): \(flag\) true|setrgbf: \(string\)", mux("show-messages", "-T"))
    mux("load-buffer", "-w", "-", stdin="yanked é")
    copied = b"]52;;" + base64.b64encode("yanked é".encode())
    terminal.wait_until(lambda: terminal.read() or copied in terminal.received)
    mux("refresh-client", "-l")
    terminal.wait_until(lambda: terminal.read() or b"]52;;?" in terminal.received)
    terminal.type(b"\x1b]52;c;" + base64.b64encode(b"from outside") + b"\a")
    wait_until(lambda: mux("save-buffer", "-") == "from outside")


def test_a_background_pane_finds_itself_and_its_own_session(mux):
    mux(*shlex.split("new -d -s own cat ; splitw -d sh ; neww cat ; new -d -s newer cat"))
    asking = """tmux display -pt "$TMUX_PANE" 'pane=#S:#I.#P'; tmux display -p 'session=#S'"""
    mux("send-keys", "-t", "%1", asking, "Enter")
    mux.wait_for_text("pane=own:0.1\nsession=own", "%1")
