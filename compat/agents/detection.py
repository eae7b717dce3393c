"""Check the manifests against recordings: python -m compat.agents.detection FOLDER...

FOLDER holds one folder of asciicasts for each agent, with markers such as `expect:blocked`.
Each marker is checked as recorded, without OSC 7501, and with only the screen as evidence.
"""

import json
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from herdrmux.agents.detection.reading import read_state
from herdrmux.agents.detection.regions import Evidence
from herdrmux.agents.manifests.library import Library, Source
from herdrmux.system.files.manifest_files import manifest_file
from herdrmux.system.paths import data_path
from herdrmux.terminal.emulator import Emulator


def bundled_library():
    """Whatever the user's own manifests say."""
    paths = sorted(data_path("manifests").glob("*.yaml"))
    return Library(lambda: [manifest_file(Source.BUNDLED, path) for path in paths])


def marked_screens(path):
    """The moment, the state expected at it, and the screen."""
    header, *events = map(json.loads, path.read_text().split("\n")[:-1])
    emulator, moments = Emulator(header["width"], header["height"]), iter(header["moments"])
    for _, kind, text in events:
        if kind == "o":
            emulator.feed(text.encode())
        elif kind == "m":
            yield next(moments), text.removeprefix("expect:"), emulator.screen


def main(*folders):
    library, checked, met = bundled_library(), Counter(), Counter()
    for path in sorted(path for folder in folders for path in Path(folder).glob("*/*.cast")):
        manifest = library.find(path.parent.name)
        for moment, expected, screen in marked_screens(path):
            evidence = Evidence.of(screen)
            for how, given in (
                ("as recorded", evidence),
                ("without OSC 7501", replace(evidence, status="")),
                ("screen only", Evidence(evidence.lines)),
            ):
                seen = read_state(manifest, given).observation
                checked[how] += 1
                if seen.state == expected and not seen.guessed:
                    met[how] += 1
                else:
                    print(f"{path}, {moment}, {how}: {seen}, not {expected}")
    for how, count in checked.items():
        print(f"{how}: {met[how]} of {count} met")
    sys.exit(met != checked or not checked)


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
