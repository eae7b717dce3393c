"""Deciding which sessions come over and what becomes of each pane, and saying so."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import count

from herdrmux.errors import UserError
from herdrmux.importer.found import Found
from herdrmux.importer.live import bridge_command
from herdrmux.importer.programs import Running
from herdrmux.importer.source import Tmux
from herdrmux.language.quoting import escape_unprintable


def choose_sessions(
    found: Found, only: Collection[str], existing: Mapping[str, str], renames: bool
) -> None:
    """`existing` gives the origin of each of our own sessions, by name."""
    sessions, chosen = found.plan.outline.sessions, []
    names = {session.name for session in sessions}
    if missing := set(only) - names:
        raise UserError(f"no session {min(missing)} to import; there is {', '.join(sorted(names))}")
    for session in (each for each in sessions if each.name in (only or names)):
        if found.plan.sessions[session.id].origin in existing.values():
            found.notes.append(f"skipped {session.name}: it has been imported already")
        elif session.name in existing and not renames:
            found.notes.append(
                f"skipped {session.name}: the name is taken; --rename gives it another"
            )
        else:
            if session.name in existing:
                others = (f"{session.name}-{number}" for number in count(2))
                names.add(free := next(each for each in others if each not in {*existing, *names}))
                found.notes.append(f"{session.name} comes as {free}")
                session.name = free
            chosen.append(session)
    found.keep(chosen)


def choose_fates(found: Found, reruns: bool, resumes_agents: bool, live_from: Tmux | None) -> None:
    kinds = {number: running.agent for number, running in found.running.items()}
    agents = Counter((kinds.get(each.id), each.directory) for each in found.plan.outline.panes)
    for window in found.plan.outline.windows:
        for pane in window.panes:
            wanted, running = found.plan.panes[pane.id], found.running.get(pane.id, Running())
            if live_from and (bridge := found.bridgeable.get(pane.id)):
                was_last = pane.id in window.recent_panes[1:]
                wanted.bridge = bridge
                wanted.bridge_command = bridge_command(live_from, bridge.pane, was_last)
            elif running.line.isprintable():
                # The directory's latest conversation may be another agent's.
                is_shared = running.takes_latest and agents[running.agent, pane.directory] > 1
                resumes = resumes_agents and running.is_certain and not is_shared
                wanted.line, wanted.submits = running.line, resumes if running.agent else reruns


def tree(found: Found) -> Iterator[str]:
    windows = {window.id: window for window in found.plan.outline.windows}
    for session in found.plan.outline.sessions:
        yield session.name + f" (group {session.group})" * bool(session.group)
        for index, number in sorted(session.windows.items()):
            is_last = index == max(session.windows)
            yield f"{'└' if is_last else '├'}─ {index}: {windows[number].name}"
            for pane in windows[number].panes:
                branch = "└" if pane is windows[number].panes[-1] else "├"
                words = escape_unprintable(f"{pane.directory}: {_fate(found, pane.id)}", keep="\\")
                yield f"{' ' if is_last else '│'}  {branch}─ {words}"


def _fate(found: Found, pane_id: int) -> str:
    wanted, running = found.plan.panes[pane_id], found.running.get(pane_id, Running())
    what = f"agent {running.agent}" if running.agent else running.line or "a shell"
    if wanted.bridge:
        return f"{what} → goes on running, shown here"
    if not wanted.line:
        return f"{what} → a new shell"
    line = f"`{wanted.line}`" if running.agent else "it"
    return f"{what} → a new shell, " + (
        f"which runs {line}" if wanted.submits else f"with {line} typed"
    )
