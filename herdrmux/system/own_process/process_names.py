"""What `ps`, `top` and `killall` call our processes.

tmux-continuum counts the command lines that start with `tmux` to tell whether its server is the
only one. So, as in tmux, a server's and its clients' start so, and no other's does. The short
names say `herdrmux`, so that neither `killall python3` nor `pkill tmux` ends a pane.
"""

import os


def name_process(role: str, command_line: str = "") -> None:
    # A long title would otherwise be written over what /proc shows as our environment.
    os.environ["SPT_NOENV"] = "1"
    try:
        import setproctitle

        if command_line:
            setproctitle.setproctitle(ascii(command_line)[1:-1])
        setproctitle.setthreadtitle(f"herdrmux-{role}")
    except ImportError:
        pass  # a name is not worth a failed start
    finally:
        del os.environ["SPT_NOENV"]


def name_client() -> None:
    name_process("client", "tmux (herdrmux.client)")
