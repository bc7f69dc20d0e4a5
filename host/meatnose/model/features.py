"""The firmware's trace and window features for many recordings at once, bit for bit."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from meatnose_firmware.screening import features as firmware
from meatnose_firmware.screening.health import RAIL_COUNTS
from meatnose_firmware.screening.onset import FRACTION_BITS

Counts = NDArray[np.uint16]
Integers = NDArray[np.int64]
Number = TypeVar("Number", np.uint16, np.float64)

Correction = Literal["none", "difference", "ratio", "resistance"]
Statistic = Literal["mean", "minimum", "maximum", "median", "deviation"]
STATISTICS: tuple[Statistic, ...] = get_args(Statistic)


class Recipe(NamedTuple):
    correction: Correction
    statistics: tuple[Statistic, ...]
    windows: int

    def __str__(self) -> str:
        windows = f"{self.windows} windows" if self.windows > 1 else "1 window"
        return f"{', '.join(self.statistics)} of {windows}, baseline correction: {self.correction}"

    def size(self, channel_count: int) -> int:
        return self.windows * channel_count * len(self.statistics)

    def channel_of(self, feature_count: int, channel_count: int) -> Integers:
        """The channel that each feature comes from."""
        return np.arange(feature_count) // len(self.statistics) % channel_count

    def omitted_by_views(self, feature_count: int, channels: int) -> tuple[tuple[int, ...], ...]:
        """The features of each channel. A lone channel cannot be left out."""
        if channels == 1:
            return ()
        owners = self.channel_of(feature_count, channels)
        return tuple(tuple(np.flatnonzero(owners == n).tolist()) for n in range(channels))

    def over(self, rows: range) -> "Recipe":
        """With no more windows than there are rows."""
        return self._replace(windows=min(self.windows, len(rows)))

    def for_firmware(self, rows: range) -> tuple[int, int, int, int, int]:
        mask = sum(getattr(firmware, name.upper()) for name in self.statistics)
        return _code(self.correction), mask, self.over(rows).windows, rows.start, rows.stop

    def feature_names(self, channels: Sequence[str]) -> list[str]:
        return [
            f"{channel} {statistic}, window {window + 1} of {self.windows}"
            for window in range(self.windows)
            for channel in channels
            for statistic in STATISTICS
            if statistic in self.statistics
        ]


def despike(counts: NDArray[Number]) -> NDArray[Number]:
    """For (..., frames, channels): the median of each reading and the two before it."""
    oldest, middle, newest = counts[..., :-2, :], counts[..., 1:-1, :], counts[..., 2:, :]
    medians = np.clip(newest, np.minimum(oldest, middle), np.maximum(oldest, middle))
    return np.concatenate([medians[..., :1, :], medians[..., :1, :], medians], axis=-2)


def haar_traces(counts: Counts, level: int) -> Counts:
    """(recordings, frames, channels) -> (recordings, rows, channels)"""
    recordings, frames, channels = counts.shape
    rows, block = frames >> level, 1 << level
    blocks = despike(counts)[:, : rows * block].reshape(recordings, rows, block, channels)
    traces: Counts = ((blocks.sum(axis=2, dtype=np.int64) + block // 2) >> level).astype(np.uint16)
    return traces


def aligned_traces(traces: Counts, positions: Integers, row_count: int) -> Counts:
    """Each trace from its position on. Past its end, its last row stands in."""
    rows = (positions[:, None] >> FRACTION_BITS) + np.arange(row_count)
    fractions = positions[:, None, None] % (1 << FRACTION_BITS)
    this, following = (
        np.take_along_axis(traces, np.minimum(each, traces.shape[1] - 1)[..., None], axis=1)
        for each in (rows, rows + 1)
    )
    steps = (following.astype(np.int64) - this) * fractions + (1 << FRACTION_BITS - 1)
    aligned: Counts = (this + (steps >> FRACTION_BITS)).astype(np.uint16)
    return aligned


def baselines(traces: Counts, rows: range) -> Integers:
    """(recordings, channels). With no rows there is no baseline, which counts as 0."""
    if not rows:
        return np.zeros((len(traces), traces.shape[2]), dtype=np.int64)
    return _statistic("mean", traces[:, rows.start : rows.stop].astype(np.int64))


def window_features(traces: Counts, baseline: Integers, recipe: Recipe, rows: range) -> Integers:
    """(recordings, features), in the order of `Recipe.feature_names`."""
    windows = recipe.over(rows).windows
    edges = rows.start + len(rows) * np.arange(windows + 1) // windows
    parts = []
    for start, stop in pairwise(edges):
        window = traces[:, start:stop].astype(np.int64)
        corrected = [
            _corrected(_statistic(name, window), baseline, recipe.correction, name)
            for name in STATISTICS
            if name in recipe.statistics
        ]
        parts.append(np.stack(corrected, axis=-1).reshape(len(traces), -1))
    return np.clip(np.hstack(parts), 0, 65535)


def responses(features: Integers, recipe: Recipe) -> Integers:
    """How far each recording's features are from those of clean air, in all."""
    total: Integers = np.abs(_changes(features, recipe)).sum(axis=1)
    return total


