"""The rule by which repeated work leaves most of the server's time to everything else."""

import math
from typing import NamedTuple


class LoadLimit(NamedTuple):
    share: float
    shortest_rest: float = 0
    longest_rest: float = math.inf

    def rest_after(self, spent: float) -> float:
        return min(max(spent / self.share, self.shortest_rest), self.longest_rest)
