"""The shapes by which a clock, a counter or a class number differs from a sensor's readings."""

import numpy as np

from meatnose.dataset.recording import Floats

FEWEST_ROWS = 5  # With fewer rows, any shape could be chance.


def only_rises(values: Floats) -> bool:
    return bool((np.diff(values) > 0).all())


def steady_step(values: Floats) -> float | None:
    """The step of a column that moves like a clock, even one that repeats or starts again."""
    changes = np.diff(values)
    moves = np.count_nonzero(changes)
    if moves < max(2, min(FEWEST_ROWS, len(values)) - 1):
        return None
    step = np.median(changes[changes != 0])
    ticks = np.cumsum(np.abs(changes - step) <= 0.2 * abs(step))
    # A clock keeps one pace all through the table, which a sensor that drifts does not.
    lag = np.ptp(ticks - np.linspace(0, ticks[-1], len(values))[1:])
    is_steady = ticks[-1] >= 0.9 * moves - 1 and lag <= 1 + 0.05 * moves
    return abs(float(step)) if step and is_steady and -step not in changes else None


def holds_still(values: Floats, rows: int = FEWEST_ROWS) -> bool:
    """Whether each value lasts for many rows, as a class number's or a switch's does."""
    return bool(rows * (np.count_nonzero(np.diff(values)) + 1) <= len(values))
