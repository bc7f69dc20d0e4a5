"""Tables in which sensors, or the steps of a heater, take turns row by row."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from meatnose.dataset.recording import Floats
from meatnose.errors import MeatnoseError
from meatnose.importing.cells import is_value, is_words, tidy
from meatnose.importing.column import Column
from meatnose.importing.headings import GROUPING_ROLES, Role, names_the_sensor, role_of
from meatnose.importing.sheet import HEAD_ROWS
from meatnose.importing.table import Table

_FEWEST_ROWS = 12
_LONGEST_CYCLE = 32  # in rows, where no column shows the cycle
# In a cycle, neighbouring rows differ by this many times more than the rows of one sensor do.
_CONTRAST = 8
# A smaller share of the level is only a converter's flicker.
_SMALLEST_JUMP = 0.05
KEEP_CYCLE = "If each row really is a whole frame, give --cycles keep."


def settle_cycle(table: Table, choice: str | None) -> None:
    """Stop at a column that says whose turn it is, or make a channel of each of its values."""
    open_columns = table.all(None) + table.all(Role.INDEX) + table.all(Role.UNUSED)
    keys = [column for column in open_columns if _marks_turns(column, table)]
    if choice == "keep" or not keys:
        return
    key = max(keys, key=lambda column: len(_turns(column)))
    if choice is None:
        raise MeatnoseError(
            f"{key} goes through {len(_turns(key))} values in turn, as if each row were one "
            "sensor's reading or one step of a heater's cycle. To make a channel of each of "
            f"those values, give --cycles split. {KEEP_CYCLE}"
        )
    _split(table, key, [each for each in _measured(table) if each not in keys])


def check_no_cycle(gas: list[Floats]) -> None:
    """Stop if the readings themselves take turns, although no column says so."""
    head = np.column_stack([values[:HEAD_ROWS] for values in gas])
    head = head[~np.isnan(head).any(axis=1)]
    lags = range(2, min(_LONGEST_CYCLE, len(head) // 3) + 1)
    if len(head) >= _FEWEST_ROWS and _jumps(head):
        for lag in lags:
            # Among so many lags a median could be small by chance, so most rounds must agree.
            differences = np.abs(head[lag:] - head[:-lag])
            if differences.any() and _is_calmer(head, np.quantile(differences, [0.8], axis=0)):
                raise MeatnoseError(
                    f"the readings repeat in a cycle of {lag} rows, as if sensors or a heater's "
                    "steps took turns, and no single column says whose turn it is. Save the log "
                    f"with a column for each of them. {KEEP_CYCLE}"
                )


def _measured(table: Table) -> list[Column]:
    columns = (column for column in table.columns if column.role in (None, Role.GAS))
    return [column for column in columns if not column.mostly(is_words)]


def _turns(column: Column) -> list[str]:
    return list(dict.fromkeys(column.cells.tolist()))


def _marks_turns(column: Column, table: Table) -> bool:
    cells = column.cells[:HEAD_ROWS].tolist()
    if names_the_sensor(column.heading) and (column.cells != cells[0]).any():
        is_reading = (
            column.role is None and column.mostly(is_value) and len(set(cells)) > len(cells) / 2
        )
        if not is_reading and len([each for each in _measured(table) if each is not column]) == 1:
            return True  # The sensors may also come in blocks, or in no fixed order.
    count, successions = len(set(cells)), len(set(pairwise(cells)))
    # In a cycle each value has one successor, except where a row was lost.
    if successions > count + len(cells) // 10:
        return False
    # A cycle comes round within a recording. A counter comes round only in the next one.
    if len(cells) <= 2 * count * (1 + np.count_nonzero(_new_recordings(table)[:HEAD_ROWS])):
        return False
    if not _is_restless(cells) or not (others := [c for c in _measured(table) if c is not column]):
        return False
    readings = np.nan_to_num(np.column_stack([c.numbers.values[:HEAD_ROWS] for c in others]))
    order = np.argsort(cells, kind="stable")
    # One column of readings beside a cycle is suspect in itself, so less contrast is enough.
    contrast = _CONTRAST if len(others) > 1 else 2
    return _is_calmer(readings, np.diff(readings[order], axis=0), contrast)


def _new_recordings(table: Table) -> NDArray[np.bool_]:
    starts = np.isin(np.arange(len(table.lines)), [table.row_under(at) for at in table.titles])
    for column in (each for each in table.columns if each.role in GROUPING_ROLES):
        starts[1:] |= (column.cells[1:] != column.cells[:-1]) & (column.cells[1:] != "")
    return starts


def _is_restless(cells: list[str]) -> bool:
    return 5 * sum(a != b for a, b in pairwise(cells)) > 4 * (len(cells) - 1)


def _jumps(readings: Floats) -> bool:
    steps = np.median(np.abs(np.diff(readings, axis=0)), axis=0)
    return bool((steps > _SMALLEST_JUMP * np.median(np.abs(readings), axis=0)).mean() > 0.5)


def _is_calmer(readings: Floats, differences: Floats, contrast: int = _CONTRAST) -> bool:
    """Whether in most channels `differences` are far smaller than those between neighbours."""
    steps = np.median(np.abs(np.diff(readings, axis=0)), axis=0)
    return bool((contrast * np.median(np.abs(differences), axis=0) < steps).mean() >= 0.5)


def _split(table: Table, key: Column, measured: list[Column]) -> None:
    """Each round becomes one row, which takes its time and its label from the round's first."""
    places = {turn: place for place, turn in enumerate(_turns(key))}
    turns = np.array([places[cell] for cell in key.cells.tolist()])
    if not _is_restless(key.cells.tolist()) or len(places) > HEAD_ROWS:
        raise MeatnoseError(f"the values of {key} do not take turns. Sort the rows by time.")
    starts = (np.diff(turns, prepend=len(places)) <= 0) | _new_recordings(table)
    rounds, key.role = np.cumsum(starts) - 1, Role.UNUSED
    columns = [each.without(~starts) for each in table.columns if each not in measured]
    for column in measured:
        grid = np.full((len(places), rounds[-1] + 1), "", column.cells.dtype)
        grid[turns, rounds] = column.cells
        for turn, cells in zip(map(tidy, places), grid, strict=True):
            is_alone = len(measured) == 1 and is_words(turn)
            name = turn if is_alone else f"{column.name or f's{column.number}'}_{turn}"
            role = (is_alone and role_of(name)) or Role.GAS
            lines = columns[0].lines
            columns.append(
                replace(column, heading=name, given="", cells=cells, lines=lines, role=role)
            )
    table.columns, table.stamps = columns, table.stamps and table.stamps.without(~starts)
    table.remarks.add(f"made a channel of each value of {key}", table.lines[0])
