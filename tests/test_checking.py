import re
from typing import Annotated, Literal, Required, TypedDict

import pytest

from herdrmux.checking import ShapeError, check, check_written
from herdrmux.wire.records import Codec


class Circle(TypedDict):
    kind: Literal["circle"]
    radius: Annotated[int, 8]
    note: str | None


class Dot(TypedDict):
    kind: Literal["dot"]


class Drawing(TypedDict, total=False):
    name: Required[str]
    tags: str | list[str]
    shapes: list[Circle | Dot]


def test_a_program_may_send_more_than_is_known_and_leave_out_what_may_be_null():
    sent = {"name": "a", "later": 1, "shapes": [{"kind": "circle", "radius": 255}]}
    circle = {"kind": "circle", "radius": 255, "note": None}
    assert check(sent, Drawing, "params") == {"name": "a", "shapes": [circle]}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"name": 1}, "params.name must be a string"),
        ({"name": "\ud800"}, "params.name must be text without half of a surrogate pair"),
        ({"tags": 1}, "params.tags must be a string or a list"),
        ({"tags": [1]}, "params.tags[0] must be a string"),
        ({"shapes": [{"kind": "box"}]}, "params.shapes[0].kind must be one of circle, dot"),
        ({"shapes": [{"kind": "circle"}]}, "params.shapes[0].radius is missing"),
        ({"shapes": [{"kind": "circle", "radius": True}]}, "a whole number from 0 to 255"),
    ],
)
def test_an_error_names_the_place(fields, message):
    with pytest.raises(ShapeError, match=re.escape(message)) as raised:
        check({"name": "a", **fields}, Drawing, "params")
    assert raised.value.code == "invalid_request"


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ({"name": "a", "tag": "b"}, "unknown key: tag (known: name, tags, shapes)"),
        ({"name": 1.1}, "name must be text (put it in quotes)"),
        ({"name": " "}, "name is missing"),
        ({"name": "a", "tags": {}}, "tags must be text or a list of texts"),
        ({"name": "a", "tags": [True]}, "tags[0] must be text (put it in quotes)"),
        (None, "expected a mapping"),
    ],
)
def test_a_person_is_told_of_slips(written, message):
    with pytest.raises(ShapeError) as raised:
        check_written(written, Drawing)
    assert str(raised.value) == message


def test_stored_data_is_checked_the_same_way():
    shape = dict[int, tuple[str, float]]
    assert Codec().load(shape, [[1, ["\udcff", float("inf")]]]) == {1: ("\udcff", float("inf"))}
    with pytest.raises(ValueError, match=re.escape("[0][1][0] must be a string")):
        Codec().load(shape, [[1, [2, 3]]])
