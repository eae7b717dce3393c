import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from herdrmux.server.continuity.handoff.screens import receive_screen, send_screen
from herdrmux.system.connections.handoff_link import VERSIONS, HandoffLink
from herdrmux.terminal.emulator import Emulator


@pytest.mark.parametrize("version", VERSIONS)
def test_a_screen_crosses_in_each_version_of_the_handoff(version):
    sent = Emulator(20, 5, 5000)
    sent.feed("".join(f"\x1b[3{n % 8}m{n}\r\n" for n in range(2000)).encode() + b"\x1b]2;half")
    ours, theirs = socket.socketpair()
    with ours, theirs, ThreadPoolExecutor(1) as pool:
        pool.submit(send_screen, HandoffLink(ours), version, 7, sent)
        link = HandoffLink(theirs)
        message = link.receive()
        taken = receive_screen(link, message)
    assert message["screen"]["version"] == version and taken.pending == sent.pending
    rows = [[row.runs(0, 20) for row in each.screen.rows(-1996)] for each in (sent, taken)]
    assert rows[0] == rows[1]
