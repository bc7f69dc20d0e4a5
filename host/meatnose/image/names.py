"""Shortens the firmware's private names, since a board keeps every name in its heap.

Each module numbers its own from `_0`, so all modules share the same few. No line moves, so a
traceback still gives the source's file and line.
"""

import io
import re
import tokenize
from collections import Counter
from collections.abc import Iterator, Mapping

_PRIVATE_NAME = re.compile(r"_[A-Za-z]\w*")
_SUBCLASS = re.compile(r"^class \w+\(", re.MULTILINE)


def with_short_names(sources: Mapping[str, str]) -> dict[str, str]:
    """A name that occurs in two modules stays, since one may use the other's."""
    tokens = {path: list(_private_names(source)) for path, source in sources.items()}
    modules_with = Counter(name for own in tokens.values() for name in {t.string for t in own})
    shortened = dict(sources)
    for path, source in sources.items():
        # A subclass would give its attributes the same numbers as its base class's.
        if not _SUBCLASS.search(source):
            own = [token for token in tokens[path] if modules_with[token.string] == 1]
            shortened[path] = _numbered(source, own)
    return shortened


def _private_names(source: str) -> Iterator[tokenize.TokenInfo]:
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.NAME and _PRIVATE_NAME.fullmatch(token.string):
            yield token


def _numbered(source: str, names: list[tokenize.TokenInfo]) -> str:
    lines = source.split("\n")
    numbers: dict[str, int] = {}
    # From the end, so that the columns of the names that are still to come hold.
    for token in reversed(names):
        (row, start), (_, end) = token.start, token.end
        number = numbers.setdefault(token.string, len(numbers))
        lines[row - 1] = f"{lines[row - 1][:start]}_{number}{lines[row - 1][end:]}"
    return "\n".join(lines)
