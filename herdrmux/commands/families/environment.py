"""The environment that new processes get."""

import re

from herdrmux.commands.running.call import Call
from herdrmux.commands.running.registry import SESSION, command
from herdrmux.errors import UserError
from herdrmux.model.environment import Environment


def _environment(call: Call) -> Environment:
    if "g" in call.args:
        return call.world.environment
    _check_target(call)
    return call.session.environment


def _check_target(call: Call) -> None:
    if call.target.session is None and (named := call.args.get("t")):
        raise UserError(f"no such session: {named}")


@command(
    "set-environment",
    "setenv",
    flags="Fhgrt:u",
    args=(1, 2),
    usage="[-Fhgru] [-t target-session] variable [value]",
    target=SESSION,
    lenient=True,
    after_hook=True,
)
def set_environment(call: Call) -> None:
    """Set a variable, unset it (-u), or keep it from new processes (-r)."""
    args, name = call.args, call.args[0]
    if not name or "=" in name:
        raise UserError("variable name contains =" if name else "empty variable name")
    environment = _environment(call)
    flag = "u" if "u" in args else "r" if "r" in args else ""
    if bool(flag) == (len(args) > 1):
        raise UserError(f"can't specify a value with -{flag}" if flag else "no value specified")
    if flag == "u":
        environment.pop(name, None)
    elif flag == "r":
        environment.set(name, None, name in environment and environment[name].hidden)
    else:
        environment.set(name, call.expand(args[1]) if "F" in args else args[1], "h" in args)


@command(
    "show-environment",
    "showenv",
    flags="hgst:",
    args=(0, 1),
    usage="[-hgs] [-t target-session] [variable]",
    target=SESSION,
    lenient=True,
    after_hook=True,
)
def show_environment(call: Call) -> None:
    """Show one variable or all, with -s as shell commands."""
    _check_target(call)
    environment = _environment(call)
    for name in call.args.strings or sorted(environment):
        if name not in environment:
            raise UserError(f"unknown variable: {name}")
        value, hidden = environment[name]
        if hidden != ("h" in call.args):
            continue
        if "s" not in call.args:
            call.print(f"-{name}" if value is None else f"{name}={value}")
        elif value is None:
            call.print(f"unset {name};")
        else:
            escaped = re.sub(r'[$`"\\]', r"\\\g<0>", value)
            call.print(f'{name}="{escaped}"; export {name};')
