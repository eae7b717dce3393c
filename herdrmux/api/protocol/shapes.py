"""The annotations that the API's requests and replies use, beside Python's own.

A field that may be None may be left out, both in a request and in a reply.
"""

from typing import Annotated, Any

# The number is how many bits it has.
UInt16 = Annotated[int, 16]
UInt32 = Annotated[int, 32]
UInt64 = Annotated[int, 64]

Json = dict[str, Any]


class Verbatim(dict[str, Any]):
    """An object whose nulls are sent."""


def without_nulls(value: Any) -> Any:
    if type(value) is dict:
        return {key: without_nulls(each) for key, each in value.items() if each is not None}
    return list(map(without_nulls, value)) if type(value) is list else value
