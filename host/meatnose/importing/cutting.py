"""Cutting a table's rows into recordings."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meatnose.dataset.recording import Floats
from meatnose.errors import MeatnoseError
from meatnose.importing.cells import tidy
from meatnose.importing.clock import spread_repeats, typical_step
from meatnose.importing.gaps import bridge, is_occasional
from meatnose.importing.headings import GROUPING_ROLES, Role
from meatnose.importing.numbers import NumberReader
from meatnose.importing.options import ImportOptions
from meatnose.importing.roles import Roles
from meatnose.importing.sizes import check_frame_count, check_recording_count
from meatnose.importing.table import Cells, Table

Rows = NDArray[np.intp]

_SUMMARY_ROWS = 3
_LATE_STEPS = 2.5
# A pause is longer than both of these.
_PAUSE_STEPS = 10
_PAUSE_S = 10.0


class Stretch(NamedTuple):
    rows: Rows
    time_s: Floats
    fields: dict[str, str]  # its recording, label, specimen and day, where the table gives them


def cut(
    roles: Roles,
    numbers: NumberReader,
    clock: Floats | None,
    options: ImportOptions,
    titles_are_labels: bool,
) -> list[Stretch]:
    table = roles.table
    fields = _fields(roles)
    marks = {} if clock is not None else _restarts(roles, numbers)
    if titles_are_labels:
        if (text := table.first_text) and text.line < table.lines[-1]:
            raise MeatnoseError(
                f"line {text.line} may be the title of another class. If so, write it as "
                "'Label: NAME'; if not, delete it or give --label."
            )
        titles = np.full(len(table.lines), "", np.dtypes.StringDType())
        for row, title in table.titles.items():
            titles[row : row + 1] = title
        fields[Role.LABEL] = _filled_down(titles)
    else:
        marks |= {
            row: f"comes the title {title!r}, which is a label if nothing else gives one"
            for row, title in table.titles.items()
            if row
        }
    groups = _groups(fields, table, clock, list(table.titles) if titles_are_labels else [])
    check_recording_count(len(groups))
    stretches = []
    for group in groups:
        given = {str(role): cells[group[0]] for role, cells in fields.items() if cells[group[0]]}
        for rows, seconds in _unbroken(group, clock, marks, table, options):
            _check_length(table.lines[rows], given)
            time_s = _times(table.lines[rows], seconds, options)
            late = rows[1:][np.diff(time_s) > _LATE_STEPS * typical_step(time_s)]
            table.remarks.add("kept a row that comes late", *table.lines[late].tolist())
            stretches.append(Stretch(rows, time_s, given))
    return stretches


def _restarts(roles: Roles, numbers: NumberReader) -> dict[int, str]:
    """The signs of a reboot in a log with no clock, by row."""
    marks = dict.fromkeys(roles.table.repeated_headers, "the header comes again")
    for column in roles.all(Role.INDEX):
        steps = np.diff(numbers.read(column).values)
        if (steps > 0).sum() > (steps < 0).sum():
            marks |= {int(row) + 1: f"{column} starts again" for row in np.flatnonzero(steps < 0)}
    return marks


def _fields(roles: Roles) -> dict[Role, Cells]:
    """People write a label once, or merge its cells, so it holds down to the next recording."""
    table = roles.table
    fields: dict[Role, Cells] = {}
    for role in GROUPING_ROLES:
        if column := roles.one(role):
            cells = column.cells.tolist()
            tidied = {cell: tidy(cell) for cell in set(cells)}
            texts = np.array([tidied[cell] for cell in cells], column.cells.dtype)
            if is_occasional(len(empty := np.flatnonzero(texts == "")), len(texts)):
                texts[0] = next(filter(None, texts))
                table.remarks.add(f"filled in an empty {role}", *table.lines[empty].tolist())
            fields[role] = _filled_down(texts, fields.get(Role.RECORDING))
    return fields


def _changes(cells: Cells) -> Rows:
    return np.flatnonzero(cells[1:] != cells[:-1]) + 1


def _filled_down(cells: Cells, within: Cells | None = None) -> Cells:
    fresh = cells != ""
    if within is not None:
        fresh[_changes(within)] = True
    return cells[np.maximum.accumulate(np.where(fresh, np.arange(len(cells)), 0))]


def _groups(
    fields: dict[Role, Cells], table: Table, clock: Floats | None, starts: list[int]
) -> list[Rows]:
    count = len(table.lines)
    edges = {*starts}.union(*(_changes(cells).tolist() for cells in fields.values())) - {0, count}
    runs = np.split(np.arange(count), sorted(edges))
    if (names := fields.get(Role.RECORDING)) is None:
        return runs
    for row in sorted(edges):
        if names[row] == names[row - 1] and not (clock is not None and clock[row] < clock[row - 1]):
            raise MeatnoseError(
                f"on line {table.lines[row]} the label, specimen or day changes within recording "
                f"{names[row]!r}. Mend it, or drop one of those columns with --columns."
            )
    if clock is None:
        return runs
    # With a clock to check them by, a recording's rows need not be next to each other.
    merged: dict[tuple[str, ...], list[Rows]] = {}
    for run in runs:
        merged.setdefault(tuple(cells[run[0]] for cells in fields.values()), []).append(run)
    return [np.concatenate(parts) for parts in merged.values()]


def _unbroken(
    rows: Rows, clock: Floats | None, marks: dict[int, str], table: Table, options: ImportOptions
) -> Iterator[tuple[Rows, Floats | None]]:
    """The rows oldest first, in parts where the log was interrupted."""
    seconds = None
    if clock is not None:
        # Rows of averages often have no heading, but never a time.
        timed = np.flatnonzero(~np.isnan(clock[rows]))
        if len(timed) and 1 < len(rows) - timed[-1] <= 1 + _SUMMARY_ROWS:
            rows, untimed = np.split(rows, [timed[-1] + 1])
            table.remarks.add("skipped a last row with no time", *table.lines[untimed].tolist())
        seconds = bridge(clock[rows], table.lines[rows], "the time", table.remarks)
        if np.sign(np.diff(seconds)).sum() < 0:
            rows, seconds = rows[::-1], seconds[::-1]
            table.remarks.add(
                "read upwards, since the newest row comes first", table.lines[rows[-1]]
            )
    marked = np.flatnonzero(np.isin(rows[1:], list(marks))) + 1
    breaks = {int(at): marks[rows[at]] for at in marked} | _clock_breaks(seconds)
    places = sorted(breaks)
    if places and options.breaks is None:
        raise MeatnoseError(
            f"at line {table.lines[rows[places[0]]]} {breaks[places[0]]}. If a new recording "
            "begins there, give --breaks split; if the same one goes on, --breaks join."
        )
    action = "began a new recording" if options.breaks == "split" else "joined across a break"
    table.remarks.add(action, *table.lines[rows[places]].tolist())
    if options.breaks == "split":
        for part in np.split(np.arange(len(rows)), places):
            yield rows[part], None if seconds is None else seconds[part]
    elif seconds is not None and places:
        steps = np.diff(seconds, prepend=seconds[0])
        yield rows, np.where(steps < 0, typical_step(seconds), steps).cumsum()
    else:
        yield rows, seconds


def _clock_breaks(seconds: Floats | None) -> dict[int, str]:
    if seconds is None:
        return {}
    steps = np.diff(seconds)
    pause_s = max(_PAUSE_S, _PAUSE_STEPS * typical_step(seconds))
    return {
        int(at) + 1: f"the time {'jumps' if steps[at] > 0 else 'goes back'} by {abs(steps[at]):g} s"
        for at in np.flatnonzero((steps < 0) | (steps > pause_s))
    }


def _check_length(lines: NDArray[np.int64], fields: dict[str, str]) -> None:
    check_frame_count(len(lines))
    if len(lines) < 2:
        named = "".join(f" with {field} {value!r}" for field, value in fields.items())
        raise MeatnoseError(
            f"the recording on line {lines[0]}{named} has only one row. Mend a cell that is "
            "misspelt; if a column cuts the rows up wrongly, drop that with --columns."
        )


def _times(lines: NDArray[np.int64], seconds: Floats | None, options: ImportOptions) -> Floats:
    count = len(lines)
    if rate_hz := options.rate_hz or (options.duration_s and count / options.duration_s):
        return np.round(np.arange(count) / rate_hz, 6)
    if seconds is None:
        raise MeatnoseError(
            "it has no time column. Give --rate or --duration, or name the column time_s "
            "with --columns."
        )
    if not typical_step(seconds):
        raise MeatnoseError(
            f"the time never advances from line {lines[0]}. Give --rate or --duration."
        )
    return spread_repeats(seconds)
