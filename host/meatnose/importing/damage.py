"""Skipping rows that are no frames, bridging a missing reading, and refusing a real gap."""

import numpy as np
from numpy.typing import NDArray

from meatnose.dataset.recording import Floats
from meatnose.errors import MeatnoseError
from meatnose.importing.clock import typical_step
from meatnose.importing.headings import Role
from meatnose.importing.sheet import Remarks, is_occasional
from meatnose.importing.table import Table

Mask = NDArray[np.bool_]

STRAY_TIME = "skipped a row whose time does not fit the rows around it"
_LONGEST_BRIDGE_FRAMES = 3
_LONGEST_STRAY_RUN = 3
# A reading this many times larger or smaller than both its neighbours is in the wrong column.
_OUT_OF_LINE = 2


def skip_damaged_rows(table: Table) -> None:
    gas = table.all(Role.GAS)
    if any(np.isnan(column.numbers.values).any() for column in gas):
        # "nan" is a frame that the rig failed to read. A blank or a formula's error is no frame.
        blank = [(each.cells == "") | np.strings.startswith(each.cells, "#") for each in gas]
        if not (empty := np.all(blank, axis=0)).all():
            table.skip(empty, "skipped an empty row, with no gas reading")
    table.skip(_torn(table), "skipped a torn row")


def _torn(table: Table) -> Mask:
    """The rows that show a sign of damage, and whose readings are also unlike their neighbours'.

    The sign is an empty cell in a column that is usually filled, or a skipped line just above.
    A reading that only stands out may be a real spike, so it is kept.
    """
    count = len(table.lines)
    complete = [each for each in table.all(Role.GAS) if not np.isnan(each.numbers.values).any()]
    signs = [column.cells == "" for column in table.columns if column not in complete]
    signs.append(np.diff(table.lines, prepend=table.lines[0]) > 1)
    suspect, torn = np.zeros(count, bool), np.zeros(count, bool)
    for sign in signs:
        suspect |= sign & is_occasional(int(sign.sum()), count)
    whole, rows = np.flatnonzero(~suspect), np.flatnonzero(suspect)
    if len(rows) and len(whole):
        places = np.searchsorted(whole, rows)
        neighbours = whole[np.clip([places - 1, places], 0, len(whole) - 1)]
        for column in table.all(Role.GAS):
            values = column.numbers.values
            size, (low, high) = np.abs(values[rows]), np.sort(np.abs(values[neighbours]), axis=0)
            is_apart = (size * _OUT_OF_LINE < low) | (size > high * _OUT_OF_LINE)
            # A channel near zero doubles all the time, so the step must be unusual for it too.
            usual = 10 * np.median(np.abs(np.diff(np.nan_to_num(values[whole]), prepend=0)))
            torn[rows] |= is_apart & (np.abs(values[rows] - values[neighbours]) > usual).all(axis=0)
    return torn


def skip_strays(table: Table, clock: Floats) -> Floats:
    """Skip the rows whose times are out of order, and return the times of the rest."""
    table.skip(stray := stray_times(clock), STRAY_TIME)
    return clock[~stray]


def stray_times(clock: Floats) -> Mask:
    """The rows of each short run after which the clock goes on where it left off.

    In 10, 11, 3, 13, 14 the 3 is stray. In 10, 11, 0, 1, 2 the clock has started again.
    """
    stray, timed = np.zeros(len(clock), bool), np.flatnonzero(~np.isnan(clock))
    seconds = clock[timed] * (-1 if np.sign(np.diff(clock[timed])).sum() < 0 else 1)
    # Whether a run is too early or too late, the clock steps back at one of its two ends.
    backs = np.flatnonzero(np.diff(seconds) < 0) + 1
    step = typical_step(seconds) if len(backs) else 0
    least = 0 if 2 * np.count_nonzero(np.diff(seconds)) < len(seconds) else step / 2
    for length in range(1, _LONGEST_STRAY_RUN + 1):
        for offset in (0, length):
            first = backs[(backs > offset) & (backs - offset + length < len(seconds))] - offset
            run = first + np.arange(length)[:, None]
            before, after = seconds[first - 1], seconds[first + length]
            outside = np.maximum(before - seconds[run], seconds[run] - after).min(axis=0)
            resumes = (least <= after - before) & (after - before <= 2 * (length + 1) * step)
            found = resumes & (outside > 2 * (length - 1) * step)
            stray[timed[run[:, found]]] = True
            backs = np.setdiff1d(backs, first[found] + offset)
    return stray & is_occasional(int(stray.sum()), len(stray))


def rows_with_readings(gas: Floats, may_start_late: bool) -> slice:
    """A recording's rows, without a gap at either end that is too long to bridge."""
    start, stop, missing = 0, len(gas), np.isnan(gas)
    if not missing.any():
        return slice(None)
    # Any number of rows may go if they hold no reading, but only a few if they hold some.
    for lacking, most in ((gas.shape[1], len(gas)), (1, len(gas) // 10)):
        kept = np.flatnonzero(missing[start:stop].sum(axis=1) < lacking) + start
        if len(kept) > 1 and may_start_late and _LONGEST_BRIDGE_FRAMES < kept[0] - start <= most:
            start = kept[0]
        if len(kept) > 1 and _LONGEST_BRIDGE_FRAMES < stop - 1 - kept[-1] <= most:
            stop = kept[-1] + 1
    return slice(start, stop)


def bridge(values: Floats, lines: NDArray[np.int64], what: str, remarks: Remarks) -> Floats:
    """Fill each missing value from its neighbours."""
    missing = np.isnan(values)
    if not missing.any():
        return values
    edges = np.flatnonzero(np.diff(missing, prepend=False, append=False))
    starts, lengths = edges[::2], edges[1::2] - edges[::2]
    option = "give --rate" if what == "the time" else "name the other channels with --channels"
    remedy = f"Fill those cells in, or delete their rows. To do without that column, {option}."
    if lengths.max() > _LONGEST_BRIDGE_FRAMES:
        raise MeatnoseError(
            f"{what} has a gap: {lengths.max():,} readings in a row are missing from line "
            f"{lines[starts[lengths.argmax()]]}. {remedy}"
        )
    if not is_occasional(int(missing.sum()), len(values)):
        raise MeatnoseError(
            f"{what} has gaps: {missing.sum():,} of {len(values):,} readings are missing, "
            f"the first on line {lines[starts[0]]}. {remedy}"
        )
    remarks.add(f"bridged a missing reading of {what}", *lines[missing].tolist())
    rows = np.arange(len(values))
    return np.where(missing, np.interp(rows, rows[~missing], values[~missing]), values)
