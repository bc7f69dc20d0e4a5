"""Makes other recordings look like one unit's, by what a few references show of its sensors.

Sensors follow power laws. So on a logarithmic scale one sensor differs from another of its kind by
a level in clean air, and by a gain on every change from that level.
"""

import math
from collections.abc import Callable, Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from meatnose.dataset.folds import Indices, numbered
from meatnose.model.features import Counts
from meatnose.training.inputs.measurements import Measurements
from meatnose_codegen.fitted import Floats
from meatnose_firmware.screening.health import RAIL_COUNTS

# The references are of one day, so any other day differs from them by the drift of two.
_TWO_DAYS = math.sqrt(2)
# A few days and classes can hide some of a gain's error, and a channel that hardly responds shows
# no gain at all.
_GAIN_ERRORS = (0.05, 0.3)
_LEAST_GAIN = 0.001


def as_target(measured: Measurements, source: Indices, references: Indices) -> Counts:
    """All of the counts, with the source's moved to the references' unit.

    Each recording gets a gain of its own, drawn from how uncertain the estimate is. The model then
    learns to rely on it no further than that.
    """
    to_logs, from_logs = _log_scale(measured)
    classes, rows = measured.classes, measured.schedule.checkpoints[-1]
    readings = to_logs(measured.aligned[:, rows.start : rows.stop])
    # With no clean air to start from, only the level can be moved.
    has_baseline = bool(measured.schedule.baseline)
    levels = to_logs(measured.baselines) if has_baseline else readings.mean(axis=1)
    changes = readings - levels[:, None]

    def gains(seen: Indices, usual: Indices) -> Floats:
        """The least-squares gain of each channel, from the usual recordings of the same classes."""
        seen = seen[np.isin(classes[seen], classes[usual])]
        expected = np.array(
            [changes[usual[classes[usual] == each]].mean(axis=0) for each in classes[seen]]
        )
        products, squares = (
            (expected * each).sum(axis=(0, 1)) for each in (changes[seen], expected)
        )
        return np.asarray(
            np.divide(products, squares, out=np.ones_like(squares), where=squares > 0)
        )

    def scatter(groups: list[Indices], usual: Indices) -> Floats:
        """Of each channel's gain among groups, but for what their strength does to all alike."""
        known = [each for each in groups if np.isin(classes[each], classes[usual]).any()]
        logs = np.log(np.maximum([gains(each, usual) for each in known], _LEAST_GAIN))
        return np.asarray(np.std(logs - np.median(logs, axis=1, keepdims=True), axis=0))

    counts, random = measured.counts.copy(), np.random.default_rng(0)
    for own in _split(source, [measured.recordings[row].unit for row in source]):
        days = _split(own, [measured.recordings[row].day for row in own])
        # Two sensors also differ in what they are most sensitive to, which no gain makes up for.
        selectivity = scatter(_split(references, list(classes[references])), own)
        error = np.clip(np.hypot(_TWO_DAYS * scatter(days, own), selectivity), *_GAIN_ERRORS)
        errors = random.lognormal(0, error, levels[own].shape)
        factors = gains(references, own) * errors if has_baseline else np.ones_like(errors)
        spread = _TWO_DAYS if has_baseline else 1
        usual_level = _mean_of_classes(levels, classes, own)
        moved = _mean_of_classes(levels, classes, references) + spread * (levels[own] - usual_level)
        responses = to_logs(measured.counts[own]) - levels[own, None]
        counts[own] = from_logs(moved[:, None] + factors[:, None] * responses)
    return counts


def _split(rows: Indices, keys: Sequence[Hashable]) -> list[Indices]:
    numbers = numbered(keys)
    return [rows[numbers == each] for each in np.unique(numbers)]


def _mean_of_classes(levels: Floats, classes: Indices, rows: Indices) -> Floats:
    means = [levels[rows[classes[rows] == each]].mean(axis=0) for each in np.unique(classes[rows])]
    return np.asarray(np.mean(means, axis=0))


def _log_scale(
    measured: Measurements,
) -> tuple[Callable[[NDArray[np.number]], Floats], Callable[[Floats], Counts]]:
    """To it from counts, and back. Readings that can be negative have none, and stay linear."""
    scale = measured.scale
    if measured.correction == "resistance":
        return (
            lambda counts: np.log(RAIL_COUNTS / np.maximum(counts, 1) - 1),
            lambda logs: scale.counts(RAIL_COUNTS / (1 + np.exp(logs))),
        )
    if scale.kind == "logarithmic" or scale.keeps_ratios:
        return (
            lambda counts: np.log(scale.values(np.maximum(counts, 1))),
            lambda logs: scale.counts(np.exp(logs)),
        )
    return scale.values, scale.counts
