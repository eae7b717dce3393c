"""The places where the agents of this machine keep their conversations."""

import os
from collections.abc import Iterable, Mapping

from herdrmux.agents.manifests.manifest import Manifest
from herdrmux.system.history.reading import Shelf
from herdrmux.system.transcripts.places import files_in, first_path


def shelves_of(manifests: Iterable[Manifest], environment: Mapping[str, str]) -> list[Shelf]:
    shelves = []
    for manifest in manifests:
        places = manifest.transcripts
        if places and os.path.isabs(folder := first_path(places.folder, environment)):
            files = files_in(os.path.realpath(folder), places, environment)
            shelves.append(Shelf(manifest.id, places.reader, files, manifest.reporting.uses_path))
    return shelves
