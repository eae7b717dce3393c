"""tmux-continuum saves to one file, so only one server at a time may run its timer."""

import re

from herdrmux.importer.found import Found

_TIMER = re.compile(r"#\((?=[^()]*/continuum_save\.sh\))")


def take_turns_at_saving(found: Found, tmux_pid: int) -> None:
    """The timer is a job in the status line. Here it idles for as long as that tmux runs."""
    plan = found.plan
    has_timer = False
    for lines in (plan.settings, *(session.settings for session in plan.sessions.values())):
        has_timer |= any(map(_TIMER.search, lines))
        lines[:] = (_TIMER.sub(f"#(kill -0 {tmux_pid} 2>/dev/null || ", line) for line in lines)
    if has_timer:
        found.notes.append(
            "tmux-continuum goes on saving tmux's sessions until that tmux ends, and herdrmux's "
            "from then on. After a reboot before that, `herdrmux restore` brings herdrmux's back."
        )
