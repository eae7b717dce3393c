import os
import subprocess
from contextlib import suppress

import psutil
import pytest

from compat.harness import wait_until
from compat.harness.injection import inject
from compat.harness.lifecycle import COUNTER, counted, is_alive, keeper_pid, pane_pids, server_pid
from herdrmux.system.processes import environment_value

LISTINGS = (
    "lsp -aF '#S #{session_id} #{session_group} #{window_id} #I #W #F #{window_layout} #D "
    "#{pane_pid} #T #{pane_active} #{pane_last} #{pane_dead_status} #{history_size} "
    "#{mouse_all_flag} #{alternate_on} #{cursor_x},#{cursor_y} #{start_time}'\n"
    "show -s\nshow -g\nshow -gw\nshow -t a\nshow -w -t a:0\nshow -p -t %0\nshow-hooks -g\n"
    "list-keys\nlist-keys -N\nlist-buffers\nshowenv -g\nshowenv -h -g\nshowenv -t a\n"
    "capture-pane -peJ -S - -t %0\ncapture-pane -pe -t %1\n"
)


def upgrade(mux):
    old = server_pid(mux)
    assert "now runs herdrmux" in mux("upgrade")
    assert server_pid(mux) != old
    wait_until(lambda: not is_alive(old))


def background(mux, *words):
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*mux.argv, *words], env=mux.env, text=True, **streams)


def open_paths(pid):
    for descriptor in os.scandir(f"/proc/{pid}/fd"):
        with suppress(FileNotFoundError):  # a connection that has just closed
            yield os.readlink(descriptor)


def test_everything_that_can_be_listed_is_the_same_afterwards(mux):
    mux("start", ";", "set", "-g", "history-limit", "9000", ";", "new", "-ds", "a", "seq 5000; cat")
    script = r"""
        splitw -t a "printf '\\033]2;a title\\007\\033[?1049h\\033[?1003h\\033[31mé漢'; cat"
        set -gw remain-on-exit on
        neww -d -t a: -n dead 'exit 3'
        new -d -t a -s twin
        new -d -s b -n 'x y' cat
        linkw -s b:0 -t a:7
        resizep -Z -t %1
        selectp -m -t %1
        set -t a status-left '#[fg=red]x'
        set -w -t a:0 @mine 'a "b" $c'
        set -p -t %0 window-style bg=blue
        set -sa terminal-features 'foo*:RGB'
        set -g prefix C-a
        set-hook -g pane-died[4] { set -g @died yes ; display x }
        bind -r -N 'a note' x { display a ; display b }
        unbind c
        setb -b named 'one'
        setb 'two'
        setenv -gh SECRET 1
        setenv -t a -r GONE
    """
    mux("source", "-", stdin=script)
    mux.wait_for_text("5000", "%0")
    mux.wait_for_format("#T", "a title", "%1")
    mux.wait_for_format("#{pane_dead_status}", "3", "%2")
    mux("source", "-", stdin="renamew -t a:0 zero")
    before = mux("source", "-", stdin=LISTINGS)
    upgrade(mux)
    assert mux("source", "-", stdin=LISTINGS) == before
    assert mux("splitw", "-t", "b", "-PF", "#D") == "%5"


def test_counters_lose_and_repeat_nothing_and_no_descriptor_leaks(mux):
    mux("new", "-d", COUNTER.format(pause=0.01))
    mux("source", "-", stdin="neww -d cat\n" * 70)  # more than one message's descriptors
    pids, descriptors = pane_pids(mux), []
    for _ in range(3):
        upgrade(mux)
        server = psutil.Process(server_pid(mux))
        descriptors.append(min(server.num_fds() for _ in range(20)))
    masters = [path for path in open_paths(server.pid) if "ptmx" in path]
    assert (pane_pids(mux), len(masters)) == (pids, len(pids))
    assert descriptors[-1] <= descriptors[0] + 2
    numbers = counted(mux, "%0")
    assert numbers == [str(number + 1) for number in range(len(numbers))]
    wait_until(lambda: len(counted(mux, "%0")) > len(numbers))


def test_an_inherited_pane_still_gives_its_status_and_reaches_the_server(mux):
    mux("new", "-d", "read x; tmux set -g @called yes; exit 7", ";", "set", "remain-on-exit", "on")
    upgrade(mux)
    mux("send", "Enter")
    mux.wait_for_format("#{pane_dead_status} #{@called}", "7 yes")


def test_an_attached_client_stays_and_what_it_types_meanwhile_arrives(mux):
    terminal = mux.terminal("new", "cat")
    terminal.wait_for("[0]")
    upgrading, typed = background(mux, "upgrade"), []
    while upgrading.poll() is None:
        typed.append(str(len(typed) % 10))
        terminal.type(typed[-1])
        mux.wait_for_text("".join(typed))
    assert upgrading.communicate()[1] == ""
    terminal.type("\x02c")
    terminal.wait_for("1:sh*")
    assert mux("lsc", "-F", "#{client_pid}") == str(terminal.process.pid)
    terminal.type("\x02:upgrade-server\r")
    wait_until(lambda: mux.log.count("handed off") == 2)
    terminal.type("\x02d")
    assert terminal.wait_for_exit() == 0


