"""Make the README's picture: python -m compat.generate.picture [docs/inbox.svg]

It is the screen of a real client of a real server. The agents in the panes are stand-ins, so that
the picture can be made anywhere, with no account.
"""

import sys
import time
from html import escape
from pathlib import Path

from compat.harness import Server, stand_in_agent
from herdrmux.terminal import style as attr
from herdrmux.terminal.colours import INDEXED, components, is_default

COLUMNS, ROWS = 150, 24
_CELL_WIDTH, _CELL_HEIGHT, _PADDING, _TITLE_BAR = 9, 20, 14, 34
_FONT = "'DejaVu Sans Mono',Menlo,Consolas,'Liberation Mono',monospace"
_BACKGROUND, _FOREGROUND = "#16181d", "#d8dee9"
_PALETTE = ("#16181d", "#ff6b6b", "#7fc97f", "#f0c674", "#6cb6ff", "#c8a2f5", "#5fd7d7", "#d8dee9")
# Lines are drawn, since fonts leave gaps between them: from the cell's middle to these sides.
_ARMS = {"─": "lr", "│": "ud", "├": "udr", "┤": "udl", "╭": "dr", "╮": "dl", "╰": "ur", "╯": "ul"}

# Session, window, branch, and what the agent was told. The last is in view.
_SCENE = (
    ("billing", "migrate", "invoices-v2", "run make migrate DB=staging # Add the invoice tables"),
    ("billing", "flaky", "fix/retries", "work Bisecting"),
    ("handbook", "changelog", "main", "The changelog is up to date."),
    ("shop", "review", "pr/search", "work Reviewing"),
    ("shop", "deps", "node-22", "run npm install vite@latest"),
    ("shop", "cart", "one-page-cart", "work Refactoring"),
)


def arrange(mux):
    mux("start", ";", "set", "-s", "exit-empty", "off")
    mux("set", "-g", "@agent-notify", "off", ";", "set", "-g", "status-right", "")
    mux("set", "-g", "status-style", "bg=colour236,fg=colour252")
    sessions = set()
    for session, window, branch, prompt in _SCENE:
        folder = mux.home / "src" / (window if session in sessions else session)
        (folder / ".git").mkdir(parents=True)
        (folder / ".git/HEAD").write_text(f"ref: refs/heads/{branch}\n")
        how = ("new-window", "-t") if session in sessions else ("new-session", "-d", "-s")
        sessions.add(session)
        target = f"{session}:{window}"
        mux(*how, session, "-n", window, "-c", str(folder), *stand_in_agent.command())
        mux.wait_for_format("#{agent_state}", "idle", target)
        mux("send-keys", "-t", target, prompt, "Enter")
        time.sleep(3)  # so that their ages differ
    mux("send-keys", "-t", "shop:review", "Escape")
    mux.wait_for_format("#{agent_state}", "done", "shop:review")
    terminal = mux.terminal("attach", "-t", "shop", columns=COLUMNS, rows=ROWS)
    terminal.wait_for("Refactoring")
    terminal.type("\x02B")
    terminal.wait_for("Agents")
    terminal.type("\x02G")
    terminal.wait_for("approve")
    terminal.wait_for("one-page")
    return terminal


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


def main(path=Path(__file__).parents[2] / "docs/inbox.svg"):
    with Server(flags=("-f", "/dev/null")) as mux:
        title = "herdrmux with its sidebar, its inbox and badges in the status line"
        Path(path).write_text(as_svg(arrange(mux).screen, title))


if __name__ == "__main__":
    main(*sys.argv[1:])
