"""What follows from a change of option."""

from herdrmux.model.event_names import EventName
from herdrmux.model.operations.layouts import fit_panes
from herdrmux.model.world import World


def option_changed(world: World, name: str) -> None:
    if name == "pane-border-status" or name.startswith("pane-scrollbars"):
        for window in world.windows.values():
            fit_panes(world, window)
    world.publish(EventName.OPTION_CHANGED, detail=name)