def test_waits_pipes_and_control_clients_carry_on(mux):
    mux("new", "-d", "cat", ";", "pipe-pane", "cat > piped", ";", "wait-for", "-L", "held")
    waiter = background(
        mux, "set", "-g", "@in", "1", ";", "wait", "go", ";", "display", "-p", "woke"
    )
    control = background(mux, "-C", "attach")
    mux.wait_for_format("#{@in} #{session_attached}", "1 1")
    mux("send", "before", "Enter")
    upgrade(mux)
    assert waiter.poll() is None
    mux("send", "after", "Enter", ";", "wait", "-S", "go", ";", "wait", "-U", "held")
    assert waiter.communicate() == ("woke\n", "")
    wait_until(lambda: (mux.home / "piped").read_text().split() == ["before"] * 2 + ["after"] * 2)
    heard = control.communicate("display -p 'still #{pane_pipe}'\n\n")[0]
    assert "before" in heard and "after" in heard and "still 1\n%end" in heard


def test_a_command_that_cannot_move_is_told_to_retry_and_a_popup_becomes_a_window(mux):
    terminal = mux.terminal("new", "cat")
    terminal.wait_for("[0]")
    popup = background(mux, "popup", "-E", "echo inside; cat")
    terminal.wait_for("inside")
    upgrade(mux)
    assert "run the command again" in popup.communicate()[1]
    mux("send", "-t", ":1", "alive", "Enter")
    mux.wait_for_text("alive\nalive", ":1")


FAULTS = """
import os, signal, sys
if "herdrmux.server" in sys.orig_argv:
    from herdrmux import late
    from herdrmux.system.connections.handoff_link import HandoffLink
    late.load_next = lambda: False  # dozens of servers need not each load what none will use
    send = HandoffLink.send

    def strike(step):
        path = os.path.expanduser("~/fault")
        wanted = open(path).read().split() if os.path.exists(path) else []
        if wanted[:1] == [step]:
            os.unlink(path)
            if wanted[1] == "dies":
                os.kill(os.getpid(), signal.SIGKILL)
            raise RuntimeError("injected")

    def faulty_send(link, kind, **fields):
        strike(f"before-{kind}")
        send(link, kind, **fields)
        strike(f"after-{kind}")

    def faulty_receive(link, receive=HandoffLink.receive):
        message = receive(link)
        strike(f"heard-{message['kind']}")
        return message

    HandoffLink.send, HandoffLink.receive = faulty_send, faulty_receive
"""
NEW_STEPS = (
    "before-hello after-hello heard-state heard-descriptors heard-screen before-owned after-owned"
)
OLD_STEPS = "heard-hello after-state before-screen before-connections after-connections heard-owned"


def servers_of(mux):
    def is_ours(process):
        is_server = "herdrmux.server" in (process.info["cmdline"] or ())
        return is_server and environment_value(process.pid, "HOME") == str(mux.home)

    return [each.pid for each in psutil.process_iter(["cmdline"]) if is_ours(each)]


@pytest.mark.parametrize("how", ["dies", "raises"])
@pytest.mark.parametrize(
    ("side", "steps"), [("new", NEW_STEPS), ("old", OLD_STEPS)], ids=["new", "old"]
)
def test_a_fault_at_any_step_leaves_one_server_with_every_pane(bare_mux, side, steps, how):
    mux = bare_mux
    inject(mux, FAULTS)
    mux("new", "-d", "cat", ";", "splitw", "cat", ";", "set", "-g", "@kept", "yes")
    pids, keeper = pane_pids(mux), keeper_pid(mux)
    for step in steps.split():
        (mux.home / "fault").write_text(f"{step} {how}")
        old, outcome = server_pid(mux), mux.run("upgrade")
        wait_until(lambda: not (mux.home / "fault").exists(), lambda step=step: step)
        wait_until(lambda: mux.run("ls").returncode == 0 and servers_of(mux) == [server_pid(mux)])
        if side == "new" and step != "after-owned":
            assert "goes on as before" in outcome.stderr
            assert server_pid(mux) == old
        assert (pane_pids(mux), keeper_pid(mux), mux.format("#{@kept}")) == (pids, keeper, "yes")
        mux("send", step, "Enter")
        mux.wait_for_text(f"{step}\n{step}")


def test_a_new_server_that_cannot_start_or_agree_changes_nothing(mux):
    mux("new", "-d", "cat")
    old, stranger = server_pid(mux), mux.home / "stranger"
    stranger.write_text(r"""#!/bin/sh
printf '\0\0\0\040{"kind":"hello","versions":[99]}' >&3; exec sleep 20""")
    stranger.chmod(0o755)
    for python, cause in (("/missing", "No such file"), ("/bin/false", "gone"), (stranger, "[99]")):
        outcome = mux.run("upgrade-server", str(python), mux.executable)
        assert outcome.returncode == 1 and cause in outcome.stderr
    assert server_pid(mux) == old
