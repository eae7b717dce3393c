"""`agent`: prompting agents, waiting for them, and reading them."""

from herdrmux.cli.herdr.call import VerbCall, print_json
from herdrmux.cli.herdr.declarations import (
    Argument,
    Count,
    Flag,
    Group,
    Json,
    Misuse,
    Subcommand,
    Value,
)
from herdrmux.cli.herdr.driving import resolve_agent
from herdrmux.cli.herdr.groups import (
    agent_history,
    agent_revival,
    agent_start,
    agent_turns,
    agent_usage,
)
from herdrmux.cli.herdr.groups.agent_turns import WHO, on_agent
from herdrmux.cli.herdr.groups.pane_text import KEYS, reading
from herdrmux.cli.herdr.groups.terminal import LEAVING, TAKEOVER, attach_to
from herdrmux.cli.herdr.servers import own_pane
from herdrmux.cli.herdr.values import (
    NUMBER,
    PATH,
    READING,
    STYLING,
    TEXT,
    choice,
)
from herdrmux.errors import CodedError


def _target(call: VerbCall) -> str:
    return resolve_agent(call.api, call.values["target"])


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
        for each in map(_with_condition, result["agents"])
    )
    call.show_list(result, headings, rows)
    for each in result.get("stale", ()) if call.is_for_a_person else ():
        print(f"stale: {each['reason']}")


def _with_condition(agent: Json) -> Json:
    outcome = next(filter(agent.get, ("suspended", "asleep")), agent.get("outcome", "ok"))
    return agent if outcome == "ok" else agent | {"agent_status": outcome}


def _get(call: VerbCall) -> None:
    result = call.send("agent.get", target=_target(call))
    call.show(result["agent"] if call.is_for_a_person else result)


def _status(call: VerbCall) -> None:
    agent = call.api.call("agent.get", target=_target(call))["agent"]
    try:
        explained = call.api.call("agent.explain", target=agent["pane_id"])["explain"]
    except CodedError:  # it reports for itself, or is only starting
        explained = {}
    status = agent["agent_status"]
    if call.is_for_a_person:
        call.show({"type": "agent_info", "agent": agent})
        return
    print_json(
        {
            "agent": agent.get("agent"),
            "state": "idle" if status == "done" else status,
            "visible_blocker": explained.get("visible_blocker", False),
        }
    )


def _read(call: VerbCall) -> None:
    call.values["target"] = _target(call)
    if not call.values.pop("last", False):
        reading("agent.read")(call)
    elif len(call.values) > 1:
        raise Misuse("--last goes with no flag but --json")
    else:
        agent_turns.print_answer(call, call.values["target"])


def _rename(call: VerbCall) -> None:
    call.one_of(name="a name", clear="--clear")
    call.show(call.api.call("agent.rename", target=_target(call), name=call.values.get("name")))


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
        agent_turns.PROMPT,
        agent_turns.WAIT,
        agent_turns.QUEUE,
        Subcommand(
            "interrupt",
            "End an agent's turn",
            on_agent("agent.interrupt"),
            [WHO],
            "A dialog is denied. Held prompts go on; `agent queue --clear` cancels them.",
        ),
        Subcommand("stop", "End an agent, and leave its pane", on_agent("agent.stop"), [WHO]),
        *agent_revival.COMMANDS,
        Subcommand(
            "read",
            "Print an agent's text",
            _read,
            [WHO, Flag("--last", None, "only its last answer, whole"), *READING, *STYLING],
        ),
        agent_usage.COMMAND,
        agent_history.COMMAND,
        Subcommand("question", "Show what a blocked agent asks", on_agent("agent.question"), [WHO]),
        Subcommand(
            "answer",
            "Answer a blocked agent",
            _answer,
            [
                WHO,
                Argument(
                    "text",
                    TEXT,
                    "say this; at an approval it denies, and is the next prompt",
                    Count.ANY_WORDS,
                ),
                Flag("--approve", None, "or allow what it asks, once", "decision", "approve"),
                Flag("--deny", None, "or refuse it", "decision", "deny"),
                Flag("--option", NUMBER, "or choose this option, counting from 1"),
            ],
        ),
        Subcommand("send-keys", "Press keys in an agent", on_agent("agent.send_keys"), [WHO, KEYS]),
        Subcommand("get", "Show an agent", _get, [WHO]),
        Subcommand("status", "Show only an agent's kind and state", _status, [WHO]),
        Subcommand("focus", "Switch to an agent's pane", on_agent("agent.focus"), [WHO]),
        Subcommand(
            "attach",
            "Show one agent on this terminal",
            lambda call: attach_to(call, _target(call)),
            [WHO, TAKEOVER],
            LEAVING,
        ),
        Subcommand(
            "rename",
            "Name an agent",
            _rename,
            [
                WHO,
                Argument("name", Value("NAME"), "its new name", Count.OPTIONAL),
                Flag("--clear", None, "remove the name"),
            ],
        ),
        Subcommand(
            "explain",
            "Say why an agent has its state",
            _explain,
            [
                WHO._replace(amount=Count.OPTIONAL, help="an agent; default: this pane's"),
                Flag("--file", PATH, "or a saved screen; - is standard input"),
                Flag("--agent", Value("KIND"), "whose screen the file is"),
                Flag("--format", choice("FORMAT", "text", "json"), "default: text"),
                Flag("--verbose", None, "show every rule", aliases=("-v",)),
            ],
        ),
    ],
    examples=[
        (
            'start fix --kind claude --prompt "Fix the tests"',
            "Start one in this directory. For a branch of its own, see `task`.",
        ),
        ("question fix", "See what it asks. The inbox, on prefix G, shows and answers that too."),
        ("answer fix --approve", "Allow it, once."),
        ('prompt fix "Now the docs" --wait', "Give it more to do, and wait for the turn's end."),
    ],
)
