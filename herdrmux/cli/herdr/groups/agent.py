"""`agent`: prompting agents, waiting for them, and reading them."""

from collections.abc import Callable

from herdrmux.cli.herdr.call import VerbCall, print_json
from herdrmux.cli.herdr.declarations import Argument, Count, Flag, Group, Misuse, Subcommand, Value
from herdrmux.cli.herdr.driving import prompt, resolve_agent, wait_for_agent
from herdrmux.cli.herdr.groups import agent_start
from herdrmux.cli.herdr.groups.pane_text import KEYS, reading
from herdrmux.cli.herdr.groups.terminal import LEAVING, TAKEOVER, attach_to
from herdrmux.cli.herdr.servers import own_pane
from herdrmux.cli.herdr.values import (
    AGENT,
    NUMBER,
    PATH,
    READING,
    STATUSES,
    STYLING,
    TEXT,
    TIMEOUT,
    choice,
)
from herdrmux.errors import CodedError


def _target(call: VerbCall) -> str:
    return resolve_agent(call.api, call.values["target"])


def _on_target(method: str) -> Callable[[VerbCall], None]:
    return lambda call: call.show(call.send(method, target=_target(call)))


def _list(call: VerbCall) -> None:
    fields: tuple[str, ...] = ("name", "agent", "agent_status", "cwd")
    headings: tuple[str, ...] = ("PANE", "NAME", "AGENT", "STATUS", "DIRECTORY")
    if "all_machines" in call.values:
        from herdrmux.cli.herdr.groups.machine import agents_everywhere

        result, fields, headings = (
            agents_everywhere(call),
            (*fields, "machine"),
            (*headings, "MACHINE"),
        )
    else:
        result = call.send("agent.list")
    rows = (
        [each["pane_id"] + "*" * each["focused"], *map(each.get, fields)]
        for each in result["agents"]
    )
    call.show_list(result, headings, rows)
    for each in result.get("stale", ()) if call.is_for_a_person else ():
        print(f"stale: {each['reason']}")


def _status(call: VerbCall) -> None:
    agent = call.api.call("agent.get", target=_target(call))["agent"]
    try:
        explained = call.api.call("agent.explain", target=agent["pane_id"])["explain"]
    except CodedError:  # it reports for itself, or is only starting
        explained = {}
    status = agent["agent_status"]
    print_json(
        {
            "agent": agent.get("agent"),
            "state": "idle" if status == "done" else status,
            "visible_blocker": explained.get("visible_blocker", False),
        }
    )


def _read(call: VerbCall) -> None:
    call.values["target"] = _target(call)
    reading("agent.read")(call)


def _rename(call: VerbCall) -> None:
    call.one_of(name="a name", clear="--clear")
    call.show(call.api.call("agent.rename", target=_target(call), name=call.values.get("name")))


def _prompt(call: VerbCall) -> None:
    values = call.values
    if not values.get("wait") and {"until", "timeout_ms"} & values.keys():
        raise Misuse("--until and --timeout need --wait")
    values["target"] = _target(call)
    call.show(prompt(call.api, **values))


def _wait(call: VerbCall) -> None:
    call.values["target"] = _target(call)
    call.show(wait_for_agent(call.api, **call.values))


def _answer(call: VerbCall) -> None:
    call.one_of(text="text", decision="--approve, --deny", option="--option")
    text = " ".join(call.values["text"]) if "text" in call.values else None
    call.show(call.send("agent.answer", target=_target(call), text=text))


def _explain(call: VerbCall) -> None:
    from herdrmux.agents.detection.explanation import explanation_lines
    from herdrmux.cli.herdr.saved_screen import explain_file

    values = call.values
    if ("file" in values) != ("agent" in values) or {"file", "target"} <= values.keys():
        raise Misuse("give either a target, or both --file and --agent")
    if "file" in values:
        found = explain_file(values["file"], values["agent"])
    else:
        if "target" not in values:
            here = call.api.call("pane.current", caller_pane_id=own_pane(call.api))
            values["target"] = here["pane"]["pane_id"]
        found = call.api.call("agent.explain", target=_target(call))["explain"]
    if call.wants_json or values.get("format") == "json":
        print_json(found)
    else:
        print(*explanation_lines(found, "verbose" in values), sep="\n")


