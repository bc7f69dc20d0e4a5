"""Reading a time column as seconds, and dates as days."""

import re
from contextlib import suppress
from datetime import datetime

import numpy as np

from meatnose.dataset.recording import Floats
from meatnose.errors import MeatnoseError
from meatnose.importing.cells import TIME, date_in, is_missing
from meatnose.importing.column import Column
from meatnose.importing.headings import time_unit_in
from meatnose.importing.options import SECONDS_IN, ImportOptions

_DAY_S = SECONDS_IN["days"]
# The years 2001 to 2096, as Unix counts them and as spreadsheets do.
EPOCH_S = (1e9, 4e9)
_SPREADSHEET_DAYS = (36_892, 71_589)
# A step within this range is taken for seconds. Any other could be milliseconds or days.
_PLAIN_STEPS_S = (0.005, 5)
_LARGEST_TIME = 2.0**64
_DATE_ORDERS = (
    *("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y", "%y %m %d", "%Y%m%d"),
    *("%d %b %Y", "%d %b %y", "%b %d %Y"),
)


def read_clock(column: Column, dates: Column | None, options: ImportOptions) -> tuple[Floats, str]:
    """Seconds from any origin, NaN where a cell is empty, and how the column was read."""
    if column.mostly(TIME.fullmatch):
        return _read_times(column, dates, options), "times of day"
    values = column.strict_values()
    if (np.abs(values) > _LARGEST_TIME).any():
        raise MeatnoseError(f"the numbers in {column} are too large for times. Give --rate.")
    steps = np.abs(np.diff(values))
    if not (steps > 0).any():
        raise MeatnoseError(f"the time in {column} never advances. Give --rate or --duration.")
    origin, step = float(np.nanmin(values)), float(np.median(steps[steps > 0]))
    statements = map(time_unit_in, (column.given, column.numbers.unit, column.heading))
    stated = options.time_unit or next(filter(None, statements), None)
    unit = stated or _evident_unit(column, origin, step) or ("s" if options.gives_timing else "")
    if not unit:
        raise MeatnoseError(
            f"the time in {column} goes up in steps of {step:g} and states no unit. "
            f"Give --time-unit with one of {', '.join(SECONDS_IN)}."
        )
    # A spreadsheet's days carry no more than milliseconds.
    return np.round((values - origin) * SECONDS_IN[unit], 3 if unit == "days" else 6), f"in {unit}"


def _evident_unit(column: Column, origin: float, step: float) -> str | None:
    # Edge Impulse's CSV counts milliseconds. But a step of 60 or 120 could well be seconds.
    if (column.number, column.name) == (1, "timestamp") and step >= max(50, origin) and step % 60:
        return "ms"
    for unit in ("s", "ms", "us", "ns"):
        if EPOCH_S[0] <= origin * SECONDS_IN[unit] <= EPOCH_S[1] and step * SECONDS_IN[unit] <= 60:
            return unit
    if _SPREADSHEET_DAYS[0] <= origin <= _SPREADSHEET_DAYS[1] and step < _PLAIN_STEPS_S[0]:
        return "days"
    return "s" if _PLAIN_STEPS_S[0] <= step <= _PLAIN_STEPS_S[1] else None


def _read_times(column: Column, dates: Column | None, options: ImportOptions) -> Floats:
    cells: list[str] = column.cells.tolist()
    seconds = np.full(len(cells), np.nan)
    for row, cell in enumerate(cells):
        # Spreadsheets write midnight as the date alone.
        if match := TIME.fullmatch(cell) or TIME.fullmatch(f"{date_in(cell)} 00:00:00"):
            seconds[row] = _time_of_day(match, column, options)
        elif not is_missing(cell):
            raise MeatnoseError(
                f"{column.cell(row)}, which is not a time. Mend or empty the cell, or give --rate."
            )
    read = ~np.isnan(seconds)
    steps = np.diff(seconds[read], prepend=seconds[read][0])
    midnights = -np.round(steps / _DAY_S)
    dated = dates if dates and not column.mostly(date_in) else column
    if (days := day_numbers(dated.cells[read].tolist(), np.sign(steps).sum() < 0)) is not None:
        # Some rigs read the date only once, so the clock may still pass midnight.
        midnights[np.abs(steps) < _DAY_S - SECONDS_IN["h"]] = 0
        changes = np.diff(days, prepend=days[0])
        midnights = np.where(changes, changes, midnights)
    seconds[read] += _DAY_S * np.cumsum(midnights)
    seconds -= np.nanmin(seconds)
    return seconds.round(6)


