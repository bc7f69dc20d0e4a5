"""Reading a time column as seconds."""

import re

import numpy as np

from meatnose.dataset.recording import Floats
from meatnose.errors import MeatnoseError
from meatnose.importing.cells import DATE, TIME, is_missing
from meatnose.importing.headings import time_unit_in
from meatnose.importing.numbers import NumberReader, sample_of
from meatnose.importing.options import SECONDS_IN, ImportOptions
from meatnose.importing.table import Column, Table

_DAY_S = SECONDS_IN["days"]
# The years 2001 to 2096, as Unix counts them and as spreadsheets do.
EPOCH_S = (1e9, 4e9)
_SPREADSHEET_DAYS = (36_892, 71_589)
# With no unit stated, other steps than these are as likely to be milliseconds or days.
_PLAIN_STEPS_S = (0.005, 5)
_LARGEST_TIME = 2.0**64


def read_clock(
    column: Column, table: Table, numbers: NumberReader, options: ImportOptions
) -> tuple[Floats, str]:
    """Seconds from any origin, NaN where a cell is empty, and how the column was read."""
    sample = sample_of(column)
    if 2 * sum(bool(TIME.fullmatch(cell)) for cell in sample) > len(sample):
        return _read_times(column, table, options), "times of day"
    values, unit, _ = numbers.read_strictly(column)
    if (np.abs(values) > _LARGEST_TIME).any():
        raise MeatnoseError(f"the numbers in {column} are too large for times. Give --rate.")
    steps = np.abs(np.diff(values))
    if not (steps > 0).any():
        raise MeatnoseError(f"the time in {column} never advances. Give --rate or --duration.")
    origin, step = float(np.nanmin(values)), float(np.median(steps[steps > 0]))
    stated = options.time_unit or time_unit_in(unit) or time_unit_in(column.name)
    unit = stated or _evident_unit(origin, step) or ("s" if options.gives_timing else "")
    if not unit:
        raise MeatnoseError(
            f"the time in {column} goes up in steps of {step:g} and states no unit. "
            f"Give --time-unit ({', '.join(SECONDS_IN)})."
        )
    # A spreadsheet's days carry no more than milliseconds.
    return np.round((values - origin) * SECONDS_IN[unit], 3 if unit == "days" else 6), f"in {unit}"


def _evident_unit(origin: float, step: float) -> str | None:
    for unit in ("s", "ms", "us"):
        if EPOCH_S[0] <= origin * SECONDS_IN[unit] <= EPOCH_S[1] and step * SECONDS_IN[unit] <= 60:
            return unit
    if _SPREADSHEET_DAYS[0] <= origin <= _SPREADSHEET_DAYS[1] and step < _PLAIN_STEPS_S[0]:
        return "days"
    return "s" if _PLAIN_STEPS_S[0] <= step <= _PLAIN_STEPS_S[1] else None


def _read_times(column: Column, table: Table, options: ImportOptions) -> Floats:
    import pandas as pd  # slow to load, and most logs need none of it

    cells: list[str] = column.cells.tolist()
    # Spreadsheets write midnight as the date alone.
    matches = [
        TIME.fullmatch(f"{cell} 00:00:00" if DATE.fullmatch(cell) else cell) for cell in cells
    ]
    known = [match for match in matches if match]
    dated = all(re.match(r"\d{4}-\d\d-\d\d[T ]\d\d:", match[0]) for match in known)
    moments = pd.to_datetime(
        [match[0] if match and dated else "" for match in matches],
        format="ISO8601",
        utc=True,
        errors="coerce",
    )
    if len(moments.dropna()) == len(known):
        seconds = np.array((moments - moments.min()).total_seconds())
    else:
        # Only steps matter, so the clock is enough, and 01/02/2026 needs no guess.
        clocks = [_full_clock(match, column, options) if match else "" for match in matches]
        seconds = np.array(pd.to_timedelta(clocks, errors="coerce").total_seconds())
        read = ~np.isnan(seconds)
        seconds[read] = np.unwrap(seconds[read], period=_DAY_S)
    for row in np.flatnonzero(np.isnan(seconds)):
        if not is_missing(cells[row]):
            raise MeatnoseError(
                f"line {table.lines[row]}, {column} holds {cells[row][:40]!r}, which is not a "
                "time. Mend or empty the cell, or give --rate."
            )
    return seconds


def _full_clock(match: re.Match[str], column: Column, options: ImportOptions) -> str:
    """The time as hours:minutes:seconds.fraction on a 24-hour clock."""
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
    if match["half"]:
        hours = str(int(hours) % 12 + 12 * (match["half"].lower() == "pm"))
    if clock.count(":") == 3:  # 12:00:01:50 counts milliseconds
        fraction = fraction.zfill(3)
    return f"{hours}:{minutes}:{seconds}.{fraction}"


def typical_step(seconds: Floats) -> float:
    steps = np.diff(seconds)
    return float(np.median(steps[steps > 0])) if (steps > 0).any() else 0.0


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
