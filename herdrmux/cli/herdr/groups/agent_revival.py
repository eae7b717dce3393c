"""`agent restart`, `sleep`, `wake`, `fork` and `resume`."""

from herdrmux.cli.herdr.call import VerbCall
from herdrmux.cli.herdr.declarations import Argument, Flag, Subcommand, Value
from herdrmux.cli.herdr.groups.agent_turns import WHO, on_agent
from herdrmux.cli.herdr.values import FOCUS, PATH


def _resume(call: VerbCall) -> None:
    directory = call.path(call.values.get("cwd", "~" if call.api.is_remote else "."))
    call.show(call.send("agent.resume", cwd=directory))


COMMANDS = [
    Subcommand(
        "restart",
        "End an agent and start it again, with its conversation",
        on_agent("agent.restart"),
        [WHO],
        "A turn is interrupted. Its flags, its name, a draft and held prompts stay.",
    ),
    Subcommand(
        "sleep",
        "Free an idle agent's memory, and keep its place",
        on_agent("agent.sleep"),
        [WHO],
        "Looking at it, typing at it or prompting it wakes it.",
    ),
    Subcommand("wake", "Wake an agent, and wait until it is ready", on_agent("agent.wake"), [WHO]),
    Subcommand(
        "fork",
        "Open a copy of an agent's conversation in a new tab",
        on_agent("agent.fork"),
        [WHO, Argument("name", Value("NEW"), "the copy's name"), *FOCUS],
    ),
    Subcommand(
        "resume",
        "Open a past conversation in a new tab",
        _resume,
        [
            Argument("kind", Value("KIND"), "which agent"),
            Argument("conversation", Value("ID"), "the conversation's id"),
            Flag("--name", Value("NAME"), "a name for the agent"),
            Flag("--cwd", PATH, "the conversation's directory; default: this one"),
            *FOCUS,
        ],
    ),
]
