"""Runs `herdrmux` in forks of a process that has already imported it.

Most of what a server, a client or a command costs at its start is Python's imports. A fork runs
the real launcher, and where that would start `python -m herdrmux.NAME`, it runs the module in
place. Only the first keeper, server and client are made so: whatever they start is started in full.
"""

import gc
import importlib
import os
import pickle
import pkgutil
import runpy
import select
import shlex
import signal
import socket
import sys
import time
import traceback
from contextlib import suppress

_MODULES = ("cli.launcher", "cli.tmux", "cli.herdr", "keeper", "server", "commands", "client")
_execve, _posix_spawn = os.execve, os.posix_spawn


def serve(requests):
    """Each request is a connection and three streams. It gets a process id, and later a status."""
    _import_product()
    woken, waker = socket.socketpair()
    waker.setblocking(False)
    signal.set_wakeup_fd(waker.fileno())
    for number in (signal.SIGCHLD, signal.SIGHUP):  # `detach-client -P` hangs up a client's parent
        signal.signal(number, lambda *_: None)
    running = {}
    while True:
        if woken in select.select([requests, woken], [], [])[0]:
            woken.recv(4096)
            _report_exits(running)
            continue
        asked, descriptors, _, _ = socket.recv_fds(requests, 1, 4)
        if not asked:
            return
        connection, *streams = descriptors
        if not (pid := os.fork()):
            _exit_after(_launch, connection, streams)
        running[pid] = connection
        for descriptor in streams:
            os.close(descriptor)


def _import_product():
    gc.disable()
    for name in _MODULES:
        module = importlib.import_module(f"herdrmux.{name}")
        for each in pkgutil.walk_packages(getattr(module, "__path__", []), f"{module.__name__}."):
            if not each.name.endswith("__main__"):
                importlib.import_module(each.name)
    importlib.import_module("setproctitle")
    sys.modules["herdrmux.late"].load_all()
    _fill_caches()
    gc.freeze()
    gc.enable()


def _fill_caches():
    """With what every server works out from the package's own files."""
    from herdrmux.agents.manifests.library import ManifestSelection
    from herdrmux.server.continuity.state import details_of, state_of
    from herdrmux.server.lifecycle.setup import new_world
    from herdrmux.system.files.manifest_files import _bundled

    details = details_of(world := new_world("", {}))
    details.codec.save(state_of(world, details, {}))
    ManifestSelection.of(_bundled())


def _report_exits(running):
    while running and (ended := os.waitpid(-1, os.WNOHANG))[0]:
        with suppress(OSError), open(running.pop(ended[0]), "wb") as connection:
            pickle.dump(os.waitstatus_to_exitcode(ended[1]), connection)


def _exit_after(function, *arguments):
    status = 1
    try:
        function(*arguments)
        status = 0
    except SystemExit as request:
        status = request.code or 0
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)


def _launch(connection, streams):
    with open(connection, "rb", closefd=False) as request:
        argv, environment, directory, logs_in = pickle.load(request)
    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
    if logs_in:
        os.login_tty(0)
    os.chdir(directory)
    os.write(connection, pickle.dumps(os.getpid()))
    _start_afresh(argv, environment, keeps=lambda _: False)
    os.execve, os.posix_spawn = _execve_in_place, _spawn_by_fork
    sys.modules["herdrmux.cli.launcher"].main()


def _start_afresh(argv, environment, keeps=os.get_inheritable):
    """What an exec and the start of Python would do to this process."""
    signal.set_wakeup_fd(-1)
    for number in (signal.SIGCHLD, signal.SIGHUP, signal.SIGQUIT):
        signal.signal(number, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for descriptor in map(int, os.listdir("/dev/fd")):
        with suppress(OSError):
            if descriptor > 2 and not keeps(descriptor):
                os.close(descriptor)
    os.environ.clear()
    os.environb.update({os.fsencode(k): os.fsencode(v) for k, v in environment.items()})
    time.tzset()
    sys.argv = argv
    sys.stdin, sys.stdout, sys.stderr = (_standard_stream(number) for number in range(3))
    os.execve, os.posix_spawn = _execve, _posix_spawn


def _standard_stream(number):
    errors, buffering = ("backslashreplace", 1) if number == 2 else ("surrogateescape", -1)
    return open(number, "w" if number else "r", buffering, errors=errors, closefd=False)


def _our_module(program, argv):
    """The module and its arguments, if this would be `python FLAG -m herdrmux.NAME`."""
    words = [os.fsdecode(word) for word in (program, *argv[1:])]
    if words[:2] == ["/bin/sh", "-c"] and words[2].startswith(f"exec {sys.executable} "):
        words = shlex.split(words[2])[1:]
    if words[0] != sys.executable or "-m" not in words:
        return None
    words = words[words.index("-m") + 1 :]
    return words if words[0].startswith("herdrmux.") else None


def _run_module(words, environment):
    _start_afresh(words, environment)
    runpy.run_module(words[0], run_name="__main__")


def _execve_in_place(program, argv, environment):
    if words := _our_module(program, argv):
        _exit_after(_run_module, words, environment)
    _execve(program, argv, environment)


def _spawn_by_fork(program, argv, environment, *, file_actions=(), **options):
    os.posix_spawn = _posix_spawn
    if options or not (words := _our_module(program, argv)):
        return _posix_spawn(program, argv, environment, file_actions=file_actions, **options)
    if not (pid := os.fork()):
        for _, source, target in file_actions:
            os.dup2(source, target)
            os.set_inheritable(target, True)
        _exit_after(_run_module, words, environment)
    return pid


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])))
