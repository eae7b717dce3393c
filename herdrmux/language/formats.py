"""Format expansion."""

from __future__ import annotations

import operator
import time
from collections.abc import Callable, Sequence
from typing import Protocol

from herdrmux.errors import UserError
from herdrmux.language import format_values as values
from herdrmux.language.format_syntax import Job, Replacement, parse_format, split_operands, unescape
from herdrmux.language.numbers import number_or_none
from herdrmux.language.patterns import glob_matches, regex_matches, substitute
from herdrmux.language.styled_text import styled_width, trim_to
from herdrmux.terminal.width import text_width

MAX_DEPTH = 100
MAX_STEPS = 50_000
MAX_LENGTH = 4 << 20
MAX_WIDTH = 10_000

_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}
Modifiers = dict[str, list[str]]


class FormatSource(Protocol):
    """Where a format's values come from."""

    @property
    def now(self) -> float: ...
    def option(self, name: str) -> str | None: ...
    def variable(self, name: str) -> str | None: ...
    def environment(self, name: str) -> str | None: ...
    def search(self, pattern: str, flags: str) -> int: ...

    def has_name(self, name: str, of_session: bool) -> bool | None:
        """None if there is no session to look for a window in."""

    def loop(self, kind: str, order: str) -> Sequence[tuple[FormatSource, bool]] | None:
        """Each session (S), window (W), pane (P) or client (L), and whether it is current."""

    def job(self, template: str, command: str) -> str:
        """The latest line printed by a `#()` job. It must not wait for the job."""


def is_true(value: str | None) -> bool:
    return bool(value) and value != "0"


def expand(
    template: str,
    source: FormatSource,
    with_time: bool = False,
    trace: Callable[[str], None] | None = None,
) -> str:
    """Raises UserError for a format that would take too much time or room."""
    expansion = _Traced(source, with_time, trace) if trace else _Expansion(source, with_time)
    try:
        return expansion.text(template)
    except RecursionError:
        raise UserError("format is too complex") from None


class _Expansion:
    def __init__(self, source: FormatSource, with_time: bool) -> None:
        self._source, self._with_time = source, with_time
        self._depth = self._steps = 0
        self._jobs_allowed = True
        self._variables_with_jobs = 0
        self._work = 0  # characters read and made

    def text(self, template: str) -> str:
        if self._with_time and "%" in template:
            template = values.strftime(template, self._source.now)
        if "#" not in template:
            return template
        self._spend(template)
        if self._depth >= MAX_DEPTH:
            return ""
        self._depth += 1
        out = []
        for piece in parse_format(template):
            if isinstance(piece, str):
                value: str | None = piece
            else:
                value = self._job(piece) if isinstance(piece, Job) else self._replace(piece)
            if value is None:  # a malformed replacement ends the format
                break
            out.append(value)
            self._spend(value)
        self._depth -= 1
        return "".join(out)

    def _spend(self, text: str) -> None:
        self._work += len(text)
        if self._work > MAX_LENGTH:
            raise UserError("format is too long")

    def _within(self, template: str, source: FormatSource, with_time: bool, jobs: bool) -> str:
        saved = self._source, self._with_time, self._jobs_allowed
        self._source, self._with_time, self._jobs_allowed = source, with_time, jobs and saved[2]
        try:
            return self.text(template)
        finally:
            self._source, self._with_time, self._jobs_allowed = saved

    def _job(self, job: Job) -> str:
        if not self._jobs_allowed:
            return ""
        source = self._source
        command = self._within(job.command, source, with_time=False, jobs=False)
        return self._within(source.job(job.command, command), source, with_time=False, jobs=False)

    def _replace(self, replacement: Replacement) -> str | None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise UserError("format is too complex")
        if not replacement.modifiers:
            return self._evaluate(replacement.body, {})
        expanded = [(name, list(map(self.text, args))) for name, args in replacement.modifiers]
        modifiers, suspects = dict(expanded), self._variables_with_jobs
        value = self._evaluate(replacement.body, modifiers)
        if value is None:
            return None
        if "E" in modifiers or "T" in modifiers:
            # Titles, names and paths are text: a job in one never runs.
            trusted = suspects == self._variables_with_jobs
            value = self._within(
                value, self._source, self._with_time or "E" not in modifiers, trusted
            )
        for name, args in expanded:
            if name == "s" and len(args) >= 2:
                pattern, replacement_text, flags = (*args, "")[:3]
                value = substitute(pattern, replacement_text, value, "i" in flags)
        return _shape(value, modifiers)

    def _evaluate(self, body: str, modifiers: Modifiers) -> str | None:
        for name, args in modifiers.items():
            if name == "l":
                return unescape(body)
            if name in ("S", "W", "P", "L"):
                return self._loop(name, "".join(args), body)
            if name in ("||", "&&"):
                truths = (is_true(self.text(operand)) for operand in split_operands(body))
                return _flag(any(truths) if name == "||" else all(truths))
            if name in ("a", "c", "N", "C", "!", "!!"):
                return self._unary(name, "".join(args), self.text(body))
            if name in _COMPARISONS or name in ("m", "e", "R"):
                operands = [self.text(operand) for operand in split_operands(body, 2)]
                if len(operands) == 2:
                    return _binary(name, args, operands[0], operands[1])
                return "" if name == "e" else None
        if body.startswith("?"):
            return self._choose(split_operands(body[1:]), modifiers)
        return self.text(body) if "#{" in body else self._find(body, modifiers) or ""

    def _unary(self, name: str, flags: str, operand: str) -> str | None:
        if name == "a":
            return values.character(operand)
        if name == "c":
            return values.colour_as_hex(operand)
        if name == "N":
            exists = self._source.has_name(operand, of_session="s" in flags)
            return (
                None if exists is None else _flag(exists) * (not flags or bool({*flags} & {*"sw"}))
            )
        if name == "C":
            return str(self._source.search(operand, flags))
        return _flag(is_true(operand) == (name == "!!"))

    def _loop(self, kind: str, order: str, body: str) -> str | None:
        if (items := self._source.loop(kind, order)) is None:
            return None
        self._steps += len(items)
        usual, current = (*split_operands(body, 2), body)[:2] if kind != "L" else (body, body)
        return "".join(
            self._within(current if is_current else usual, source, self._with_time, jobs=True)
            for source, is_current in items
        )

    def _choose(self, operands: tuple[str, ...], modifiers: Modifiers) -> str:
        for condition, result in zip(operands[::2], operands[1::2], strict=False):
            found = self._find(condition, modifiers)
            if found is None:
                found = self.text(condition)
                found = "" if found == condition else found
            if is_true(found):
                return self.text(result)
        return self.text(operands[-1]) if len(operands) % 2 else ""

    def _find(self, name: str, modifiers: Modifiers) -> str | None:
        value = self._source.option(name)
        if value is None:
            value = self._source.variable(name)
            self._variables_with_jobs += value is not None and "#" in value
        if value is None and "t" not in modifiers:
            value = self._source.environment(name)
        if value is None or not modifiers:
            return value
        if "t" in modifiers:
            return self._time(value, modifiers["t"])
        if "b" in modifiers:
            value = values.base_name(value)
        if "d" in modifiers:
            value = values.directory_name(value)
        if "q" in modifiers:
            how = "".join(modifiers["q"])
            if not how:
                return values.quote_for_shell(value)
            return value.replace("#", "##") if "e" in how or "h" in how else value
        return value

    def _time(self, value: str, args: list[str]) -> str | None:
        moment = number_or_none(value, 1, 1 << 40)
        flags, template = (*args, "", "")[:2]
        if moment is None:
            return None
        if "p" in flags:
            return values.pretty_time(moment, self._source.now)
        if "f" in flags and template:
            return values.strftime(unescape(template), moment)
        return time.ctime(moment)


