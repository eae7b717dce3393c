"""Check the manifests against recordings: python -m compat.detection FOLDER

FOLDER holds one folder of asciicasts for each agent, with markers such as `expect:blocked`.
Each marker is checked twice: as recorded, and with only the screen as evidence.
"""

import json
import sys
from pathlib import Path

from herdrmux.agents.manifest_reader import read_manifest
from herdrmux.agents.regions import Evidence
from herdrmux.system.paths import data_path
from herdrmux.system.yaml_files import load_yaml
from herdrmux.terminal.emulator import Emulator


def marked_screens(path):
    header, *events = map(json.loads, path.read_text().split("\n")[:-1])
    emulator = Emulator(header["width"], header["height"])
    for _, kind, text in events:
        if kind == "o":
            emulator.feed(text.encode())
        elif kind == "m":
            yield text.removeprefix("expect:"), Evidence.of(emulator.screen)


def main(folder):
    checked = missed = 0
    for manifest_path in sorted(data_path("manifests").glob("*.yaml")):
        manifest = read_manifest(load_yaml(manifest_path))
        for path in sorted(Path(folder, manifest.id).glob("*.cast")):
            for number, (expected, evidence) in enumerate(marked_screens(path), 1):
                for how, given in (
                    ("as recorded", evidence),
                    ("screen only", Evidence(evidence.lines)),
                ):
                    checked += 1
                    if (state := manifest.observe(given).state) != expected:
                        missed += 1
                        print(f"{path} at {number}, {how}: {state}, not {expected}")
    print(f"{checked - missed} of {checked} met")
    sys.exit(bool(missed or not checked))


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
