import asyncio
import json
from functools import partial

from mcp import Client, StdioServerParameters

from compat.harness import HERDRMUX, wait_until
from compat.harness.repository import Checkout


def drive(herd, scenario, *flags, pane="w1:p1"):
    place = {"HERDR_SOCKET_PATH": f"{herd.socket}.api", "HERDR_PANE_ID": pane}
    server = StdioServerParameters(command=HERDRMUX, args=["mcp", *flags], env=herd.env | place)

    async def main():
        async with Client(server) as client:

            async def call(tool, meta=None, **arguments):
                result = await client.call_tool(f"herdr_{tool}", arguments, meta=meta)
                return json.loads(result.content[0].text)

            await scenario(call)
            tools = (await client.list_tools()).tools
            assert all(tool.input_schema["additionalProperties"] is False for tool in tools)
            hints = {tool.name: tool.annotations.read_only_hint for tool in tools}
            assert not hints or (hints["herdr_overview"] and not all(hints.values()))
            return [name.removeprefix("herdr_") for name in hints]

    return asyncio.run(main())


def test_there_are_no_tools_outside_a_pane(herd):
    assert drive(herd, lambda call: asyncio.sleep(0), pane="") == []


def test_the_default_tools(herd):
    async def scenario(call):
        pane = (await call("layout", action="split"))["pane"]["pane_id"]
        assert herd.format("#{pane_top}", pane) == "0"
        herd.wait_for_format("#{cursor_x}", "2", pane)
        await call("pane", action="run", pane=pane, command="echo n$((6 * 7)) end")
        assert (await call("pane", action="wait_output", pane=pane, match="end"))["matched_echo"]
        found = await call("pane", action="wait_output", pane=pane, match="^n[0-9]+")
        assert found == {"pane_id": pane, "matched_line": "n42 end"}
        late = await call(
            "pane", action="wait_output", pane=pane, match="n.2", regex=False, timeoutMs=50
        )
        assert late["timed_out"] and "n42" in late["tail"]
        assert (await call("pane", action="close", pane="%0"))["error"]["code"] == "own_pane"
        mistyped = await call("pane", action="read", pane=pane, line=3)
        assert "takes no line;" in mistyped["error"]["message"]

        await call(
            "agent", action="start", name="a", kind="claude", pane=pane, prompt="brief first"
        )
        assert "nothing tells" in (await call("agent", action="wait", target="a"))["note"]
        assert "● first" in (await call("agent", action="read", target="a"))["text"]
        unused = await call("agent", action="fork", target="a", prompt="brief lost")
        assert "fork takes no prompt" in unused["error"]["message"]
        turn = await call("agent", action="prompt", target="a", prompt="brief hello")
        assert turn["agent_status"] == "idle"
        assert "● hello" in (await call("agent", action="read", target="claude"))["text"]
        mute = await call("agent", action="prompt", target="a", prompt="mute", timeoutMs=5100)
        assert "not resend" in mute["note"]
        view = await call("overview", limit=1)
        assert (view["self"]["pane_id"], view["omitted"]) == ("w1:p1", {"panes": 1})

    assert drive(herd, scenario) == ["overview", "layout", "pane", "agent", "task"]


def test_a_task_goes_from_new_to_merged(herd):
    main = Checkout.make(herd, "shop")

    async def scenario(call):
        task = partial(call, "task", name="a", cwd=str(main.path))
        made = await task(action="new", agents=["claude"], prompt="brief hello")
        Checkout(herd, made["tasks"][0]["path"]).write({"new": "work\n"})
        assert "+work" in (await task(action="diff"))["patch"]
        await call("agent", action="wait", target="a")
        sent = await task(action="review", comments=[{"path": "new", "line": 1, "text": "Why?"}])
        assert sent["count"] == 1
        wait_until(lambda: "new:1\nWhy?" in (herd.home / "typed").read_text())
        assert (await task(action="merge"))["error"]["code"] == "task_uncommitted"
        assert (await task(action="merge", commit=True))["into"] == "main"

    drive(herd, scenario)
    assert main.read("new") == "work\n"


def test_the_manager_tools(herd, agent):
    async def scenario(call):
        assert (await call("prompt", target="a", prompt="work on it"))["ok"]
        assert (await call("wait", target="a", until="working"))["output"][
            "agent_status"
        ] == "working"
        late = await call("wait", target="a", timeoutMs=50)
        assert late["ok"] and late["timedOut"] and "on it" in late["output"]["tail"]
        assert (await call("prompt", target="a", prompt="more"))["exitCode"] == 1

        pane = (await call("create", kind="tab", label="t"))["output"]["root_pane"]["pane_id"]
        report = ("pane", "report-agent", pane, "--source=t", "--agent=own", "--state=idle")
        herd(*report)
        assert not (await call("prompt", target=pane, prompt="for no shell"))["ok"]
        await call("run", pane=pane, command="sed s/^/got-/")
        herd.wait_for_format("#{pane_current_command}", "sed", pane)
        herd(*report)
        assert (await call("prompt", target=pane, prompt="this"))["via"] == "typing"
        herd.wait_for_text("got-this", pane)
        assert (await call("read", target=pane, tail=1))["output"] == "got-this\n"
        assert (await call("read", target="w1:p1"))["via"] == "pane"

        assert "dry run" in (await call("close", pane=pane))["note"]
        assert (await call("close", pane=pane, dryRun=False))["ok"]
        assert herd.format("#{session_windows}") == "2"

    assert len(drive(herd, scenario, "--manager")) == 8


def test_under_a_shared_daemon_a_caller_is_known_by_its_conversation(herd, agent):
    session = {"source": "herdr:claude", "agent": "claude", "agent_session_id": "known"}
    herd.api("pane.report_agent_session", pane_id="w1:p2", **session)

    async def scenario(call):
        known, unknown = {"threadId": "known"}, {"threadId": "unknown"}
        view, *refused = await asyncio.gather(
            call("overview", known),
            call("pane", known, action="close", pane="w1:p2"),
            call("pane", unknown, action="close", pane="w1:p2"),
            call("layout", unknown, action="split"),
        )
        assert view["self"]["pane_id"] == "w1:p2"
        codes = [each["error"]["code"] for each in refused]
        assert codes == ["own_pane", "own_pane", "caller_unknown"]

    drive(herd, scenario)
    herd.env |= {"HERDR_PANE_ID": "w1:p1", "CODEX_THREAD_ID": "known"}
    assert herd.json("pane", "current")["pane"]["pane_id"] == "w1:p2"
