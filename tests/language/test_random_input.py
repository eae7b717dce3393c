import random

import pytest

from compat.fuzz.parser_targets import SEEDS, TARGETS, attempt


def mutated(rng, data):
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        piece = rng.choice([rng.randbytes(1), data[other : other + 12], b"", b"-1", b"9" * 12])
        data = data[:at] + piece + data[at + rng.randrange(3) :]
    return data


@pytest.mark.parametrize("name", TARGETS)
def test_good_input_is_taken_and_damaged_input_is_at_worst_refused(name):
    rng, target = random.Random(name), TARGETS[name]
    for seed in SEEDS[target]:
        target(seed)
        for _ in range(150):
            attempt(target, mutated(rng, seed))
