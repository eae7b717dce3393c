"""tmux's flag grammar, and its way of finding a command by an abbreviation."""

from collections.abc import Iterable

from herdrmux.errors import UserError
from herdrmux.language.syntax import Arguments, Signature, Word


class Signatures:
    def __init__(self, signatures: Iterable[Signature]) -> None:
        self._listed = list(signatures)
        self._exact = {name: s for s in self._listed for name in (s.name, s.alias) if name}

    def find(self, name: str) -> Signature:
        if name in self._exact:
            return self._exact[name]
        matches = [each for each in self._listed if each.name.startswith(name) and not each.own]
        if not matches:
            raise UserError(f"unknown command: {name}")
        if len(matches) > 1:
            names = ", ".join(signature.name for signature in matches)
            raise UserError(f"ambiguous command: {name}, could be: {names}")
        return matches[0]


def parse_arguments(signature: Signature, words: list[Word]) -> Arguments:
    def fail(reason: str) -> UserError:
        return UserError(f"command {signature.name}: {reason}")

    args, rest = Arguments(), words[::-1]
    while rest and isinstance(word := rest[-1], str) and word.startswith("-") and word != "-":
        rest.pop()
        if word == "--":
            break
        for position, flag in enumerate(word[1:], 2):
            if flag == "?":
                raise UserError(f"usage: {signature.name} {signature.usage}")
            if not (flag.isascii() and flag.isalnum()):
                raise fail(f"invalid flag -{flag}")
            if flag not in signature.flags:
                raise fail(f"unknown flag -{flag}")
            values = args.flags.setdefault(flag, [])
            if f"{flag}:" not in signature.flags:
                values.append(None)
                continue
            optional = f"{flag}::" in signature.flags
            if word[position:]:
                values.append(word[position:])
            elif optional and (not rest or str(rest[-1]).startswith("-")):
                values.append(None)
                args.left_out += flag
            elif not rest:
                raise fail(f"-{flag} expects an argument")
            elif isinstance(value := rest.pop(), str):
                values.append(value)
            else:
                raise fail(f"-{flag} argument must be a string")
            break

    args.values = rest[::-1]
    rule = signature.takes_blocks
    for index, value in enumerate(args.values):
        if not isinstance(value, str) and not (rule(args, index) if callable(rule) else rule):
            raise fail(f'argument {index + 1} must be "string"')
    least, most = signature.arguments
    if len(args) < least:
        raise fail(f"too few arguments (need at least {least})")
    if most is not None and len(args) > most:
        raise fail(f"too many arguments (need at most {most})")
    return args
