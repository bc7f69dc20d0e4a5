"""Gives a queue's recordings the clean air that a test has, which is read only once a second."""

import numpy as np

from meatnose.model.features import Counts, despike
from meatnose.model.resampling import Timing
from meatnose_firmware.condition.queue import recalled_frames
from meatnose_firmware.condition.readiness import PERIOD_MS


def as_recalled(counts: Counts, timing: Timing) -> Counts:
    """One recording, with the start of its delay interpolated as condition/queue.py does it.

    A model that had learnt from every frame would expect a more exact correction than a unit can
    make, and its held-out figures would promise too much.
    """
    frames = recalled_frames(timing.period_ms, timing.delay_frames)
    if not frames:
        return counts
    step = max(1, PERIOD_MS // timing.period_ms)
    moments = np.arange(0, frames + 2 * step, step)
    # Each median belongs to the middle one of its three readings.
    medians = despike(counts[moments])[1:]
    recalled = counts.copy()
    for channel, readings in enumerate(medians.T):
        recalled[:frames, channel] = np.rint(np.interp(range(frames), moments[:-1], readings))
    return recalled
