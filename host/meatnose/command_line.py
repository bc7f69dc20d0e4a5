"""Lists as people type them, and commands that people can paste."""

import csv
import io
import re
import shlex
import sys
import unicodedata
from collections.abc import Iterable


def split_list(text: str | None) -> list[str] | None:
    """The items of an option such as `--clean beef,chicken`. Quotes protect a comma."""
    if text is None:
        return None
    # Names are stored composed, and `$(cat labels.txt)` gives an item a line.
    lines = unicodedata.normalize("NFC", text).splitlines()
    return [item.strip() for row in csv.reader(lines, skipinitialspace=True) for item in row]


def join_list(items: Iterable[str]) -> str:
    """The text that `split_list` reads as these items."""
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(items)
    return text.getvalue()


def quote(argument: str) -> str:
    """The argument as it is typed in this system's shell, which on Windows is cmd.exe."""
    return _quote_for_cmd(argument) if sys.platform == "win32" else shlex.quote(argument)


def _quote_for_cmd(argument: str) -> str:
    if re.fullmatch(r"[\w+=:,./\\-]+", argument):
        return argument
    # cmd.exe expands %NAME% even between quotes, but leaves %"NAME"% alone.
    pieces = argument.split("%") if argument.count("%") > 1 else [argument]
    # Backslashes count as themselves only if no quote follows them.
    doubled = (re.sub(r'(\\+)("|\Z)', r"\1\1\2", piece) for piece in pieces)
    quoted = ('"' + piece.replace('"', '""') + '"' for piece in doubled)
    return "%".join(quoted)


def command_line(*arguments: object, **options: object) -> str:
    """`command_line("pull", out="stall", keep=True)` is `meatnose pull --out stall --keep`.

    An option that is None or False is left out, and one that is a list is repeated.
    """
    words = ["meatnose", *arguments]
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        for each in value if isinstance(value, list) else [value]:
            if each is not None and each is not False:
                words += [flag] if each is True else [flag, each]
    return " ".join(quote(str(word)) for word in words)
