"""The `agent` commands for prompts: sending them, waiting for them, and those that are held."""

import os
import re
import sys
from pathlib import Path

from herdrmux.cli.herdr.call import Action, VerbCall, whole_path
from herdrmux.cli.herdr.declarations import Argument, Count, Flag, Json, Misuse, Subcommand, Value
from herdrmux.cli.herdr.driving import (
    check_outcome,
    check_outcomes,
    check_success,
    prompt,
    resolve_agent,
    wait_for_agent,
    wait_for_agents,
)
from herdrmux.cli.herdr.values import AGENT, PATH, STATUSES, TEXT, TIMEOUT, choice
from herdrmux.errors import CodedError

WHO = Argument("target", AGENT, "an agent's name or pane, or its kind if only one is running")
FILE = Flag("--file", PATH, "or take the prompt from this file; - is standard input")


def on_agent(method: str) -> Action:
    """For a command that takes WHO, and only calls a method."""
    return lambda call: call.show(
        call.send(method, target=resolve_agent(call.api, call.values["target"]))
    )


def read_prompt(path: str) -> str:
    try:
        data = sys.stdin.buffer.read() if path == "-" else Path(whole_path(path)).read_bytes()
        return data.decode("utf-8-sig").replace("\r\n", "\n").rstrip("\n")
    except OSError as error:
        raise CodedError("invalid_agent_prompt", f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise CodedError("invalid_agent_prompt", f"{path} is not UTF-8 text") from None


def _prompt(call: VerbCall) -> None:
    values = call.values
    prints, is_strict = values.pop("print", False), values.pop("strict", False)
    if not values.get("wait") and {"until", "timeout_ms"} & values.keys():
        raise Misuse("--until and --timeout need --wait")
    if (prints or is_strict) and not values.get("wait"):
        raise Misuse(f"--{'print' if prints else 'strict'} needs --wait")
    if "file" in values:
        values["text"] = read_prompt(values.pop("file"))
    values["target"] = resolve_agent(call.api, values["target"])
    result = prompt(call.api, **values)
    if is_strict:
        check_success(result)
    if prints:
        check_outcomes(result)
        print_answer(call, result["agent"]["pane_id"], result["prompt_id"])
    elif values.get("wait"):
        _show_turn(call, result)
    else:
        call.show(result)


def _show_turn(call: VerbCall, result: Json) -> None:
    """herdr's scripts get herdr's reply, in which they may look at the outcome."""
    call.show(result if call.invocation.name == "herdr" else check_outcomes(result))


def print_answer(call: VerbCall, target: str, prompt_id: str | None = None) -> None:
    result = call.api.call("agent.last_answer", target=target, prompt_id=prompt_id)
    answer = result["answer"]
    text, note = answer["text"], answer.get("note")
    if answer.get("outcome") == "interrupted":
        note = "The turn was interrupted, so this is not its whole answer."
    if os.isatty(1):  # which must not act on a model's control codes
        text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text.replace("\r\n", "\n"))
    call.show_text(result, text + "\n" * bool(text and not text.endswith("\n")), note)
    check_outcome(answer, target)


def _wait(call: VerbCall) -> None:
    values = call.values
    how_many, names = values.pop("how_many", None), values.pop("target")
    is_strict = values.pop("strict", False)
    if how_many is None and len(names) > 1:
        raise Misuse("with several agents, give --any or --all")
    targets = [resolve_agent(call.api, name) for name in names]
    if how_many is None:
        result = wait_for_agent(call.api, targets[0], **values)
    else:
        result = wait_for_agents(call.api, targets, how_many == "all", **values)
    if is_strict:
        check_success(result)
    _show_turn(call, result)


def _queue(call: VerbCall) -> None:
    values = call.values
    target = values.get("target") and resolve_agent(call.api, values["target"])
    if not {"prompt_id", "clear"} & values.keys():
        call.show(call.api.call("agent.queue", target=target))
        return
    taken = call.api.call("agent.cancel_prompts", target=target, prompt_id=values.get("prompt_id"))
    if call.is_for_a_person:
        print(f"Cancelled: {len(taken['prompts'])}.")
    else:
        call.show(taken)


def _until(word: str) -> list[str]:
    return [choice("STATUS", *STATUSES).read(word)]


def _until_joined(word: str) -> list[str]:
    """Scripts that write --until=idle mean "finished", seen or not."""
    return _until(word) + ["done"] * (word == "idle")


_UNTIL = Flag(
    "--until",
    Value("STATUS", _until, lambda: STATUSES, _until_joined),
    "default: idle, done or blocked. --until=idle takes in done; --until idle does not",
    repeats=True,
)
_STRICT = Flag("--strict", None, "fail unless the turn's outcome is ok", excludes=("--until",))

PROMPT = Subcommand(
    "prompt",
    "Submit a prompt, whole and once",
    _prompt,
    [
        WHO,
        Argument("text", TEXT, "the prompt, as one argument", Count.TEXT),
        FILE._replace(replaces="text"),
        Flag("--wait", None, "wait for this prompt's turn to end"),
        Flag("--print", None, "then print the answer alone", excludes=("--until",)),
        Flag("--queue", None, "hold the prompt until the agent is free"),
        _STRICT,
        _UNTIL,
        TIMEOUT,
    ],
    "It is refused if the agent shows a dialog, has exited, or holds an unsent draft. "
    "A turn that fails, meets a usage limit or ends with the agent's exit is an error. "
    "After a timeout or agent_prompt_stalled, read the agent before sending it again.",
)
WAIT = Subcommand(
    "wait",
    "Wait for agents to reach a status",
    _wait,
    [
        WHO._replace(amount=Count.WORDS),
        Flag("--any", None, "for the first of several", "how_many", "any", excludes=("--all",)),
        Flag("--all", None, "for each of them", "how_many", "all"),
        _STRICT,
        _UNTIL,
        TIMEOUT,
    ],
)
QUEUE = Subcommand(
    "queue",
    "List or cancel the prompts that are held, or were not delivered",
    _queue,
    [
        WHO._replace(amount=Count.OPTIONAL, help="an agent or a pane; default: all"),
        Flag("--cancel", Value("ID"), "take this one away", "prompt_id", excludes=("--clear",)),
        Flag("--clear", None, "take them all away"),
    ],
)
