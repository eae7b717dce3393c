"""Why an agent would have its state, given a saved screen."""

import re
import sys
from pathlib import Path

from herdrmux.agents.detection.explanation import Explanation, explain
from herdrmux.agents.detection.regions import Evidence
from herdrmux.agents.manifests.library import ManifestSelection
from herdrmux.errors import UserError
from herdrmux.system.files.manifest_files import manifest_files
from herdrmux.system.paths import read_text

# What `capture-pane -e` adds.
_STYLES = re.compile(r"\x1b\[[0-9;:]*m|\x1b\]8;[^\x1b]*\x1b\\")


def explain_file(path: str, kind: str) -> Explanation:
    try:
        text = read_text(sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes())
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None
    if re.search("[\0\udc80-\udcff]", text):
        raise UserError(f"{path}: not UTF-8 text")
    selection = ManifestSelection.of(manifest_files())
    entry = selection.find(kind)
    found = explain(
        entry.names.id if entry else kind, entry, Evidence.of_text(_STYLES.sub("", text))
    )
    if entry is None:  # perhaps because its file is broken
        found["warning"] = "; ".join([f"no manifest for {kind}", *selection.problems])
    return found