class _Traced(_Expansion):
    """Tells its main steps, for display-message -v."""

    def __init__(self, source: FormatSource, with_time: bool, trace: Callable[[str], None]) -> None:
        super().__init__(source, with_time)
        self._trace = trace

    def _say(self, text: str, deeper: int = 0) -> None:
        self._trace(f"#{' ' * min(self._depth + deeper, 10)}{text}")

    def text(self, template: str) -> str:
        if not template:
            return ""
        self._say(f"expanding format: {template}", deeper=1)
        result = super().text(template)
        self._say(f"result is: {result}", deeper=1)
        return result

    def _replace(self, replacement: Replacement) -> str | None:
        spelling = replacement.spelling
        kind, text = ("#{}", spelling[2:-1]) if spelling[1] == "{" else (spelling, replacement.body)
        self._say(f"found {kind}: {text}")
        for number, modifier in enumerate(replacement.modifiers):
            self._say(f"modifier {number} is {modifier.name}")
        value = super()._replace(replacement)
        self._say(f"failed {text}" if value is None else f"replaced '{text}' with '{value}'")
        return value

    def _find(self, name: str, modifiers: Modifiers) -> str | None:
        value = super()._find(name, modifiers)
        self._say(f"format '{name}' " + ("not found" if value is None else f"found: {value}"))
        return value


def _flag(value: bool) -> str:
    return "1" if value else "0"


def _binary(name: str, args: list[str], left: str, right: str) -> str:
    if name == "e":
        return values.arithmetic(args, left, right) if args else ""
    if name == "R":
        count = number_or_none(right, 1) or 0
        if len(left) * count > MAX_LENGTH:
            raise UserError("format is too long")
        return left * count
    if name == "m":
        flags = "".join(args[:1])
        return _flag((regex_matches if "r" in flags else glob_matches)(left, right, "i" in flags))
    return _flag(_COMPARISONS[name](left, right))


def _shape(value: str, modifiers: Modifiers) -> str:
    """Cut, pad or measure."""
    limit_text, marker = (*modifiers.get("=", ()), "", "")[:2]
    if limit := number_or_none(limit_text, -MAX_WIDTH, MAX_WIDTH):
        cut = trim_to(value, limit)
        value = value if cut == value else cut + marker if limit > 0 else marker + cut
    if width := number_or_none("".join(modifiers.get("p", ())[:1]), -MAX_WIDTH, MAX_WIDTH):
        padding = " " * (abs(width) - text_width(value))
        value = value + padding if width > 0 else padding + value
    if "n" in modifiers:
        value = str(len(value.encode(errors="surrogateescape")))
    return str(styled_width(value)) if "w" in modifiers else value