def logarithms(features: Integers, recipe: Recipe) -> Integers:
    """The logarithm of each feature's change from clean air, with the sign of the change."""
    changes, one = _changes(features, recipe), firmware.LOG_ONE_BITS
    sizes = (np.abs(changes) << (one - firmware.LOG_KNEE_BITS)) + (1 << one)
    signed: Integers = firmware.LOG_ZERO + np.sign(changes) * _log2(
        sizes, firmware.LOG_FRACTION_BITS
    )
    return signed


def _changes(features: Integers, recipe: Recipe) -> Integers:
    unchanged = [
        0 if name == "deviation" else _unchanged(recipe.correction)
        for name in STATISTICS
        if name in recipe.statistics
    ]
    changes: Integers = features - np.resize(unchanged, features.shape[1])
    return changes


def _log2(rest: Integers, fraction_bits: int) -> Integers:
    logarithm = np.zeros_like(rest)
    for _ in range(fraction_bits + 1):
        halvings = np.frexp(rest)[1] - firmware.LOG_ONE_BITS - 1
        logarithm = 2 * logarithm + halvings
        rest = (rest >> halvings) ** 2 >> firmware.LOG_ONE_BITS
    return logarithm


def _log_resistance(counts: Integers) -> Integers:
    across_load = np.clip(counts, 1, RAIL_COUNTS - 1)
    sensor, load = (
        _log2(each << firmware.LOG_ONE_BITS, firmware.RESISTANCE_FRACTION_BITS)
        for each in (RAIL_COUNTS - across_load, across_load)
    )
    return sensor - load


def _code(correction: Correction) -> int:
    code: int = getattr(firmware, correction.upper())
    return code


def _unchanged(correction: Correction) -> int:
    return firmware.UNCHANGED[_code(correction)]


def _corrected(
    values: Integers, baseline: Integers, correction: Correction, statistic: Statistic
) -> Integers:
    if correction == "ratio":
        return values * _unchanged(correction) // np.maximum(baseline, 1)
    if correction == "difference" and statistic != "deviation":
        return values - baseline + _unchanged(correction)
    if correction == "resistance" and statistic != "deviation":
        return _log_resistance(baseline) - _log_resistance(values) + _unchanged(correction)
    return values


def _statistic(name: Statistic, window: Integers) -> Integers:
    rows = window.shape[1]
    result: Integers
    if name == "mean":
        result = (window.sum(axis=1) + rows // 2) // rows
    elif name == "minimum":
        result = window.min(axis=1)
    elif name == "maximum":
        result = window.max(axis=1)
    elif name == "median":
        result = np.sort(window, axis=1)[:, (rows - 1) // 2]
    else:
        span_bits = np.frexp(np.ptp(window, axis=1))[1].astype(np.int64)
        shift = np.maximum(span_bits - firmware.DEVIATION_BITS, 0)
        distances = np.abs(window - _statistic("mean", window)[:, None]) >> shift[:, None]
        result = np.sqrt((distances**2).sum(axis=1) // rows).astype(np.int64) << shift
    return result
