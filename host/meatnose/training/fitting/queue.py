"""Fits the correction of a residue to recordings that were made in a queue.

screening/residue.py explains the correction. Each channel has two time constants: that of its tail
in clean air, and that with which the tail fades under the next sample. All share one bend. Robust
least squares finds the values that make the recordings of one label and day most alike.
"""

import numpy as np
from scipy.optimize import least_squares

from meatnose.dataset.folds import numbered
from meatnose.dataset.recording import Floats
from meatnose.model.features import Integers
from meatnose.model.parameters import Residue
from meatnose.training.fitting.training_set import TrainingSet
from meatnose.training.inputs.measurements import Measurements
from meatnose_firmware.screening.health import RAIL_COUNTS
from meatnose_firmware.screening.residue import LEAST_SHARE, ONE, TABLE_BITS, USUAL_FALL

# Where the search starts, and how far its time constants may go.
_USUAL_S, _USUAL_BEND = (40, 15), 0.5
_SHORTEST_S, _LONGEST_S = 3, 600
# A few recordings cannot tell the channels apart, so each leans this much towards the others.
_PULL = 0.05
_WINDOWS = 3
# Added to a response before its logarithm is taken, so that a quiet channel's noise counts little.
_KNEE = 0.03
# A sample's strength moves all channels alike, and says little, so this share of it is ignored.
_STRENGTH_SHARE = 0.8
# Of a response's logarithm. Larger errors, such as a wrong label's, count less and less.
_USUAL_ERROR = 0.03
# A recording is rested if it falls by less than this share of the median fall.
_RESTED_SHARE = 0.25
# A unit is ready once each channel falls no faster than in this share of the recordings.
_READY_SHARE = 0.75
# It refuses a test in which one falls this many times as fast as in any recording.
_STEEPEST_FACTOR = 1.5
# Noise and drift alone can show as much, so neither limit is ever lower.
_LEAST_FALL = ONE // 200


def fit_residue(everything: TrainingSet) -> Residue | None:
    """None for rested recordings, and where a unit could not apply it."""
    measured = everything.measured
    schedule = measured.schedule
    if not (schedule.clock.is_queue and schedule.span_rows and measured.correction == "resistance"):
        return None
    training = everything.only(everything.reaches(-1) & ~everything.is_stranger).whole()
    falls = measured.levels_and_falls[1][training.rows]
    time_constants_s, bend = _fit_constants(training)
    left = _left(measured, time_constants_s) * (1 << TABLE_BITS)
    ready, steepest = np.quantile(falls, _READY_SHARE, axis=0), _STEEPEST_FACTOR * falls.max(axis=0)
    return Residue(
        span_rows=schedule.span_rows,
        bend=round(bend * (1 << TABLE_BITS)),
        left=tuple(map(tuple, np.rint(left).clip(0, 0xFFFF).astype(int).tolist())),
        ready_falls=tuple(np.maximum(ready, _LEAST_FALL).astype(int).tolist()),
        steepest_falls=tuple(np.maximum(steepest, 2 * _LEAST_FALL).astype(int).tolist()),
    )


def _fit_constants(training: TrainingSet) -> tuple[Floats, float]:
    measured, rows = training.measured, training.rows
    schedule = measured.schedule
    levels, falls = (each[rows] for each in measured.levels_and_falls)
    squares = (_conductance(measured.uncorrected[rows]) / _conductance(levels[:, None])) ** 2
    windows = [np.array(schedule.baseline), *np.array_split(schedule.checkpoints[-1], _WINDOWS)]

    def by_window(values: Floats) -> Floats:
        return np.stack([values[..., each, :].mean(axis=-2) for each in windows], axis=-2)

    means = by_window(squares)
    numbers = numbered([(each.label, each.unit, each.day) for each in measured.recordings])[rows]
    groups = np.unique(numbers) == numbers[:, None]
    averaging = (groups / groups.sum(axis=0)).T

    def responses_of(squares: Floats) -> tuple[Floats, float]:
        """Their logarithms, and the geometric mean of how little a reading moves one."""
        responses = np.log(np.log(squares[:, 1:] / squares[:, :1]).clip(0) / 2 + _KNEE)
        return responses, np.exp(np.mean(responses + np.log(squares / means)[:, 1:]))

    weights = _weights(falls)[:, None, None]
    _, uncorrected_scale = responses_of(means)

    def errors(flat: Floats) -> Floats:
        logs, bend = flat[:-1].reshape(2, -1), flat[-1]
        sizes = falls + bend * (np.sqrt(falls * USUAL_FALL) - falls)
        residues = sizes[:, None] / ONE * by_window(_left(measured, np.exp(logs)))
        responses, scale = responses_of(np.maximum(means - residues, means * LEAST_SHARE / ONE))
        odd = responses - np.tensordot(averaging, responses, 1)[groups.argmax(axis=1)]
        odd -= _STRENGTH_SHARE * odd.mean(axis=2, keepdims=True)
        # The Jacobian, as in a Box-Cox fit. Without it, inflating all responses would seem a gain.
        odd *= scale / uncorrected_scale * weights
        return np.append(odd, _PULL * (logs - logs.mean(axis=1, keepdims=True)))

    logs = np.log(_USUAL_S).repeat(levels.shape[1])
    lowest, highest = (np.full_like(logs, np.log(each)) for each in (_SHORTEST_S, _LONGEST_S))
    best = least_squares(
        errors,
        np.append(logs, _USUAL_BEND),
        bounds=(np.append(lowest, 0), np.append(highest, 1)),
        loss="soft_l1",
        f_scale=_USUAL_ERROR,
        ftol=1e-4,
    ).x
    return np.exp(best[:-1]).reshape(2, -1), float(best[-1])


def _weights(falls: Integers) -> Floats:
    """The few rested recordings count as much as all others, since a control starts from rest.

    Otherwise the fit would leave them out of line, and that error would go into the whole day.
    """
    mean_falls = falls.mean(axis=1)
    is_rested = mean_falls < _RESTED_SHARE * np.median(mean_falls)
    return np.where(is_rested, np.sqrt((~is_rested).sum() / max(is_rested.sum(), 1)), 1)


def _left(measured: Measurements, time_constants_s: Floats) -> Floats:
    """(aligned rows, channels): the residue that each row holds, as a multiple of the fall."""
    schedule, (tail_s, fade_s) = measured.schedule, time_constants_s
    row_s, last = schedule.clock.row_s, schedule.checkpoints[-1]
    rows = np.arange(last.stop)[:, None]
    later_span_row = schedule.baseline.stop - (schedule.span_rows + 1) / 2
    in_clean_air_s = (np.minimum(rows, last.start) - later_span_row) * row_s
    under_sample_s = np.maximum(rows - last.start, 0) * row_s
    left = np.exp(-in_clean_air_s / tail_s - under_sample_s / fade_s)
    return np.asarray(left / np.expm1(schedule.span_rows * row_s / tail_s))


def _conductance(counts: np.ndarray) -> Floats:
    counts = np.maximum(counts.astype(float), 1)
    return np.asarray(counts / (RAIL_COUNTS - counts))
