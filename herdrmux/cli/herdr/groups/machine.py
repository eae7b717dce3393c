"""`machine`: the other machines whose agents show beside this one's."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace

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
from herdrmux.cli.herdr.values import LABEL, MACHINE, SESSION
from herdrmux.cli.remote import remote_api
from herdrmux.errors import CodedError, UserError
from herdrmux.machines.saved import Machine, find_machine, read_machines, write_machines
from herdrmux.machines.ssh import Relay, drop_connection

LOOK_SECONDS = 5.0


def _ask_each(machines: list[Machine], method: str) -> list[Json | CodedError]:
    """All at once, so that a slow one costs its time only once."""

    def ask(machine: Machine) -> Json | CodedError:
        try:
            return remote_api(machine, LOOK_SECONDS).exchange(method, {}, LOOK_SECONDS)
        except CodedError as error:
            is_named = error.message.startswith(f"{machine.label}: ")
            return (
                error if is_named else CodedError(error.code, f"{machine.label}: {error.message}")
            )

    with ThreadPoolExecutor(max(len(machines), 1)) as pool:
        return list(pool.map(ask, machines))


def agents_everywhere(call: VerbCall) -> Json:
    machines, agents, stale = [each for each in read_machines() if each.enabled], [], []
    try:
        agents = [each | {"machine": "local"} for each in call.api.call("agent.list")["agents"]]
    except CodedError as error:
        if error.code != "server_not_running":
            raise
    for machine, answer in zip(machines, _ask_each(machines, "agent.list"), strict=True):
        if isinstance(answer, CodedError):
            stale.append({"machine": machine.label, "reason": answer.message})
        else:
            agents += [each | {"machine": machine.label} for each in answer["agents"]]
    return {"type": "agent_list", "agents": agents, "stale": stale}


def _check_label(label: str, own: Machine | None = None) -> None:
    if not label.strip() or not label.isprintable() or label == "local":
        raise Misuse(f"{label!r} cannot be a label")
    if any(label in (each.label, each.id) for each in read_machines() if each != own):
        raise UserError(f"there is a machine {label} already")


def _ready(machine: Machine) -> None:
    """Its server may be empty, so one that this starts is told to stay."""
    relay = Relay(machine, may_ask=os.isatty(0), service="command", words=["list-sessions"])
    is_running = relay.process.wait() == 0
    relay.close()
    if not is_running:
        words = [
            "start-server",
            ";",
            "set",
            "-s",
            "exit-empty",
            "off",
            ";",
            "restore-sessions",
            "-w",
        ]
        relay = Relay(machine, service="command", words=words)
        if relay.process.wait():
            raise UserError(f"{machine.label}: {relay.reason()}")
        relay.close()


def _add(call: VerbCall) -> None:
    values = call.values
    target: str = values.get("second") or values["first"]
    host = target.removeprefix("ssh://").rpartition("@")[2].partition(":")[0]
    _check_label(label := values.get("label") or (values["first"] if "second" in values else host))
    session, program = values.get("remote_session", "default"), values.get("remote_program", "")
    _ready(machine := Machine(target, label, session, program))
    write_machines([*read_machines(), machine])
    print(f"added machine {label} ({machine.id})")


def _list(call: VerbCall) -> None:
    machines = read_machines()
    if call.wants_json:
        print_json([asdict(each) | {"selected": False} for each in machines])
        return
    for each in machines:
        print(
            each.id,
            each.label,
            each.target,
            each.session,
            "enabled" if each.enabled else "disabled",
            sep="\t",
        )


def _status(call: VerbCall) -> int:
    name = call.values.get("name")
    machines = [find_machine(name, False)] if name else [m for m in read_machines() if m.enabled]
    found = [
        {"id": machine.id, "label": machine.label}
        | (
            {"status": "stale", "error": answer.message}
            if isinstance(answer, CodedError)
            else {"status": "ready"}
        )
        for machine, answer in zip(machines, _ask_each(machines, "ping"), strict=True)
    ]
    if call.wants_json:
        print_json(found)
    else:
        for each in found:
            print(each["label"], each["status"], *filter(None, [each.get("error")]), sep="\t")
    return any("error" in each for each in found)


def _reconnect(call: VerbCall) -> None:
    drop_connection(machine := find_machine(call.values["name"]))
    _ready(machine)
    write_machines(read_machines())  # which attached clients take as a cue to try again
    print(f"machine {machine.label} is ready")


def _change(
    outcome: str, change: Callable[[VerbCall, Machine], Machine | None]
) -> Callable[[VerbCall], None]:
    def run(call: VerbCall) -> None:
        machine = find_machine(call.values["name"], must_be_enabled=False)
        changed = change(call, machine)
        write_machines([*filter(None, (changed if m == machine else m for m in read_machines()))])
        print(f"{outcome} machine {machine.label}")

    return run


def _renamed(call: VerbCall, machine: Machine) -> Machine:
    _check_label(call.values["label"], machine)
    return replace(machine, label=call.values["label"])


_WHICH = Argument("name", MACHINE, "its label or id")

GROUP = Group(
    "Watch and answer the agents of other machines",
    [
        Subcommand(
            "add",
            "Log in to a machine, start its server, and save it",
            _add,
            [
                Argument(
                    "first", Value("TARGET"), "an ssh alias, user@host or ssh://user@host:port"
                ),
                Argument(
                    "second",
                    Value("TARGET"),
                    "with two words, the first is the label",
                    Count.OPTIONAL,
                ),
                LABEL,
                Flag("--remote-session", SESSION, "which of its servers"),
                Flag(
                    "--remote-program",
                    Value("PROGRAM"),
                    "herdrmux's path there, if it is not found",
                ),
            ],
        ),
        Subcommand("list", "List the saved machines", _list),
        Subcommand(
            "status",
            "Check that machines answer",
            _status,
            [_WHICH._replace(amount=Count.OPTIONAL)],
        ),
        Subcommand(
            "reconnect", "Log in afresh, asking for a password if need be", _reconnect, [_WHICH]
        ),
        Subcommand(
            "rename",
            "Label a machine",
            _change("renamed", _renamed),
            [_WHICH, LABEL._replace(required=True)],
        ),
        Subcommand(
            "enable",
            "Watch it again",
            _change("enabled", lambda _, m: replace(m, enabled=True)),
            [_WHICH],
        ),
        Subcommand(
            "disable",
            "Stop watching it",
            _change("disabled", lambda _, m: replace(m, enabled=False)),
            [_WHICH],
        ),
        Subcommand(
            "remove", "Forget it; its server runs on", _change("removed", lambda *_: None), [_WHICH]
        ),
    ],
    is_local=True,
)
