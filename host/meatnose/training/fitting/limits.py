"""What healthy sensors, clean air and the climate looked like in training, as limits."""

import numpy as np
from numpy.typing import NDArray

from meatnose.limits import LARGEST_COUNT
from meatnose.model.features import Counts, Integers, despike, responses
from meatnose.model.parameters import Limits, Range, Windows
from meatnose.model.scale import RAIL_MARGIN_COUNTS
from meatnose.training.fitting.training_set import TrainingSet
from meatnose.training.inputs.broken import flat_frames
from meatnose.training.inputs.outliers import OUTLIER_SHARE
from meatnose_firmware.screening import health

# A channel is stuck or noisy once it is this many times as flat or rough as nearly any recording.
_FAULT_FACTOR = 3
_NEARLY_ANY = 0.98
# A channel is dead below this share of its lowest level, since it has lost its heater or wiring.
_DEAD_SHARE = 0.25
# On a chip's own converter a healthy channel can be flat this long, whatever a model has seen.
_LEAST_STUCK_MS, _LEAST_STUCK_FRAMES = 10_000, 50

# Tomorrow's clean air may lie outside the trained range by the largest of these: a share of its
# level, a share of that range, or a multiple of how far a held-out group strayed.
_BASELINE_SLACK_OF_LEVEL = 0.15
_BASELINE_SLACK_OF_RANGE = 0.5
_HELD_OUT_SLACK = 1.5
_CLIMATE_SLACK = (40, 150)  # tenths of a degree, and of a percent
# A sample must give this share of the weakest recordings' response, and a blank at most this
# share of a sample's.
_RESPONSE_SHARE = 0.5


def health_limits(training: TrainingSet) -> tuple[Limits, ...]:
    measured = training.measured
    period_ms = measured.schedule.timing.period_ms
    counts = measured.counts[training.rows]
    despiked = despike(counts)
    lowest, highest = despiked.min(axis=(0, 1)), despiked.max(axis=(0, 1)).astype(np.int64)
    rails = (health.FLOOR_COUNTS, health.CEILING_COUNTS)
    if measured.scale.kind != "counts":
        rails = (RAIL_MARGIN_COUNTS, LARGEST_COUNT - RAIL_MARGIN_COUNTS)
    floors = np.maximum(_DEAD_SHARE * lowest, np.minimum(rails[0], lowest // 2))
    ceilings = np.maximum(rails[1], np.minimum(highest + RAIL_MARGIN_COUNTS, LARGEST_COUNT))

    # A pulled trace has lost its noise, so it cannot say how flat or rough a healthy channel is.
    is_measured = [not measured.recordings[row].is_trace for row in training.rows]
    _, _, stuck, roughness = np.array([health.default_limits(period_ms)] * len(floors)).T
    if any(is_measured):
        least = max(_LEAST_STUCK_MS // period_ms, _LEAST_STUCK_FRAMES)
        # A slow rig's whole test may be shorter than that.
        least = min(least, max(counts.shape[1] // 2, _LEAST_STUCK_FRAMES // 5))
        flattest = _typical_worst(flat_frames(counts[is_measured]).max(axis=1))
        stuck = np.maximum(_FAULT_FACTOR * flattest, least)
        roughness = _roughness_limits(counts[is_measured], despiked[is_measured])
    columns = np.column_stack([floors, ceilings, stuck, roughness]).astype(np.int64)
    return tuple(Limits(*each) for each in columns.tolist())


def _roughness_limits(counts: Counts, despiked: Counts) -> Integers:
    settled = despiked[:, health.SETTLING_FRAMES :].astype(np.int32)
    slopes = settled[:, 1:] - settled[:, :-1]
    flicker = _smallest_steps(counts) << health.ROUGHNESS_FADE_BITS
    worst = np.maximum(_typical_worst(_peak_roughness(slopes)), flicker)
    # Despiking one bad frame shifts a slope by a frame, which bends it four times.
    spike = 4 * _typical_worst(np.abs(slopes).max(axis=1))
    limits: Integers = np.maximum(_FAULT_FACTOR * worst, worst + spike)
    return limits


def baseline_limits(training: TrainingSet) -> tuple[Range, ...] | None:
    """The range of each channel's baseline, widened by as much as held-out groups strayed."""
    if not training.measured.schedule.baseline:
        return None
    levels = training.measured.baselines[training.rows]
    slack = np.maximum(
        _BASELINE_SLACK_OF_LEVEL * np.median(levels, axis=0),
        _BASELINE_SLACK_OF_RANGE * np.ptp(levels, axis=0),
    )
    for known, held_out in training.folds:
        below = levels[known].min(axis=0) - levels[held_out].min(axis=0)
        above = levels[held_out].max(axis=0) - levels[known].max(axis=0)
        slack = np.maximum(slack, _HELD_OUT_SLACK * np.maximum(below, above))
    return _widened(levels, slack.astype(np.int64))


def climate_limits(training: TrainingSet) -> tuple[Range, ...] | None:
    """Temperature and humidity, if nearly every recording has them."""
    climates = [training.measured.climates[row] for row in training.rows]
    known = np.array([climate for climate in climates if climate[0] is not None])
    if len(known) < (1 - 2 * OUTLIER_SHARE) * len(climates):
        return None
    return _widened(known, np.array(_CLIMATE_SLACK))


def least_response(training: TrainingSet, windows: Windows) -> int:
    """A test whose features change less than this, in all, has smelt nothing."""
    measured = training.measured
    if not measured.schedule.baseline:
        return 0
    strengths = responses(measured.statistics(windows.recipe, windows.rows), windows.recipe)
    least = _RESPONSE_SHARE * np.quantile(strengths[training.rows], OUTLIER_SHARE)

    days = {measured.recordings[row].day for row in training.rows}
    blanks = measured.blank_rows[[each.day in days for each in measured.selection.blanks]]
    if measured.residue:
        # On a tail a blank's response is only the correction's error, and it has no onset.
        blanks = blanks[measured.reaches(0)[blanks]]
    if len(blanks):
        strongest = np.quantile(strengths[blanks], 1 - OUTLIER_SHARE, method="lower")
        least = max(least, strongest / _RESPONSE_SHARE)
    return int(least)


def _widened(values: Integers, slack: Integers) -> tuple[Range, ...]:
    lows, highs = values.min(axis=0) - slack, values.max(axis=0) + slack
    return tuple((int(low), int(high)) for low, high in zip(lows, highs, strict=True))


def _typical_worst(per_recording: NDArray[np.signedinteger]) -> Integers:
    """So that a few faulty recordings in the data set do not make their fault count as healthy."""
    worst = np.quantile(per_recording, _NEARLY_ANY, axis=0, method="higher")
    return np.asarray(worst, dtype=np.int64)


def _peak_roughness(slopes: NDArray[np.signedinteger]) -> Integers:
    rough = peak = np.zeros(slopes[:, 0].shape, dtype=np.int64)
    for bend in np.abs(np.diff(slopes, axis=1)).swapaxes(0, 1):
        rough = rough + bend - (rough >> health.ROUGHNESS_FADE_BITS)
        peak = np.maximum(peak, rough)
    return peak


def _smallest_steps(counts: Counts) -> Integers:
    """Each channel's resolution: flicker in the last digit is never noise."""
    gaps = (np.diff(np.unique(channel)) for channel in counts.reshape(-1, counts.shape[2]).T)
    return np.array([np.median(each) if len(each) else 1 for each in gaps], dtype=np.int64)
