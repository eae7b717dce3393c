"""Coverage-guided fuzzing: uv run --with atheris python -m compat.fuzz.parsers TARGET SECONDS

The targets are in parser_targets.py. An input that fails is left in the working directory: add it
to tests/language/test_random_input.py.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import atheris


def main(name, seconds):
    with atheris.instrument_imports(include=["herdrmux"]):
        from compat.fuzz.parser_targets import SEEDS, TARGETS, attempt

        for seed in SEEDS[TARGETS[name]]:
            attempt(TARGETS[name], seed)
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS[TARGETS[name]]):
            Path(corpus, str(number)).write_bytes(seed)
        flags = [f"-max_total_time={seconds}", "-timeout=10", f"-artifact_prefix={name}-"]
        atheris.Setup([sys.argv[0], corpus, *flags], partial(attempt, TARGETS[name]))
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
