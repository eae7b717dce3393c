"""Format variables about a paste buffer."""

from collections.abc import Callable

from herdrmux.language.quoting import escape_unprintable
from herdrmux.model.buffers import PasteBuffer
from herdrmux.model.variables.table import Variables
from herdrmux.model.world import World

SAMPLE_BYTES = 200

_Getter = Callable[[PasteBuffer], str | float]


def _sample(buffer: PasteBuffer) -> str:
    shown = escape_unprintable(buffer.data[:SAMPLE_BYTES].decode(errors="surrogateescape")).encode()
    is_cut = max(len(buffer.data), len(shown)) > SAMPLE_BYTES
    return shown[:SAMPLE_BYTES].decode(errors="ignore") + "..." * is_cut


_GETTERS: dict[str, _Getter] = {
    "buffer_created": lambda buffer: buffer.created,
    "buffer_full": lambda buffer: buffer.text,
    "buffer_name": lambda buffer: buffer.name,
    "buffer_sample": _sample,
    "buffer_size": lambda buffer: len(buffer.data),
}


def buffer_variables(buffer: PasteBuffer) -> dict[str, str | float]:
    """For a format that is about this buffer."""
    return {name: getter(buffer) for name, getter in _GETTERS.items()}


def _of_top(getter: _Getter) -> Callable[[World, World], str | float | None]:
    return lambda world, _: None if (top := world.buffers.top) is None else getter(top)


# Any other format is about the newest automatic buffer.
VARIABLES: Variables[World] = {name: _of_top(getter) for name, getter in _GETTERS.items()}
