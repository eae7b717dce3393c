"""What may come next in a command that is being typed."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from herdrmux.commands.completion import values
from herdrmux.commands.completion.flag_help import flag_help
from herdrmux.commands.running.registry import Declaration, declarations
from herdrmux.errors import UserError
from herdrmux.language.arguments import Signatures
from herdrmux.language.quoting import quote
from herdrmux.model.variables.context import FormatContext
from herdrmux.view.overlays.completion import Candidate, Completions

# A word may be cut short, inside its quotes too.
_WORD = re.compile(r"""[;{}]|(?:\\.?|"(?:\\.?|[^"\\])*"?|'[^']*'?|#\{[^}]*\}?|[^\s;])+""")
_PLAIN_WORD = re.compile(r"[\w@%:.,/=+\[\]-]+")
# The argument from which the rest of the line is another command.
_COMMAND_STARTS = {"bind-key": 1}


def complete(context: FormatContext, prompt_type: str, line: str) -> Completions:
    """`line` is the prompt's text up to the cursor."""
    if prompt_type == "window-target":
        return _matching(values.window_indexes(context), line, 0)
    if prompt_type == "target":
        return _matching(values.targets(context, "window", line), line, 0)
    if prompt_type != "command":
        return Completions(0, [])
    words, start = _last_command(line)
    attached = words and re.match("-[st](?=.)", line[start:])  # as in -tmain
    if attached:
        words, start = [*words, attached[0]], start + attached.end()
    typed = _unquoted(line[start:])
    found = _matching(_candidates(context, words, typed), typed, start)
    return Completions(start, [each._replace(text=_quoted(each.text)) for each in found.candidates])


def _matching(candidates: Iterable[Candidate], typed: str, start: int) -> Completions:
    unique = {each.text: each for each in candidates if each.text.startswith(typed)}
    return Completions(start, list(unique.values()))


def _last_command(line: str) -> tuple[list[str], int]:
    """Its finished words, and where the word at the end of the line starts."""
    words: list[str] = []
    for match in _WORD.finditer(line):
        if match[0] in (";", "\\;", "{", "}"):
            words = []
        elif match.end() == len(line):
            return words, match.start()
        else:
            words.append(_unquoted(match[0]))
    return words, len(line)


def _unquoted(word: str) -> str:
    return re.sub(r"""\\(.)|["']""", lambda match: match[1] or "", word)


def _quoted(text: str) -> str:
    return text if _PLAIN_WORD.fullmatch(text) else quote(text)


def _candidates(context: FormatContext, words: list[str], typed: str) -> Iterable[Candidate]:
    if not words:
        return _commands(context, typed)
    if (declaration := _declared(context, words[0])) is None:
        return ()
    signature, rest, given = declaration.signature, words[1:], ""
    while rest and re.match("-.", rest[0]) and (word := rest.pop(0)) != "--":
        for position, flag in enumerate(word[1:], 2):
            given += flag
            if f"{flag}:" in signature.flags:
                if position == len(word) and not rest:
                    return values.of_flag(context, declaration, flag, typed)
                del rest[: position == len(word)]
                break
    if len(rest) >= (count := _COMMAND_STARTS.get(signature.name, len(rest) + 1)):
        return _candidates(context, rest[count:], typed)
    if not rest and typed.startswith("-"):
        return _flags(declaration, given, typed)
    found = list(values.of_argument(context, declaration, rest, typed))
    return found if found or rest else _flags(declaration, given, "-")


def _commands(context: FormatContext, typed: str) -> Iterator[Candidate]:
    """An alias is offered only where its command's own name is not."""
    for name, declaration in declarations().items():
        alias = declaration.signature.alias
        yield Candidate(name if name.startswith(typed) else alias, declaration.summary)
    for text in context.world.server_options.items("command-alias"):
        name, _, meaning = text.partition("=")
        if not meaning.startswith(typed or "\0"):
            yield Candidate(name, f"Short for {meaning}")


def _declared(context: FormatContext, name: str) -> Declaration | None:
    for text in context.world.server_options.items("command-alias"):
        if text.startswith(f"{name}="):
            name = text[len(name) + 1 :].partition(" ")[0]
            break
    with suppress(UserError):
        signatures = Signatures(each.signature for each in declarations().values())
        return declarations()[signatures.find(name).name]
    return None


def _flags(declaration: Declaration, given: str, typed: str) -> list[Candidate]:
    """Those that are not there yet. A cluster such as `-dh` is taken as it is."""
    helps = flag_help(declaration.signature)
    if len(typed) > 1:
        return [Candidate(typed, helps[typed[-1]])] if typed[-1] in helps else []
    return [Candidate(f"-{flag}", text) for flag, text in helps.items() if flag not in given]
