import json
import os
import socket
import stat

import psutil

from compat.harness import wait_until
from compat.harness.lifecycle import server_pid


def test_bad_requests_get_herdrs_answers_and_cost_nobody_else(herd, line):
    half_sent = line()
    half_sent.socket.sendall(b'{"id": "half", "meth')
    for request, expected in (
        (b"nonsense", ("", "invalid_request")),
        (b"[1]", ("", "invalid_request")),
        (b"[" * 100_000, ("", "invalid_request")),
        (b'{"id": 1, "method": "ping", "params": {}}', ("", "invalid_request")),
        (b'{"id": "x", "method": "ping"}', ("x", "invalid_request")),
        (b'{"id": "x", "method": "nope", "params": {}}', ("x", "unknown_method")),
        (b'{"id": "x", "method": "pane.get", "params": {"pane_id": 1}}', ("x", "invalid_request")),
        (
            b'{"id": "x", "method": "pane.get", "params": {"pane_id": "p1"}}',
            ("x", "pane_not_found"),
        ),
        (b"", None),
        (b'"\xff"', None),
    ):
        caller = line()
        caller.socket.sendall(request + b"\n")
        reply = caller.read()
        assert (reply and (reply["id"], reply["error"]["code"])) == expected, request[:80]
    oversized = line()
    try:
        oversized.socket.sendall(b" " * (2 << 20) + b"{}\n")
        assert oversized.read() is None
    except ConnectionError:
        pass
    assert herd.api("ping")["protocol"] == 22
    assert stat.S_IMODE(os.stat(f"{herd.socket}.api").st_mode) == 0o600


def test_a_plain_request_is_carried_out_for_a_client_that_has_gone(herd, line):
    line("tab.create", label="late").close()
    herd.wait_for_format("#{W:#{window_name} }", "sh late ")


def test_a_burst_of_events_all_arrives_and_a_new_subscriber_gets_no_old_ones(herd, line):
    herd.api("tab.rename", tab_id="w1:t1", label="old")
    events = line("events.subscribe", subscriptions=[{"type": "tab.renamed"}])
    assert events.read()["result"] == {"type": "subscription_started"}
    herd("source", "-", stdin="".join(f"renamew n{n}\n" for n in range(600)))
    assert [events.read()["data"]["label"] for _ in range(600)] == [f"n{n}" for n in range(600)]


def test_a_subscriber_that_stops_reading_is_cut_off(herd, line):
    events = line("events.subscribe", subscriptions=[{"type": "tab.renamed"}])
    events.read()
    herd("source", "-", stdin="".join(f"renamew {n:0200}\n" for n in range(2500)))
    *heard, last = iter(events.read, None)
    assert (last["id"], last["error"]["code"]) == ("r", "events_lost")
    assert [int(each["data"]["label"]) for each in heard] == list(range(len(heard)))


def test_waits_do_not_wake_the_server_and_end_with_their_client(herd, line):
    server = psutil.Process(server_pid(herd))
    match = {"type": "substring", "value": "never"}
    waits = [
        line("pane.wait_for_output", pane_id="w1:p1", source="recent", match=match)
        for _ in range(200)
    ]
    wait_until(lambda: server.num_fds() > 200)
    before = server.num_ctx_switches().voluntary
    herd("run-shell", "-d1")
    assert server.num_ctx_switches().voluntary - before < 100
    for wait in waits:
        wait.socket.shutdown(socket.SHUT_WR)
        assert wait.read() is None
    wait_until(lambda: server.num_fds() < 50)


def api_connections(pid):
    return sum(each.laddr.endswith(".api") for each in psutil.Process(pid).net_connections("unix"))


def test_a_handoff_tells_subscribers_to_retry_and_our_own_wait_carries_on(herd, line):
    before = server_pid(herd)
    events = line("events.subscribe", subscriptions=[{"type": "tab.renamed"}])
    events.read()
    sockets = api_connections(before)
    waiting = herd.terminal("pane", "wait-output", "w1:p1", "--match", "42")
    wait_until(lambda: api_connections(before) > sockets)
    assert herd.json("server", "live-handoff") == {"type": "ok"}
    assert server_pid(herd) != before
    assert events.read()["error"]["code"] == "server_unavailable"
    herd("pane", "run", "w1:p1", "echo $((6 * 7))")
    assert waiting.wait_for_exit() == 0


def test_a_stopped_server_comes_back_with_its_ids(herd):
    herd.api("tab.create", label="two")
    herd.api("tab.close", tab_id="w1:t1")
    herd("server", "stop")
    assert json.loads(herd.run("tab", "list").stderr)["error"]["code"] == "server_not_running"
    herd.terminal("server")
    wait_until(lambda: json.loads(herd("status", "--json"))["server"]["running"])
    assert [(t["tab_id"], t["label"]) for t in herd.api("tab.list")["tabs"]] == [("w1:t2", "two")]
    assert herd.api("tab.create")["tab"]["tab_id"] == "w1:t3"