def _time_of_day(match: re.Match[str], column: Column, options: ImportOptions) -> float:
    """In seconds, less any offset from UTC."""
    clock = match["clock"]
    parts = re.split("[:.,]", clock)
    if clock.count(":") == 1:
        if len(parts) == 3 or options.time_unit == "s":
            parts = ["0", *parts]
        elif not (match["date"] or match["half"] or options.time_unit == "min"):
            raise MeatnoseError(
                f"{clock} in {column} could be minutes and seconds, or hours and minutes. "
                "Give --time-unit s or --time-unit min."
            )
    hours, minutes, seconds, fraction = [*parts, "0", "0"][:4]
    hour = float(hours) % 12 + 12 * (match["half"][0] in "pP") if match["half"] else float(hours)
    if clock.count(":") == 3:  # 12:00:01:50 counts milliseconds
        fraction = fraction.zfill(3)
    offset = match["offset"] or "+0000"
    minute = float(minutes) - int(offset[:3]) * 60 - int(offset[0] + offset[-2:])
    return 3600 * hour + 60 * minute + float(f"{seconds}.{fraction}")


def day_numbers(cells: list[str], newest_first: bool = False) -> Floats | None:
    """Each row's day, from any origin, or None with no dates. An empty cell repeats the last."""
    dates = {cell: date_in(cell) for cell in dict.fromkeys(cells)}
    distinct = [date for date in dict.fromkeys(dates.values()) if date]
    if not distinct:
        return None
    # Drop the weekday, and cut the month's name to three letters.
    parts = [" ".join(re.findall(r"\d+|(?<![^\W\d])[^\W\d]{3}", date)[-3:]) for date in distinct]
    readings = []
    for order in _DATE_ORDERS:
        with suppress(ValueError):
            readings.append([datetime.strptime(each, order).toordinal() for each in parts])
    # In another language each change counts as one day, which is enough to show a break.
    counted = [-day if newest_first else day for day in range(len(distinct))]
    # Whether 01/02 is in January or February, a log's next date is the nearest one.
    days = min(readings, key=lambda each: np.abs(np.diff(each)).sum(), default=counted)
    numbers = dict(zip(distinct, days, strict=True))
    latest = days[0]
    return np.array([latest := numbers.get(dates[cell], latest) for cell in cells], float)


def typical_step(seconds: Floats) -> float:
    """The median step forwards. `np.median` takes five times as long on a short recording."""
    steps = seconds[1:] - seconds[:-1]
    steps = np.sort(steps[steps > 0])
    return float(steps[(len(steps) - 1) // 2] + steps[len(steps) // 2]) / 2 if len(steps) else 0.0


def spread_repeats(seconds: Floats) -> Floats:
    """Times from 0, with the frames that share a tick of a coarse clock spread evenly over it."""
    rows = np.arange(len(seconds))
    ticks = np.flatnonzero(np.diff(seconds, prepend=-np.inf))
    if len(ticks) < len(seconds):
        # The log may begin and end in the middle of a tick, so the ends take the others' pace.
        whole = ticks[1:] if len(ticks) > 2 else ticks
        pace = np.median(np.diff(seconds[whole]) / np.diff(whole))
        inside = np.clip(rows, whole[0], whole[-1])
        seconds = np.interp(inside, whole, seconds[whole]) + (rows - inside) * pace
    return np.round(seconds - float(seconds[0]), 6)
