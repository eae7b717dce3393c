"""Make the pictures of the inbox: python -m compat.generate.picture [FOLDER]

They are the screen of a real client of a real server. The agents in the panes are stand-ins, so
that the pictures can be made anywhere, with no account.
"""

import json
import sys
import time
from html import escape
from pathlib import Path

from compat.harness import Server, recording_agent, stand_in_agent, wait_until
from compat.harness.repository import Checkout
from herdrmux.terminal import style as attr
from herdrmux.terminal.colours import INDEXED, components, is_default

SIZE, WIDE_SIZE = (124, 32), (170, 30)
_CELL_WIDTH, _CELL_HEIGHT, _PADDING, _TITLE_BAR = 9, 20, 14, 34
_FONT = "'DejaVu Sans Mono',Menlo,Consolas,'Liberation Mono',monospace"
_BACKGROUND, _FOREGROUND, _DIMMED = "#16181d", "#d8dee9", "#858b97"
_PALETTE = ("#16181d", "#ff6b6b", "#7fc97f", "#f0c674", "#6cb6ff", "#c8a2f5", "#5fd7d7", "#d8dee9")
# Lines are drawn, since fonts leave gaps between them: from the cell's middle to these sides.
_ARMS = {"─": "lr", "│": "ud", "├": "udr", "┤": "udl", "╭": "dr", "╮": "dl", "╰": "ur", "╯": "ul"}
_ARMS |= {"┬": "lrd", "┴": "lru"}

# Repository, name, what the agent was told, and what it does then. The shop's agents have tasks.
_SCENE = (
    (
        "billing",
        "migrate",
        "Add invoices to the billing service",
        "run make migrate DB=staging # Add the invoice tables",
    ),
    ("billing", "flaky", "Find out why test_retries fails one time in ten", "work Bisecting"),
    ("handbook", "changelog", "Bring the changelog up to date", "say It has 14 new entries."),
    ("shop", "deps", "Move to Node 22", "run npm install vite@latest # Update the bundler"),
    ("shop", "coupons", "Let a coupon lower the cart's total", "say Coupons work, with tests."),
    ("shop", "search", "Rank search results by stock, then by price", "work Refactoring"),
)
_LEAD_UP = """I have added the models Invoice and InvoiceLine, with their tests.

All 214 tests pass.

The migration adds two tables and an index. I will try it on staging first."""


def _start(mux, checkouts, repository, name):
    """Returns the directory that the agent works in."""
    if is_new := repository not in checkouts:
        checkouts[repository] = Checkout.make(mux, f"src/{repository}", {"app.py": "old\n" * 9})
    folder = str(checkouts[repository].path)
    if repository == "shop":
        return mux.api("task.new", name=name, agents=["claude"], cwd=folder)["tasks"][0]["path"]
    how = ("new-session", "-d", "-s") if is_new else ("new-window", "-d", "-t")
    mux(*how, repository, "-n", name, "-c", folder, "claude")
    return folder


def _tell(mux, target, folder, told, deed, context):
    """The stand-in takes only its own verbs, so its transcript is given the words afterwards."""
    transcripts = mux.home / ".claude/projects/here"
    before = set(transcripts.iterdir())
    if deed.startswith("run make"):
        mux("agent", "prompt", mux.format("#{pane_id}", target), _LEAD_UP)
        mux.wait_for_text("● The migration", target)
    mux("send-keys", "-t", target, deed, "Enter")
    (path,) = wait_until(lambda: {p for p in transcripts.iterdir() if p.stat().st_size} - before)
    wait_until(lambda: deed in path.read_text())
    stamps = {"sessionId": path.stem, "cwd": folder, "timestamp": time.time()}
    reply = {"id": "1", "model": "stand-in", "usage": {"input_tokens": context}}
    if deed.startswith("say "):
        reply |= {"content": deed[4:], "stop_reason": "end_turn"}
    with path.open("a") as file:
        for kind, message in (("user", {"content": told}), ("assistant", reply)):
            print(json.dumps({"type": kind, "message": message, **stamps}), file=file)


def arrange(mux):
    stand_in_agent.install(mux, words=recording_agent.command())
    mux("start", ";", "set", "-s", "exit-empty", "off")
    mux("set", "-g", "@agent-notify", "off", ";", "set", "-g", "status-right", "")
    mux("set", "-g", "status-style", "bg=colour236,fg=colour252")
    checkouts = {}
    for n, (repository, name, told, deed) in enumerate(_SCENE, 1):
        folder = _start(mux, checkouts, repository, name)
        target = f"{name}:" if repository == "shop" else f"{repository}:{name}"
        mux.wait_for_format("#{agent_state}", "idle", target)
        if name != "flaky":
            Path(folder, f"{'app' if name != 'search' else 'rank'}.py").write_text("new\n" * 7 * n)
        _tell(mux, target, folder, told, deed, 11_000 * (n * 5 % 7 + 1))
    port = "--source=dev", "--token=port=5173"
    mux("pane", "report-metadata", mux.format("#{pane_id}", "search:"), *port)


