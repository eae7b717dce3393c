"""Calls every method through herdr-python-sdk, which validates each reply and event.

herdr_clients.py runs it with the clients' own Python. It prints the methods that it called.
"""

import json
import os
import subprocess
import time
from pathlib import Path

import herdr_client
from herdr_sdk import HerdrClient, models

SOCKET, HOME = os.environ["HERDR_SOCKET_PATH"], Path.home()
sdk, called = HerdrClient(SOCKET), set()
GENERAL = """workspace.created workspace.updated workspace.metadata_updated workspace.renamed
workspace.moved workspace.reordered workspace.closed workspace.focused worktree.created
worktree.opened worktree.removed tab.created tab.closed tab.focused tab.renamed tab.moved
pane.created pane.closed pane.updated pane.focused pane.moved pane.exited pane.agent_detected
layout.updated"""
ECHOED = {"type": "substring", "value": "n42"}


def call(method, /, **params):
    called.add(method)
    return sdk.request(method, params).model_dump(mode="json")


def topology():
    call("workspace.create", label="two", cwd="/tmp", env={"A": "b"})
    call("workspace.rename", workspace_id="w2", label="2")
    call("workspace.move", workspace_id="w2", insert_index=0)
    call("workspace.move_block", workspace_ids=["w2"])
    call("workspace.report_metadata", workspace_id="w2", source="t", tokens={"a": "b"})
    call("tab.create", workspace_id="w2")
    call("tab.rename", tab_id="w2:t2", label="t")
    call("tab.move", tab_id="w2:t2", insert_index=0)
    call("pane.split", target_pane_id="w2:p1", direction="right")
    for kind, name in (("workspace", "w2"), ("tab", "w2:t1"), ("pane", "w2:p1")):
        call(f"{kind}.list")
        for verb in ("get", "focus"):
            call(f"{kind}.{verb}", **{f"{kind}_id": name})
    for verb in ("neighbor", "resize", "swap", "focus_direction"):
        call(f"pane.{verb}", direction="right")
    for verb in ("current", "layout", "process_info", "edges", "zoom", "zoom"):
        call(f"pane.{verb}")
    call("pane.rename", pane_id="w2:p1", label="p")
    call("pane.input.set", pane_id="w2:p1", right_click="pane")
    call("layout.set_split_ratio", path=[], ratio=0.3)
    call("layout.apply", root=call("layout.export")["layout"]["root"])
    call("pane.move", pane_id="w2:p3", destination={"type": "new_tab"})
    call("pane.close", pane_id="w2:p3")
    call("pane.send_input", pane_id="w2:p2", text="exit", keys=["enter"])
    while "w2:p2" in (each["pane_id"] for each in call("pane.list")["panes"]):
        time.sleep(0.1)
    call("tab.close", tab_id="w2:t1")
    call("workspace.focus", workspace_id="w1")  # or the client would go with w2
    call("workspace.close", workspace_id="w2")


def text():
    pane = {"pane_id": call("workspace.create", focus=True)["root_pane"]["pane_id"]}
    call("pane.send_text", text="seq 99; echo n$((6 * 7))", **pane)
    call("pane.send_keys", keys=["Enter"], **pane)
    call("pane.wait_for_output", source="recent", match=ECHOED, timeout_ms=9000, **pane)
    for source in ("visible", "recent", "recent_unwrapped", "detection"):
        for spelling in ("text", "ansi"):
            assert (
                "n42" in call("pane.read", source=source, format=spelling, **pane)["read"]["text"]
            )
    call("pane.selection.read", anchor={"row": 0, "col": 0}, cursor={"row": 1, "col": 1}, **pane)
    for offset in (5, 0):
        call("pane.scroll", offset_from_bottom=offset, **pane)
    reporter = {"source": "t", "agent": "own", **pane}
    call("pane.report_agent", state="working", **reporter)
    call("pane.report_agent_session", agent_session_id="s", **reporter)
    call("pane.report_metadata", title="T", tokens={"a": "b"}, **reporter)
    call(
        "events.wait",
        match_event={"event": "pane_agent_status_changed", "agent_status": "working", **pane},
    )
    call("pane.release_agent", **reporter)
    call("pane.clear_agent_authority", **pane)


