"""An outline as the bytes of a snapshot file."""

import json

from herdrmux.errors import UserError
from herdrmux.model.saving.outline import VERSION, Outline
from herdrmux.model.saving.rebuilding import check_outline
from herdrmux.wire.records import Codec

# What every snapshot of this version starts with.
HEAD = b'{"version":%d,' % VERSION

_CODEC = Codec()


class NewerSnapshot(UserError):
    pass


def write_snapshot(outline: Outline) -> bytes:
    return json.dumps(_CODEC.save(outline), separators=(",", ":")).encode() + b"\n"


def read_snapshot(data: bytes) -> Outline:
    """Raises UserError, with the cause."""
    try:
        document = json.loads(data)
        if isinstance(document, dict) and document.get("version", 0) > VERSION:
            raise NewerSnapshot(f"a newer herdrmux wrote it (format {document['version']})")
        outline: Outline = _CODEC.load(Outline, document)
    except (ValueError, TypeError, RecursionError) as error:
        raise UserError(f"it is damaged ({error})") from None
    check_outline(outline)
    return outline