def _once_shown(terminal, *texts):
    """The screen, when a whole frame has them all."""

    def text():
        return "".join(words for _, _, words, _ in _cells(terminal.screen))

    terminal.wait_until(lambda: all(each in text() for each in texts))
    return terminal.screen


def _colour(colour, default):
    if is_default(colour):
        return default
    number = colour - 90 if 90 <= colour <= 97 else colour & ~INDEXED
    return _PALETTE[number % 8] if number < 16 else "#" + bytes(components(colour)).hex()


def _cells(screen):
    """Each run of one style: its column, its row, its text and its style."""
    for y in range(screen.lines):
        line = screen.snapshot().line(y)
        for left, right, style in line.spans(0, screen.columns):
            yield left, y, line.plain(left, right).ljust(right - left), style


def _line_piece(char, x, y, colour):
    middle = f"{x + _CELL_WIDTH / 2} {y + _CELL_HEIGHT / 2}"
    ends = {
        "l": f"{x} {y + _CELL_HEIGHT / 2}",
        "r": f"{x + _CELL_WIDTH} {y + _CELL_HEIGHT / 2}",
        "u": f"{x + _CELL_WIDTH / 2} {y}",
        "d": f"{x + _CELL_WIDTH / 2} {y + _CELL_HEIGHT}",
    }
    first, second, *third = (ends[arm] for arm in _ARMS[char])
    through = f"Q{middle} " if char in "╭╮╰╯" else "L"
    return colour, f"M{first}{through}{second}" + "".join(f"M{middle}L{end}" for end in third)


def as_svg(screen, title):
    width = screen.columns * _CELL_WIDTH + 2 * _PADDING
    height = screen.lines * _CELL_HEIGHT + _PADDING + _TITLE_BAR
    boxes, texts, lines = [], [], {}
    for column, row, text, style in _cells(screen):
        x, y = column * _CELL_WIDTH, row * _CELL_HEIGHT
        ink, paper = _colour(style.fg, _FOREGROUND), _colour(style.bg, _BACKGROUND)
        ink = _DIMMED if style.attrs & attr.DIM and is_default(style.fg) else ink
        if style.attrs & attr.REVERSE:
            ink, paper = paper, ink
        if paper != _BACKGROUND:
            size = f'width="{len(text) * _CELL_WIDTH}" height="{_CELL_HEIGHT}"'
            boxes.append(f'<rect x="{x}" y="{y}" {size} fill="{paper}"/>')
        placed = [(x + n * _CELL_WIDTH, char) for n, char in enumerate(text) if char != " "]
        for colour, path in (_line_piece(c, at, y, ink) for at, c in placed if c in _ARMS):
            lines[colour] = lines.get(colour, "") + path
        if letters := [(at, char) for at, char in placed if char not in _ARMS]:
            places = " ".join(str(at) for at, _ in letters)
            weight = ' font-weight="bold"' * bool(style.attrs & attr.BOLD)
            words = escape("".join(char for _, char in letters))
            texts.append(f'<text x="{places}" y="{y + 15}" fill="{ink}"{weight}>{words}</text>')
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" role="img">',
            f"<title>{escape(title)}</title>",
            f'<rect width="{width}" height="{height}" rx="10" fill="{_BACKGROUND}"/>',
            *(f'<circle cx="{x}" cy="17" r="6" fill="#3d424d"/>' for x in (24, 44, 64)),
            f'<g transform="translate({_PADDING} {_TITLE_BAR})"',
            f' font-family="{_FONT}" font-size="15">',
            '<g shape-rendering="crispEdges">',
            *boxes,
            "</g>",
            *(f'<path d="{path}" stroke="{ink}" fill="none"/>' for ink, path in lines.items()),
            *texts,
            "</g></svg>\n",
        ]
    )


def main(folder=Path(__file__).parents[2] / "docs/pictures"):
    with Server() as mux:
        arrange(mux)
        terminal = mux.terminal("attach", "-t", "search", columns=WIDE_SIZE[0], rows=WIDE_SIZE[1])
        terminal.wait_for("Refactoring")
        terminal.type("\x02G")
        screen = _once_shown(terminal, "approve", "214 tests", "+42", "Rank")
        title = "The inbox on a wide screen: the agents at the left, and a question at the right"
        Path(folder, "inbox-wide.svg").write_text(as_svg(screen, title))
        terminal.resize(*SIZE)
        mux("agent-sidebar")
        screen = _once_shown(terminal, "approve", "port: 5173", "search]")
        title = "herdrmux with its sidebar, its inbox and badges in the status line"
        Path(folder, "inbox.svg").write_text(as_svg(screen, title))


if __name__ == "__main__":
    main(*sys.argv[1:])
