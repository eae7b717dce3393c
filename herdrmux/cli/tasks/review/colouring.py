"""Colouring code with Pygments, a passage at a time and only once it comes into view."""

from functools import lru_cache

from prompt_toolkit.styles import pygments_token_to_classname
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_for_filename
from pygments.util import ClassNotFound

from herdrmux.cli.tasks.review.document import HunkSide
from herdrmux.wire.tasks import visible

Fragments = list[tuple[str, str]]

# Lexers can take very long over minified text.
_LONGEST_LINE = 1000


@lru_cache(maxsize=256)
def _lexer(path: str) -> Lexer | None:
    try:
        return get_lexer_for_filename(path)
    except ClassNotFound:
        return None


@lru_cache(maxsize=256)
def coloured(passage: HunkSide) -> list[Fragments]:
    texts, lexer = list(map(visible, passage.lines)), _lexer(passage.path)
    plain = [[("", text)] for text in texts]
    if lexer is None or max(map(len, texts)) > _LONGEST_LINE:
        return plain
    lines: list[Fragments] = [[]]
    for _, token, text in lexer.get_tokens_unprocessed("\n".join(texts) + "\n"):
        style = f"class:{pygments_token_to_classname(token)}"
        for count, piece in enumerate(text.split("\n")):
            lines += [[]] * bool(count)
            lines[-1].append((style, piece))
    # Some lexers drop text, and a review must not.
    is_whole = ["".join(text for _, text in line) for line in lines[: len(texts)]] == texts
    return lines if is_whole else plain
