"""Cutting a table's rows into recordings."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meatnose.dataset.recording import Floats
from meatnose.errors import MeatnoseError
from meatnose.importing.cells import tidy
from meatnose.importing.clock import day_numbers, spread_repeats, typical_step
from meatnose.importing.column import Cells
from meatnose.importing.damage import STRAY_TIME, bridge
from meatnose.importing.headings import GROUPING_ROLES, Role
from meatnose.importing.options import SECONDS_IN, ImportOptions
from meatnose.importing.sheet import is_occasional
from meatnose.importing.sizes import check_frame_count, check_recording_count
from meatnose.importing.table import Table

Rows = NDArray[np.intp]

_SUMMARY_ROWS = 3
_LATE_STEPS = 2.5
# A pause is longer than both of these.
_PAUSE_STEPS = 10
_PAUSE_S = 10.0
# Rows may share a time stamp for up to a minute. A stamp that lasts longer is a recording's start.
_COARSEST_TICK_S = 60.0


class Stretch(NamedTuple):
    rows: Rows
    time_s: Floats
    fields: dict[str, str]  # its recording, label, specimen and day, where the table gives them


def cut(
    table: Table, clock: Floats | None, options: ImportOptions, titles_are_labels: bool
) -> list[Stretch]:
    fields, marks = _fields(table), _interruptions(table, clock)
    titles = {table.row_under(line): title for line, title in table.titles.items()}
    if titles_are_labels:
        if (line := table.first_text_line) and line < table.lines[-1]:
            raise MeatnoseError(
                f"line {line} may be the title of another class. If so, write it as "
                "'Label: NAME'; if not, delete it or give --label."
            )
        labels = np.full(len(table.lines), "", np.dtypes.StringDType())
        for row, title in titles.items():
            labels[row : row + 1] = title
        fields[Role.LABEL] = _filled_down(labels)
    else:
        mark = "comes the title {!r} (if titles name the classes, give no other label)"
        marks |= {row: mark.format(title) for row, title in titles.items()}
    starts = list(titles) if titles_are_labels else []
    groups = _groups(np.arange(len(table.lines)), fields, table, clock, starts)
    if lone := [int(group[0]) for group in groups if len(group) == 1]:
        _skip_lone_rows(table, lone)
        rest = np.delete(np.arange(len(table.lines)), lone)
        groups = _groups(rest, fields, table, clock, starts)
    stretches, lone = [], []
    for group in groups:
        given = {str(role): cells[group[0]] for role, cells in fields.items() if cells[group[0]]}
        for rows, seconds in _unbroken(group, clock, marks, table, options):
            check_frame_count(len(rows))
            if len(rows) == 1:
                lone.append(int(rows[0]))
                continue
            time_s = _times(table.lines[rows], seconds, options)
            late = rows[1:][np.diff(time_s) > _LATE_STEPS * typical_step(time_s)]
            table.remarks.add("kept a row that comes late", *table.lines[late].tolist())
            stretches.append(Stretch(rows, time_s, given))
    _skip_lone_rows(table, lone)
    return stretches


def _skip_lone_rows(table: Table, rows: list[int]) -> None:
    lines = table.lines[rows].tolist()
    if not is_occasional(len(rows), len(table.lines)):
        raise MeatnoseError(
            f"{len(rows):,} recordings, the first on line {lines[0]}, have only one row. A "
            "recording needs its frames in successive rows, with one label. A table with one "
            "sample in each row, or with its rows shuffled, cannot be imported."
        )
    table.remarks.add("skipped a row that would be a recording by itself", *lines)


def _interruptions(table: Table, clock: Floats | None) -> dict[int, str]:
    """The rows at which something other than the clock shows a break, each with the reason."""
    marks = {}
    if (dates := table.one(Role.DATE)) and (days := day_numbers(dates.cells.tolist())) is not None:
        explained = 0 if clock is None else 1 + np.abs(np.diff(clock)) / SECONDS_IN["days"]
        rows = np.flatnonzero(np.abs(np.diff(days)) > explained) + 1
        if 2 * len(rows) < len(days):  # A log with a row a day changes its date all the time.
            marks = dict.fromkeys(rows.tolist(), "the date changes")
    if clock is not None:
        return marks
    marks |= dict.fromkeys(map(table.row_under, table.repeated_headers), "the header comes again")
    for column in table.all(Role.INDEX):
        steps = np.diff(column.numbers.values)
        if (steps > 0).sum() > (steps < 0).sum():
            marks |= {int(row) + 1: f"{column} starts again" for row in np.flatnonzero(steps < 0)}
    return marks


def _fields(table: Table) -> dict[Role, Cells]:
    """An empty cell repeats the one above, since people write a label once or merge its cells."""
    fields: dict[Role, Cells] = {}
    for role in GROUPING_ROLES:
        if column := table.one(role):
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
    rows: Rows, fields: dict[Role, Cells], table: Table, clock: Floats | None, starts: list[int]
) -> list[Rows]:
    changes = (_changes(cells[rows]).tolist() for cells in fields.values())
    edges = sorted({*np.searchsorted(rows, starts).tolist()}.union(*changes) - {0, len(rows)})
    names = fields.get(Role.RECORDING)
    check_recording_count(len(edges) + 1 if names is None else len(set(names.tolist())))
    runs = np.split(rows, edges)
    if names is None:
        return runs
    for above, row in ((rows[edge - 1], rows[edge]) for edge in edges):
        if names[row] == names[above] and not (clock is not None and clock[row] < clock[above]):
            raise MeatnoseError(
                f"on line {table.lines[row]} the label, specimen or day changes within recording "
                f"{names[row]!r}. Mend that line, or give each recording a name of its own."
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
    seconds, jumps = None, {}
    if clock is not None:
        # A row of averages under the table may lack a heading, but it never has a time.
        timed = np.flatnonzero(~np.isnan(clock[rows]))
        if len(timed) and 1 < len(rows) - timed[-1] <= 1 + _SUMMARY_ROWS:
            rows, untimed = np.split(rows, [timed[-1] + 1])
            table.remarks.add("skipped a last row with no time", *table.lines[untimed].tolist())
        seconds = bridge(clock[rows], table.lines[rows], "the time", table.remarks)
        if np.sign(np.diff(seconds)).sum() < 0:
            rows, seconds = rows[::-1], seconds[::-1]
            table.remarks.add(
                "read the rows upwards, since the oldest is last", table.lines[rows[0]]
            )
        jumps = _clock_breaks(seconds)
        # One row beyond a break at either end is left from another run, or from an unset clock.
        ends = [end for end, at in ((0, 1), (-1, len(rows) - 1)) if at in jumps and len(rows) > 4]
        if ends:
            table.remarks.add(STRAY_TIME, *table.lines[rows[ends]].tolist())
            rows, seconds = np.delete(rows, ends), np.delete(seconds, ends)
            jumps = _clock_breaks(seconds)
    lower = np.maximum(rows[:-1], rows[1:])  # A mark lies above its row in the file.
    marked = np.flatnonzero(np.isin(lower, list(marks)))
    breaks = {int(at) + 1: marks[lower[at]] for at in marked} | jumps
    places = sorted(breaks)
    if places and options.breaks is None:
        raise MeatnoseError(
            f"at line {table.lines[rows[places[0]]]} {breaks[places[0]]}. If a new recording "
            "begins there, give --breaks split. If the same one goes on, give --breaks join, "
            "which keeps a pause as long as the clock says. Add --rate if the clock was only set."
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


def _clock_breaks(seconds: Floats) -> dict[int, str]:
    steps = np.diff(seconds)
    pause_s = max(_PAUSE_S, _PAUSE_STEPS * typical_step(seconds))
    if 2 * np.count_nonzero(steps) < len(steps):
        pause_s = min(pause_s, _COARSEST_TICK_S)
    return {
        int(at) + 1: f"the time {'jumps' if steps[at] > 0 else 'goes back'} by {abs(steps[at]):g} s"
        for at in np.flatnonzero((steps < 0) | (steps > pause_s))
    }


def _times(lines: NDArray[np.int64], seconds: Floats | None, options: ImportOptions) -> Floats:
    count = len(lines)
    if rate_hz := options.rate_hz or (options.duration_s and count / options.duration_s):
        return np.round(np.arange(count) / rate_hz, 6)
    if seconds is None:
        raise MeatnoseError(
            "no time column was found. Give --rate or --duration. If a column holds the time in "
            "seconds, give --columns N=time_s with its number."
        )
    if not typical_step(seconds):
        raise MeatnoseError(f"the time never moves from line {lines[0]}. Give --rate.")
    return spread_repeats(seconds)
