"""A release's keeper, client or server may be at the other end of a connection."""

import json
import os
import socket
import subprocess
import sys

from compat.harness import PATIENCE
from herdrmux.wire import screen_protocol, tmux_protocol
from herdrmux.wire.frames import FrameReader, frame
from herdrmux.wire.relay_protocol import MARK
from herdrmux.wire.roster import unpack_preview, unpack_roster


def by_name(messages):
    return {each["kind"] if isinstance(each, dict) else each[0]: each for each in messages}


def receive_until(connection, wanted, reader):
    found = {}
    connection.settimeout(PATIENCE)
    while not wanted <= found.keys():
        data = connection.recv(1 << 16)
        assert data, f"it ended after {found}"
        found |= by_name(reader.feed(data))
    return found


def test_a_new_keeper_serves_a_released_server(released):
    asked, answered = (by_name(released("keeper")[sender]) for sender in ("server", "keeper"))
    ours, theirs = socket.socketpair()
    with ours, theirs, socket.socket(socket.AF_UNIX) as listener:
        inherited = {"listeners": {"tmux": listener.fileno()}, "children": []}
        spawn = asked["spawn"]["spawn"] | {"argv": ["sh", "-c", "exit 4"]}
        keeper = subprocess.Popen(
            [sys.executable, "-P", "-m", "herdrmux.keeper", "--replace", str(theirs.fileno())],
            pass_fds=[theirs.fileno(), listener.fileno()],
        )
        try:
            ours.sendall(frame(asked["inherit"] | inherited))
            ours.sendall(frame(asked["claim"] | {"pid": 0}))
            ours.sendall(frame(asked["spawn"] | {"spawn": spawn}))
            found = receive_until(ours, {"claimed", "spawned", "exited"}, FrameReader())
        finally:
            keeper.kill()
            keeper.wait()
    assert found["exited"]["code"] == 4
    for kind in ("claimed", "spawned", "exited"):
        assert answered[kind].keys() <= found[kind].keys()


def test_a_new_client_reads_a_released_server(released):
    sent = by_name(released("screen")["server"])
    assert screen_protocol.InputSettings(*sent["settings"][1:]).escape_time == 10
    assert screen_protocol.TerminalState(*sent["frame"][2]).cursor is not None
    assert screen_protocol.Widget(*sent["widgets"][1][0]).width > 0
    assert {each.kind for each in unpack_roster(sent["roster"][2:], 0).agents} == {"claude"}
    assert unpack_preview(sent["preview"][1:]).options[0] == "Yes"


def test_a_released_client_is_sent_no_field_that_it_would_choke_on(released):
    """It unpacks these whole. Something new needs a message of its own."""
    sent = by_name(released("screen")["server"])
    assert len(screen_protocol.InputSettings._fields) == len(sent["settings"][1:])
    assert len(screen_protocol.TerminalState._fields) == len(sent["frame"][2])
    assert len(screen_protocol.Widget._fields) == len(sent["widgets"][1][0])
    assert len(unpack_preview(sent["preview"][1:])) == len(sent["preview"][1:])


def test_a_released_client_is_served_through_the_relay(released, mux):
    exchanges, screen = released("relay"), released("screen")
    mux.argv[1:] = "-L", "far"
    mux("new", "-ds", "twin", "cat")
    relays = []

    def connect(service):
        ours, theirs = socket.socketpair()
        with theirs:
            words = [mux.executable, "relay"]
            relays.append(subprocess.Popen(words, stdin=theirs, stdout=theirs, env=mux.env))
        ours.sendall(exchanges[service]["request"].encode() + b"\n")
        lines = ours.makefile("rb", buffering=0)
        was, now = (
            json.loads(os.fsencode(line).removeprefix(MARK))
            for line in (exchanges[service]["greeting"], lines.readline())
        )
        assert was.keys() <= now.keys() and was["version"] == now["version"]
        return ours, lines

    try:
        assert connect("command")[1].readline() == b"hello\n"
        connection, lines = connect("api")
        connection.sendall(b'{"id": "1", "method": "ping", "params": {}}\n')
        assert "result" in json.loads(lines.readline())
        connection, _ = connect("screen")
        asked = screen["client"]
        first = [by_name(asked)[name] for name in ("attach", "terminfo", "watch")]
        inputs = [each for each in asked if each[0] == "input" and "Paste" in str(each)]
        connection.sendall(tmux_protocol.message(tmux_protocol.SWITCH_TO_SCREEN))
        connection.sendall(b"".join(map(frame, first)))
        found = receive_until(connection, {"settings", "frame", "roster"}, FrameReader())
        connection.sendall(b"".join(map(frame, inputs)))
        mux.wait_for_text("pasted")
    finally:
        for relay in relays:
            relay.kill()
            relay.wait()
    was = by_name(screen["server"])
    assert [len(found[name]) for name in ("settings", "frame")] == [
        len(was[name]) for name in ("settings", "frame")
    ]
