"""What a control-mode client has asked for."""

from dataclasses import dataclass, field

from herdrmux.model.pane import Pane
from herdrmux.stored import stored


@stored("subject template reported")
@dataclass
class Subscription:
    """`subject` is empty for the session, else a pane's or window's id, `%*` or `@*`."""

    subject: str
    template: str
    reported: dict[str, str] = field(default_factory=dict)  # the last value, by place


@stored("has_size window_sizes is_busy pause_after paused turned_off subscriptions")
@dataclass
class ControlState:
    has_size: bool = False  # until it gives one, it has no say in any window's size
    window_sizes: dict[int, tuple[int, int]] = field(default_factory=dict)
    is_busy: bool = False  # it is reading, but not as fast as the panes print
    pause_after: int | None = None  # seconds
    paused: set[Pane] = field(default_factory=set)
    turned_off: set[Pane] = field(default_factory=set)
    subscriptions: dict[str, Subscription] = field(default_factory=dict)
