import errno
import os
import resource

import ptyprocess.ptyprocess

from herdrmux.system.pty_child import start_on_pty

REQUEST = {"program": "true", "argv": ["true"], "environment": {}, "directories": ["/"]}


def test_a_child_whose_pty_is_hung_up_ends_and_does_not_run_on_as_its_parent(monkeypatch):
    """That is how a child finds its pty when the keeper has been killed just after the fork."""

    def hung_up(*_):
        if os.getpid() != parent:
            raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(ptyprocess.ptyprocess, "_setwinsize", hung_up)
    parent, limit = os.getpid(), resource.getrlimit(resource.RLIMIT_NOFILE)
    try:
        child = start_on_pty(REQUEST | {"size": (80, 24), "erase": 127}, limit)
    finally:
        if os.getpid() != parent:
            os._exit(77)
    _, status = os.waitpid(child.pid, 0)
    child.release()
    assert os.waitstatus_to_exitcode(status) == 1
