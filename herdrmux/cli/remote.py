"""`--machine` and `--remote`: running a command, or attaching, on another machine."""

import os
import re
import socket
import sys
import threading
from contextlib import suppress

from herdrmux.cli.failure import Failure
from herdrmux.cli.herdr.connection import ApiClient
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.errors import CodedError, UserError
from herdrmux.machines.saved import Machine, find_machine
from herdrmux.machines.ssh import GREETING_SECONDS, Relay, Unreachable
from herdrmux.system.connections.sockets import DEFAULT_NAME


def chosen_machine(invocation: Invocation) -> Machine:
    flags = invocation.flags
    if "--machine" in flags and flags.keys() & {"--remote", "L"}:
        raise Failure("--machine goes with none of --remote, --session and -L", status=2)
    if "--machine" in flags:
        return find_machine(flags["--machine"][0])
    target, session = flags["--remote"][0], flags.get("L", [DEFAULT_NAME])[-1]
    return Machine(target, target, session)


def remote_api(machine: Machine, seconds: float = GREETING_SECONDS) -> ApiClient:
    relays: list[Relay] = []

    def connect() -> socket.socket:
        for used in [relay for relay in relays if relay.socket.fileno() < 0]:
            relays.remove(used)
            used.close()
        try:
            relays.append(relay := Relay(machine, seconds=seconds, service="api"))
        except Unreachable as error:
            raise CodedError(error.code, f"{machine.label}: {error}") from None
        return relay.socket

    return ApiClient(f"ssh:{machine.target}", connect, is_remote=True)


def run_elsewhere(invocation: Invocation) -> int:
    try:
        machine = chosen_machine(invocation)
    except UserError as error:
        raise Failure(str(error)) from None
    if "C" in invocation.flags:
        raise Failure(f"for control mode, run: ssh {machine.target} herdrmux -C")
    try:
        if "--handoff" in invocation.flags:
            _run(machine, ["upgrade-server"])
        words = invocation.command
        return _attach(machine, words) if _attaches(words) else _run(machine, words)
    except Unreachable as error:
        raise Failure(f"{machine.label}: {error}") from None


def _attaches(words: list[str]) -> bool:
    name, flags = "".join(words[:1]), [word for word in words[1:] if word.startswith("-")]
    is_new = name == "new" or ("new-session".startswith(name) and len(name) > len("new-"))
    is_detached = any("d" in re.split("[cefFnstxy]", flag)[0] for flag in flags)
    return "attach-session".startswith(name) or (is_new and not is_detached)


def _attach(machine: Machine, words: list[str]) -> int:
    from herdrmux.client.main import attach_remotely

    if not os.isatty(0):
        raise Failure("open terminal failed: not a terminal")
    return attach_remotely(
        machine, Relay(machine, may_ask=True, service="screen", start=True), words
    )


def _run(machine: Machine, words: list[str]) -> int:
    relay = Relay(machine, service="command", words=words)

    def pass_input() -> None:
        with suppress(OSError):
            # Only if it is asked for: a script's own input must stay the script's.
            while {"-", "-I"} & set(words) and (data := os.read(0, 1 << 16)):
                relay.socket.sendall(data)
            relay.socket.shutdown(socket.SHUT_WR)

    threading.Thread(target=pass_input, daemon=True).start()
    with suppress(ConnectionResetError):
        while data := relay.socket.recv(1 << 16):
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
    status = relay.process.wait()
    os.write(2, relay.errors())
    return status
