"""`config`, `update` and `channel`: herdr's upkeep, as it applies to herdrmux."""

from herdrmux.cli.failure import Failure
from herdrmux.cli.herdr.call import VerbCall
from herdrmux.cli.herdr.declarations import Argument, Flag, Group, Subcommand, Value
from herdrmux.cli.herdr.groups.server import hand_off, is_listening
from herdrmux.cli.herdr.groups.status import CHANNEL
from herdrmux.cli.herdr.servers import tmux_socket
from herdrmux.system.paths import config_folder, data_path

_FETCHING = "Fetching a new version is the job of the package manager that installed herdrmux."


def _check(call: VerbCall) -> int:
    from herdrmux.cli.doctor import report as doctor

    call.invocation.command = ["doctor"]
    return doctor.main(call.invocation, tmux_socket(call.invocation))


def _default(call: VerbCall) -> None:
    print(data_path("examples").joinpath("herdrmux.conf").read_text(), end="")


def _reset_keys(call: VerbCall) -> None:
    raise Failure(
        "Keys are bound by tmux commands in your own files, and only you change them. Remove the"
        f" bind and unbind lines from ~/.tmux.conf and {config_folder() / 'herdrmux.conf'}."
    )


def _update(call: VerbCall) -> None:
    print(_FETCHING, flush=True)
    if not call.values.get("handoff"):
        print("Then `herdrmux upgrade` moves the server to it, keeping every pane.")
    elif is_listening(call.api):
        hand_off(call, {})
        print("The installed version has taken over; every pane kept running.")
    else:
        print("No server is running, so there is none to replace.")


def _set_channel(call: VerbCall) -> None:
    if call.values["channel"] != CHANNEL:
        raise Failure(f"There is only the {CHANNEL} channel. {_FETCHING}")
    print(CHANNEL)


CONFIG = Group(
    "Check the config, or print a default one",
    [
        Subcommand("check", "The same as doctor", _check),
        Subcommand("default", "Print a config file with our own settings", _default),
        Subcommand("reset-keys", "Say how to get the default keys back", _reset_keys),
    ],
    is_local=True,
)
UPDATE = Group(
    "Say how to update",
    [
        Subcommand(
            "",
            "Say how to update",
            _update,
            [Flag("--handoff", None, "then move the server to the installed version")],
        )
    ],
)
CHANNELS = Group(
    "Show the release channel",
    [
        Subcommand("show", "Print the channel", lambda call: print(CHANNEL)),
        Subcommand(
            "set",
            f"Choose a channel; there is only {CHANNEL}",
            _set_channel,
            [Argument("channel", Value("CHANNEL"), CHANNEL)],
        ),
    ],
)
