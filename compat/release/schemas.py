"""Whether a program written against one API schema still works with another."""

from functools import reduce


def breaks(old, new):
    """What has gone or changed, each with its place."""
    return [
        found
        for name, section in old["schemas"].items()
        for found in _Comparison(old, new, name == "request").of(
            section, new["schemas"][name], name
        )
    ]


class _Comparison:
    """A request may come to accept more. A reply may gain fields, names and kinds."""

    def __init__(self, old, new, is_request):
        self._old, self._new, self._is_request = old, new, is_request
        self._compared = {}

    def of(self, old, new, place):
        if "$ref" in old and "$ref" in new:
            pair = old["$ref"], new["$ref"]
            if pair not in self._compared:
                self._compared[pair] = []  # it may contain itself
                self._compared[pair] = self._resolved(old, new, pair[0].rpartition("/")[2])
            return self._compared[pair]
        return self._resolved(old, new, place)

    def _resolved(self, old, new, place):
        old, new = _follow(old, self._old), _follow(new, self._new)
        found = list(self._own(old, new, place))
        was, now = _choices(old), _choices(new)
        if "properties" not in old and (was or (now and self._is_request)):
            found, was, now = [], was or [old], now or [new]
        for choice in was:
            alike = [each for each in now if _tag(each) == _tag(choice)]
            where = f"{place}[{_tag(choice)}]"
            tries = (self.of(choice, each, where) for each in alike)
            found += min(tries, key=len, default=[f"{where} has gone"])
        return found

    def _own(self, old, new, place):
        for key in ("type", "format", "default"):
            if key in old and old[key] != new.get(key):
                yield f"{place}: its {key} was {old[key]}"
        if _words(new) and (_words(old) - _words(new) or (self._is_request and not _words(old))):
            yield f"{place} was one of {sorted(_words(old)) or 'any'}"
        was, now = set(old.get("required", ())), set(new.get("required", ()))
        if changed := now - was if self._is_request else was - now:
            yield f"{place}: whether {sorted(changed)} must be there has changed"
        for name, field in old.get("properties", {}).items():
            if name in new.get("properties", {}):
                yield from self.of(field, new["properties"][name], f"{place}.{name}")
            else:
                yield f"{place}.{name} has gone"
        for key in {"items", "additionalProperties"} & old.keys() & new.keys():
            yield from self.of(old[key], new[key], f"{place}[]")


def _follow(shape, schema):
    return reduce(dict.get, shape["$ref"].split("/")[1:], schema) if "$ref" in shape else shape


def _choices(shape):
    return shape.get("oneOf") or shape.get("anyOf") or []


def _words(shape):
    return {shape["const"]} if "const" in shape else set(shape.get("enum", ()))


def _tag(shape):
    return next(
        (each["const"] for each in shape.get("properties", {}).values() if "const" in each), ""
    )
