"""One time base for recordings that were taken at different rates and lengths."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meatnose.dataset import Frames, Recording
from meatnose.dataset.recording import Floats
from meatnose.limits import LARGEST_COUNT
from meatnose.model.features import haar_traces

# A unit gains nothing from imported data that is finer or longer than this.
_IMPORTED_PERIOD_MS = 100
_IMPORTED_FRAMES = 6000
_CUT_SHORT_SHARE = 0.75
_RESTORING_ROUNDS = 12


class Timing(NamedTuple):
    period_ms: int
    delay_frames: int
    sample_frames: int
    purge_frames: int

    @property
    def frame_count(self) -> int:
        return self.delay_frames + self.sample_frames + self.purge_frames


def frame_period_ms(recording: Recording) -> float:
    """The step between the frames that were measured, also where only their trace was kept."""
    return 1000 * recording.period_s / (1 << recording.haar_level)


def protocol_ms(recording: Recording) -> tuple[int, int, int]:
    """The period, delay and sample, in which a unit's recordings for one model must agree."""
    return (
        round(frame_period_ms(recording)),
        round(1000 * recording.delay_s),
        round(1000 * recording.sample_s),
    )


def cut_short(recordings: Sequence[Recording]) -> list[Recording]:
    """The recordings that would cost all the others much of their delay or sample phase."""
    delay_s = _CUT_SHORT_SHARE * median(recording.delay_s for recording in recordings)
    sample_s = _CUT_SHORT_SHARE * median(recording.sample_s for recording in recordings)
    return [each for each in recordings if each.delay_s < delay_s or each.sample_s < sample_s]


def common_timing(recordings: Sequence[Recording], *, unit_counts: bool) -> Timing:
    """The period of the slowest recording, and the phases of the shortest."""
    delay_s = min(recording.delay_s for recording in recordings)
    sample_s = min(recording.sample_s for recording in recordings)
    purge_s = min(recording.purge_s for recording in recordings)
    slowest_ms = max(map(frame_period_ms, recordings))
    if not unit_counts:
        coarse_ms = 1000 * (delay_s + sample_s + purge_s) / _IMPORTED_FRAMES
        slowest_ms = max(slowest_ms, _IMPORTED_PERIOD_MS, coarse_ms)
    period_ms = math.ceil(round(slowest_ms, 1))
    # Purges line up only where every sample phase ends at the same moment.
    if max(recording.sample_s for recording in recordings) - sample_s > period_ms / 1000:
        purge_s = 0
    return Timing(
        period_ms,
        *(int(1000 * seconds / period_ms + 0.01) for seconds in (delay_s, sample_s, purge_s)),
    )


def resample_rows(recording: Recording, frames: Frames, timing: Timing) -> NDArray[np.intp]:
    """The row of `frames` that stands for each frame of `timing`, as far as the recording goes.

    The sample phases start together. Rows are picked, never averaged: averaging would make a
    faster recording smoother, and so tell a model at which rate it was taken.
    """
    steps = np.arange(timing.frame_count) - timing.delay_frames
    wanted_s = recording.delay_s + steps * timing.period_ms / 1000
    wanted_s = wanted_s[wanted_s < frames.time_s[-1] + recording.period_s - 1e-6]
    if recording.is_test:
        # What came after its verdict may not be the sample.
        end_s = recording.delay_s + recording.sample_s + recording.purge_s
        wanted_s = wanted_s[wanted_s < end_s - 1e-6]
        # The first half of a short delay, back and forth, stands in for the clean air it lacks.
        half_s = max(recording.delay_s / 2, recording.period_s)
        wanted_s = np.where(
            wanted_s < 0, half_s - np.abs(wanted_s % (2 * half_s) - half_s), wanted_s
        )
    if recording.haar_level:
        # A trace's row stands for the frames from its time up to the next row's.
        return np.asarray(np.searchsorted(frames.time_s[1:], wanted_s + 1e-6))
    return np.asarray(np.searchsorted((frames.time_s[:-1] + frames.time_s[1:]) / 2, wanted_s))


def resample_gas(recording: Recording, frames: Frames, timing: Timing) -> Floats:
    """The gas readings that a unit with this timing would have taken."""
    if recording.is_trace:
        # Rows from after the verdict would blur into the frames before it.
        end_s = recording.delay_s + recording.sample_s + recording.purge_s
        rows = frames.gas[frames.time_s < end_s - 1e-6] if recording.is_test else frames.gas
        gas = _frames_behind(rows, recording.haar_level)
        period_s = frame_period_ms(recording) / 1000
        recording = replace(recording, period_s=period_s, haar_level=0)
        frames = replace(frames, time_s=np.arange(len(gas), dtype=float) * period_s, gas=gas)
    return frames.gas[resample_rows(recording, frames, timing)]


def _frames_behind(trace: Floats, level: int) -> Floats:
    """Frames that give this trace again, to about a count.

    Rows that were simply repeated would fail the health checks, which the real frames passed: as
    stuck where they are flat, and as noisy where they step. So these are smooth, and flicker.
    """
    block = 1 << level
    numbers = np.arange(max(len(trace) * block, 3))
    # Despiking delays a slope by one frame.
    centres = np.arange(len(trace)) * block + (block - 1) / 2 - 1
    flicker = (numbers % 4 == 1)[:, None]
    knots = trace.copy()
    for _ in range(_RESTORING_ROUNDS):
        smooth = np.column_stack([np.interp(numbers, centres, channel) for channel in knots.T])
        frames: Floats = np.clip(np.rint(smooth) + flicker, 0, LARGEST_COUNT)
        knots += (trace - haar_traces(frames.astype(np.uint16)[None], level)[0]) / 2
    return frames
