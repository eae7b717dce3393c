from herdrmux.model.world import World


class AgentWatch:
    def __init__(self, world: World) -> None: ...
