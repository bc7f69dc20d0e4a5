"""A spreadsheet counts up when a cell is dragged down, so that pork25 becomes pork26 and pork27."""

import re
from collections.abc import Collection, Iterator, Sequence

from meatnose.dataset.names import spelling_key

Cell = tuple[int, str]  # a row's number, and its text
_NUMBERED = re.compile(r"(.*?)([0-9]{1,9})(\D*)", re.DOTALL)


def series_in(column: Sequence[Cell]) -> Iterator[list[Cell]]:
    """Each run of two or more cells that differ only in a number, which goes up by one."""
    run: list[Cell] = []
    expected = None
    for cell in column:
        parts = _NUMBERED.fullmatch(spelling_key(cell[1]))
        found = parts and (parts[1], int(parts[2]), parts[3])
        if not found or found != expected:
            if len(run) > 1:
                yield run
            run = []
        run.append(cell)
        expected = found and (found[0], found[1] + 1, found[2])
    if len(run) > 1:
        yield run


def filled_labels(column: Sequence[Cell], known: Collection[str]) -> dict[int, str]:
    """The rows whose label is new and continues a series, each with the label that began it."""
    keys = set(map(spelling_key, known))
    filled: dict[int, str] = {}
    for series in series_in(column):
        old = [cell for cell in series if spelling_key(cell[1]) in keys]
        # Dragging a cell upwards counts down, so a series may also end at the cell that was typed.
        first = old[0] if old else series[-1] if _is_rounder(series[-1], series[0]) else series[0]
        filled |= {cell[0]: first[1] for cell in series if cell != first and cell not in old}
    return filled


def _is_rounder(cell: Cell, other: Cell) -> bool:
    def is_round(text: str) -> bool:
        return bool(re.search(r"[05]\D*$", text))

    return is_round(cell[1]) and not is_round(other[1])
