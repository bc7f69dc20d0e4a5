"""The shapes by which a clock, a counter or a class number differs from a sensor's readings."""

import numpy as np

from meatnose.dataset.recording import Floats

FEWEST_ROWS = 5  # to tell a shape from chance
_COARSE_COUNTS = 1 << 12


def only_rises(values: Floats) -> bool:
    return bool((np.diff(values) > 0).all())


def steady_step(values: Floats) -> float | None:
    """The step of a column that moves like a clock, even one that repeats or starts again."""
    changes = np.diff(values[~np.isnan(values)])
    moves = np.flatnonzero(changes)
    if len(moves) < max(2, min(FEWEST_ROWS, len(values)) - 1):
        return None
    step, waits = np.median(changes[moves]), np.diff(moves)
    even = np.mean(np.abs(changes[moves] - step) <= 0.2 * abs(step)) >= 0.8
    regular = np.mean(np.abs(waits - np.median(waits)) <= 0.35 * np.median(waits)) >= 0.8
    # A clock ticks all through the table, which a sensor's brief ramp does not.
    lasting = (len(moves) + 2) * np.median(waits) >= 0.9 * len(values)
    # Only a clock of whole seconds, or one from zero, ticks more slowly than the rows come.
    coarse = np.median(waits) == 1 or abs(step) >= 1 or np.nanmin(values) == 0
    # A sensor that creeps by single counts dawdles, or slips back by one, as no clock does.
    dawdles = np.diff(moves, prepend=0, append=len(changes)).max() > 2 * np.median(waits)
    creeps = np.median(waits) > 1 and (dawdles or (changes == -step).any())
    return abs(float(step)) if even and regular and lasting and coarse and not creeps else None


def is_stepwise(values: Floats, rows: int = FEWEST_ROWS) -> bool:
    """Whether each value lasts for many rows, as a class number's or a switch's does."""
    known = values[~np.isnan(values)]
    return bool(rows * (np.count_nonzero(np.diff(known)) + 1) <= len(known))


def is_quiet_sensor(values: Floats, channels: list[Floats], may_be_flat: bool) -> bool:
    """Whether a column that holds still may just be read by a converter as coarse as the rest."""
    known = values[~np.isnan(values)]
    steps = np.abs(np.diff(known))
    repeats = np.median([np.mean(np.diff(each) == 0) for each in channels if each is not values])
    are_counts = (known % 1 == 0).all() and (known < _COARSE_COUNTS).all()
    flickers = (steps == 1).any() if steps.any() else may_be_flat
    return bool(are_counts and repeats > 1 / 3 and flickers)


def is_small(values: Floats) -> bool:
    return bool(np.isin(values[~np.isnan(values)], np.arange(-1, 101)).all())