def agents():
    call("agent.start", name="a", kind="claude", pane_id="w1:p1")
    while not call("agent.get", target="a")["agent"].get("interactive_ready"):
        time.sleep(0.1)
    call("agent.prompt", target="a", text="brief x", wait={"timeout_ms": 9000})
    for verb in ("wait", "focus", "explain"):
        call(f"agent.{verb}", target="a")
    call("agent.read", target="a", source="recent")
    call("agent.send_keys", target="a", keys=["esc"])
    call("agent.rename", target="a", name="b")
    call("agent.view.set", source="t", sort=[{"field": "attention"}])
    for method in ("agent.view.clear", "agent.list", "session.snapshot", "integration.list"):
        call(method)
    (HOME / ".claude").mkdir()
    for verb in ("install", "uninstall"):
        call(f"integration.{verb}", target="claude")


def worktrees():
    git = "git init -q repo; "
    git += "git -C repo -c user.name=t -c user.email=t@t commit -q --allow-empty -m x"
    subprocess.run(git, shell=True, check=True)
    made = call("worktree.create", cwd=f"{HOME}/repo", branch="b")
    call("worktree.list", cwd=f"{HOME}/repo")
    call("workspace.create", cwd=f"{HOME}/repo")
    call("worktree.open", cwd=f"{HOME}/repo", branch="b")
    call("worktree.remove", workspace_id=made["workspace"]["workspace_id"])


def plugins():
    call("plugin.link", path=str(Path(__file__).parents[2] / "examples/plugins/agent-log"))
    plugin = {"plugin_id": "example.agent-log"}
    pane = call("plugin.pane.open", entrypoint="log", placement="split", **plugin)["plugin_pane"]
    for verb in ("focus", "close"):
        call(f"plugin.pane.{verb}", pane_id=pane["pane"]["pane_id"])
    call("plugin.pane.open", entrypoint="log", **plugin)
    call("popup.close")
    call("plugin.action.invoke", action_id="show")
    for verb in ("list", "action.list", "log.list", "disable", "enable", "unlink"):
        call(f"plugin.{verb}", **plugin)


def upkeep():
    call("notification.show", title="hello")
    call("client.window_title.set", title="t")
    call("client.window_title.clear")
    for verb in ("reload_config", "agent_manifests", "reload_agent_manifests", "live_handoff"):
        call(f"server.{verb}")


def other_client():
    client = herdr_client.HerdrClient(socket_path=SOCKET)
    assert client.ping()["protocol"] == 22
    with client.subscribe([{"type": "tab.created"}]) as subscription:
        pane = client.request("tab.create", {})["root_pane"]["pane_id"]
        assert next(subscription.events())["event"] == "tab_created"
    assert client.workspace_list()["workspaces"] and client.tab_list()["tabs"]
    assert client.pane_list()["panes"]
    client.pane_send_text(pane, "echo n$((6")
    client.pane_send_input(pane, " * 7))")
    client.pane_send_keys(pane, ["Enter"])
    client.pane_wait_for_output(pane, ECHOED, timeout_ms=9000)
    assert "n42" in client.pane_read(pane)["read"]["text"]


def main():
    wanted = [{"type": kind} for kind in GENERAL.split()]
    wanted.append({"type": "pane.agent_status_changed", "pane_id": "w1:p1"})
    called.add("events.subscribe")
    with sdk.events_subscribe(models.EventsSubscribeParams(subscriptions=wanted)) as events:
        for part in (topology, text, agents, worktrees):
            part()
        heard = set()
        for event in events:
            heard.add(event.model_dump(mode="json")["event"])
            if "worktree_removed" in heard:
                break
    missing = {kind.replace(".", "_") for kind in GENERAL.split()} - heard
    assert not missing and "pane.agent_status_changed" in heard, missing
    for part in (other_client, plugins, upkeep):
        part()
    call("ping")
    call("server.stop")
    print(json.dumps(sorted(called)))


main()
