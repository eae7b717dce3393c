"""The API's JSON schema, in the arrangement of herdr's, from the methods' own declarations."""

from collections.abc import Mapping
from types import NoneType
from typing import Annotated, Any, Literal, get_args, get_origin, is_typeddict

from herdrmux.api.feed import EVENTS
from herdrmux.api.methods.events import PANE_EVENTS
from herdrmux.api.protocol.registry import Method, declarations
from herdrmux.api.protocol.shapes import Json
from herdrmux.api.records import PROTOCOL
from herdrmux.checking import alternatives, fields_of, is_optional

_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_PLAIN = {str: "string", bool: "boolean", float: "number", NoneType: "null"}
_STRING = {"type": "string"}


def schema() -> Json:
    methods = sorted(declarations().values(), key=lambda method: method.name)
    request, reply = _Section("request"), _Section("success_response")
    event, pane_event = _Section("event"), _Section("subscription_event")
    results = {(method.tag, method.key): reply.result(method) for method in methods}
    error = _object({"code": _STRING, "message": _STRING})
    return {
        "$schema": _DIALECT,
        "title": "herdrmux API",
        "protocol": PROTOCOL,
        "schema_version": 1,
        "schemas": {
            "request": request.whole({"id": _STRING}, oneOf=list(map(request.call, methods))),
            "success_response": reply.whole(
                {"id": _STRING, "result": {"oneOf": list(results.values())}}
            ),
            "error_response": _Section("error_response").whole({"id": _STRING, "error": error}),
            "event": event.events({k: {"type": Literal[k], **v} for k, v in EVENTS.items()}),
            "subscription_event": pane_event.events(PANE_EVENTS),
        },
    }


def _object(properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties)}


class _Section:
    def __init__(self, name: str) -> None:
        self._name = name
        self._definitions: Json = {}

    def whole(self, properties: Json, **more: object) -> Json:
        heading = {"$schema": _DIALECT, "title": self._name, "$defs": self._definitions}
        return heading | _object(properties) | more

    def call(self, method: Method) -> Json:
        name = method.name.title().replace(".", "").replace("_", "") + "Params"
        self._definitions[name] = self._fields(method.parameters, method.defaults)
        properties = {"method": {"const": method.name, **_STRING}, "params": self._reference(name)}
        return _object(properties) | {"description": method.summary}

    def result(self, method: Method) -> Json:
        returned = fields_of(method.body)["return"]
        own = fields_of(returned) if is_typeddict(returned) else {}
        fields = {method.key: returned} if method.key else own
        return self._fields({"type": Literal[method.tag], **fields})

    def events(self, events: Mapping[str, Mapping[str, Any]]) -> Json:
        data = {"anyOf": [self._fields(fields) for fields in events.values()]}
        return self.whole({"event": {"enum": list(events), **_STRING}, "data": data})

    def _fields(self, fields: Mapping[str, Any], defaults: Json | None = None) -> Json:
        properties = {name: self._shape(shape) for name, shape in fields.items()}
        for name, value in (defaults or {}).items():
            properties[name] |= {"default": value}
        needed = [k for k, v in fields.items() if not is_optional(v) and k not in (defaults or {})]
        return _object(properties) | {"required": needed}

    def _reference(self, name: str) -> Json:
        return {"$ref": f"#/schemas/{self._name}/$defs/{name}"}

    def _shape(self, shape: Any) -> Json:
        origin, arguments = get_origin(shape), get_args(shape)
        if len(alternatives(shape)) > 1:
            return {"anyOf": list(map(self._shape, arguments))}
        if is_typeddict(shape):
            if shape.__name__ not in self._definitions:
                self._definitions[shape.__name__] = {}  # it may contain itself
                self._definitions[shape.__name__] = self._fields(fields_of(shape))
            return self._reference(shape.__name__)
        if origin is Literal:
            words = {"enum": list(arguments)} if len(arguments) > 1 else {"const": arguments[0]}
            return words | _STRING
        if origin is Annotated:
            return {"type": "integer", "format": f"uint{arguments[1]}", "minimum": 0}
        if origin is list:
            return {"type": "array", "items": self._shape(arguments[0])}
        if origin is dict:
            return {"type": "object", "additionalProperties": self._shape(arguments[1])}
        return {"type": _PLAIN[shape]} if shape in _PLAIN else {}
