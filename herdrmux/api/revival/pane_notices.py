"""What a pane shows while its agent is away, or when that does not come back."""

import shlex

from herdrmux.agents.manifests.manifest import Words
from herdrmux.agents.resuming.typed import all_lines
from herdrmux.api.pane_io import shells
from herdrmux.api.pane_io.keys import as_paste
from herdrmux.language.quoting import escape_unprintable
from herdrmux.model.operations.panes import show_text
from herdrmux.model.pane import Pane
from herdrmux.model.panes.revival import Revival
from herdrmux.model.world import World
from herdrmux.terminal.capture import CaptureOptions, capture

_LAST_LINES = 2


def last_screen(pane: Pane) -> str:
    rows = capture(pane.screen.rows(), pane.width, CaptureOptions(styles=True))
    cursor = pane.screen.cursor
    return rows.removesuffix("\n") + f"\x1b[m\x0f\x1b[{cursor.y + 1};{cursor.x + 1}H"


def show_sleeper(world: World, pane: Pane, revival: Revival) -> None:
    """On the alternate screen, so that the shell's own is as it was afterwards."""
    who = escape_unprintable(revival.agent.name or revival.agent.kind)
    revival.screen = revival.screen or f"herdrmux: {who} is asleep; a key or a prompt wakes it\n"
    show_text(world, pane, f"\x1b[?1049h\x1b[H{revival.screen}".encode(errors="replace"))


def hide_sleeper(world: World, pane: Pane, revival: Revival) -> None:
    if revival.screen and pane.screen.main_screen is not None:
        show_text(world, pane, b"\x1b[?1049l")
    revival.screen = ""


def scroll_away(world: World, pane: Pane) -> None:
    """What an agent has left on the screen might pass for the next one's prompt box."""
    text = f"\x1b[{pane.height}H" + "\n" * pane.screen.cursor.y + "\x1b[H\x1b[J"
    show_text(world, pane, text.encode())


def last_words(pane: Pane) -> str:
    """Of a program that has ended: what stands above the shell's prompt."""
    lines = capture(pane.screen.rows(), pane.width, CaptureOptions(join_wrapped=True)).splitlines()
    said = [line.strip() for line in lines if line.strip() and "launches.launcher" not in line]
    return " · ".join((said[:-1] if shells.shows_prompt(pane) else said)[-_LAST_LINES:])


def tell(world: World, pane: Pane, *lines: str) -> None:
    text = "\n" * bool(pane.screen.cursor.x)
    text += "".join(f"herdrmux: {escape_unprintable(line)}\n" for line in lines)
    show_text(world, pane, text.encode(errors="replace"))


def tell_failure(world: World, pane: Pane, revival: Revival, reason: str, words: Words) -> None:
    agent = revival.agent
    plain = (agent.kind, *words[len(agent.program) :]) if agent.program and words else words
    tell(
        world,
        pane,
        f"{agent.name or agent.kind} did not come back: {reason}",
        *([f"it would be: {shlex.join(plain)}"] if plain else []),
        *(f"not sent: {line}" for line in all_lines(revival.typed)),
    )


def offer(pane: Pane, shell: str, revival: Revival, words: Words) -> None:
    """At the shell's prompt, with no Enter."""
    if revival.changes:
        words = ("env", *revival.changes, *words)
    line = " ".join(shells.quote(shell, word) for word in words)
    pane.write(as_paste(pane, line))
