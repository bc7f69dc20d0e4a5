"""The one form that every kind of file is read into: numbered rows of text cells."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from meatnose.importing.account import Remark

# How many rows are looked at to learn a file's form.
HEAD_ROWS = 400
_LINES_SHOWN = 5


def is_occasional(missing: int, total: int) -> bool:
    return missing <= max(3, total // 10) and 2 * missing < total


@dataclass(slots=True)
class Row:
    line: int
    cells: list[str]
    stamp: str = ""  # the time that a serial terminal put before the line
    ended: bool = True  # False for a last line with no line end, which may be cut short


class Remarks:
    """What was skipped or mended, with the first few lines on which it happened."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._lines: dict[str, list[int]] = {}

    def add(self, remark: str, *lines: int) -> None:
        self._counts[remark] += len(lines)
        shown = self._lines.setdefault(remark, [])
        shown += lines[: _LINES_SHOWN - len(shown)]

    def __iter__(self) -> Iterator[Remark]:
        for text, lines in self._lines.items():
            if lines:
                yield Remark(text, lines, self._counts[text])


@dataclass
class Sheet:
    rows: Iterator[Row]
    remarks: Remarks = field(default_factory=Remarks)
    separator: str = ""  # between the cells of a text file; a space stands for any run of them
    name: str | None = None  # in a workbook
    # Counts, far quicker than reading them, the rows that surely belong to the first recording.
    # It is given a column of numbers, and the cells by column that would mark another recording.
    skim: Callable[[int, dict[int, str]], int] | None = None