def _until(word: str) -> list[str]:
    return [choice("STATUS", *STATUSES).read(word)]


def _until_joined(word: str) -> list[str]:
    """Scripts that write --until=idle mean "finished", seen or not."""
    return _until(word) + ["done"] * (word == "idle")


_WHO = Argument("target", AGENT, "an agent's name or pane, or its kind if only one is running")
_UNTIL = Flag(
    "--until",
    Value("STATUS", _until, lambda: STATUSES, _until_joined),
    "default: idle, done or blocked. --until=idle takes in done; --until idle does not",
    repeats=True,
)

GROUP = Group(
    "Start agents, prompt them, wait for them and read them",
    [
        Subcommand(
            "list",
            "List the agents",
            _list,
            [Flag("--all-machines", None, "of every enabled machine too")],
        ),
        agent_start.COMMAND,
        Subcommand(
            "prompt",
            "Submit a prompt, whole and once",
            _prompt,
            [
                _WHO,
                Argument("text", TEXT, "the prompt, as one argument", Count.TEXT),
                Flag("--wait", None, "wait for this prompt's turn to end"),
                Flag("--queue", None, "hold the prompt until the agent is free"),
                _UNTIL,
                TIMEOUT,
            ],
            "It is refused if the agent shows a dialog, has exited, or holds an unsent draft. "
            "After a timeout or agent_prompt_stalled, read the agent before sending it again.",
        ),
        Subcommand("wait", "Wait for an agent to reach a status", _wait, [_WHO, _UNTIL, TIMEOUT]),
        Subcommand("read", "Print an agent's text", _read, [_WHO, *READING, *STYLING]),
        Subcommand(
            "question", "Show what a blocked agent asks", _on_target("agent.question"), [_WHO]
        ),
        Subcommand(
            "answer",
            "Answer a blocked agent",
            _answer,
            [
                _WHO,
                Argument("text", TEXT, "type this, then Enter", Count.ANY_WORDS),
                Flag("--approve", None, "or allow what it asks, once", "decision", "approve"),
                Flag("--deny", None, "or refuse it", "decision", "deny"),
                Flag("--option", NUMBER, "or choose this option, counting from 1"),
            ],
        ),
        Subcommand(
            "send-keys", "Press keys in an agent", _on_target("agent.send_keys"), [_WHO, KEYS]
        ),
        Subcommand("get", "Show an agent", _on_target("agent.get"), [_WHO]),
        Subcommand("status", "Show only an agent's kind and state", _status, [_WHO]),
        Subcommand("focus", "Switch to an agent's pane", _on_target("agent.focus"), [_WHO]),
        Subcommand(
            "attach",
            "Show one agent on this terminal",
            lambda call: attach_to(call, _target(call)),
            [_WHO, TAKEOVER],
            LEAVING,
        ),
        Subcommand(
            "rename",
            "Name an agent",
            _rename,
            [
                _WHO,
                Argument("name", Value("NAME"), "its new name", Count.OPTIONAL),
                Flag("--clear", None, "remove the name"),
            ],
        ),
        Subcommand(
            "explain",
            "Say why an agent has its state",
            _explain,
            [
                _WHO._replace(amount=Count.OPTIONAL, help="an agent; default: this pane's"),
                Flag("--file", PATH, "or a saved screen; - is standard input"),
                Flag("--agent", Value("KIND"), "whose screen the file is"),
                Flag("--format", choice("FORMAT", "text", "json"), "default: text"),
                Flag("--verbose", None, "show every rule", aliases=("-v",)),
            ],
        ),
    ],
)
