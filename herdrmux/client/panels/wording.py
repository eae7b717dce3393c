"""What the inbox and the sidebar say of an agent."""

from herdrmux.client.panels.feed import Listed
from herdrmux.client.panels.lines import Line, Piece
from herdrmux.wire.roster import AgentEntry

MARKS = {"blocked": "!", "done": "✓", "working": "●", "idle": "○", "unknown": "?", "stale": "~"}
MARKS |= {"failed": "✗", "limited": "◷", "exited": "†", "stopped": "■"}
MARKS |= {"suspended": "‖", "asleep": "z"}


def badge(state: str, words: str = "") -> Piece:
    return Piece(f"badge,{state}", f" {MARKS[state]} {words}{' ' * bool(words)}")


def gist(listed: Listed) -> Piece:
    """What matters most: its question or its error, else its conflict, else what it was told."""
    agent, task = listed.agent, listed.task
    summary = agent.summary * (agent.summary.lower() != agent.label)
    conflict = task.conflicts.partition("\n")[0] if task else ""
    if conflict and agent.rank[0] > 0:
        return Piece("problem", conflict)
    return Piece("", summary or agent.prompt)


def whereabouts(listed: Listed) -> list[str]:
    """Its window, folder and branch, without those that repeat its name or each other."""
    agent, task = listed.agent, listed.task
    folder = task.repository if task else agent.directory.rpartition("/")[2]
    session = agent.place.rpartition(":")[0]
    words = [(folder, folder)] if task else [(agent.place, session), (folder, folder)]
    words += [] if task else [(agent.branch, agent.branch.rpartition("/")[2])]
    said, kept = {"", "~", listed.name.lower()}, []
    for text, meaning in words:
        kept += [text] * (meaning.lower() not in said)
        said.add(meaning.lower())
    return kept


def changes(added: int, removed: int) -> Line:
    pieces = [Piece("added", f"+{added}"), Piece("", " "), Piece("removed", f"-{removed}")]
    return pieces if added or removed else []


def context_used(agent: AgentEntry) -> str:
    """A share, if the agent records the size of its window."""
    if agent.context and agent.window:
        return f"{min(round(100 * agent.context / agent.window), 100)}%"
    return thousands(agent.context) if agent.context else ""


def thousands(count: int) -> str:
    if count >= 999_500:
        return f"{count / 1e6:.1f}M"
    return f"{round(count / 1000)}k" if count >= 1000 else str(count)


def token_words(tokens: str) -> list[str]:
    return [line.replace("=", ": ", 1) for line in tokens.split("\n") if line]
