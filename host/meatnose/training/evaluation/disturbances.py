"""What ordinary use does to a test, done to copies of recordings."""

from collections.abc import Callable
from functools import partial

import numpy as np

from meatnose.limits import LARGEST_COUNT
from meatnose.model.features import Counts
from meatnose.training.inputs.measurements import Measurements
from meatnose.training.inputs.schedule import LATE_S

Change = Callable[[Measurements, int], Counts]

DESCRIPTIONS = {
    "early_onset": "the odour comes early",
    "late_onset": "the odour comes late",
    "gain": "one channel's gain is off",
    "sensitivity": "one sensor's sensitivity is off",
    "weak_sample": "the sample is weak",
}

_EARLY_S = (2, 5)
_LATE_S = (1, 5, LATE_S)
_GAINS = (0.5, 0.8, 1.25, 2)
_SENSITIVITIES = (0, 0.7, 1.4)
_STRENGTHS = (0.3, 0.5, 0.7)


def disturbances(measured: Measurements) -> dict[str, list[Change]]:
    """Each kind's variants. Without clean air to start from, only a gain can be imitated."""
    channels = range(len(measured.selection.channels))
    kinds: dict[str, list[Change]] = {
        "gain": [partial(with_gain, channel=n, gain=each) for each in _GAINS for n in channels]
    }
    if not measured.schedule.baseline:
        return kinds
    return {
        "early_onset": [partial(shifted, later_s=-each) for each in _EARLY_S],
        "late_onset": [partial(shifted, later_s=each) for each in _LATE_S],
        **kinds,
        "sensitivity": [
            partial(with_response, channels=n, share=each)
            for each in _SENSITIVITIES
            for n in channels
        ],
        "weak_sample": [
            partial(with_response, channels=slice(None), share=each) for each in _STRENGTHS
        ],
    }


def shifted(measured: Measurements, row: int, later_s: float) -> Counts:
    """More clean air comes first, mirrored from what there is, or else less."""
    counts, timing = measured.counts[row], measured.schedule.timing
    frames = round(1000 * later_s / timing.period_ms)
    if frames <= 0:
        return np.pad(counts, ((0, -frames), (0, 0)), mode="edge")[-frames:]
    middle = timing.delay_frames // 2
    longer = np.pad(counts[: middle + 1], ((frames, 0), (0, 0)), mode="symmetric")
    return np.vstack([longer, counts[middle + 1 :]])[: len(counts)]


def with_gain(measured: Measurements, row: int, channel: int, gain: float) -> Counts:
    values = measured.scale.values(measured.counts[row])
    values[:, channel] *= gain
    return measured.scale.counts(values)


def with_response(measured: Measurements, row: int, channels: int | slice, share: float) -> Counts:
    """These channels move only `share` as far from their clean air."""
    counts = measured.counts[row].astype(np.float64)
    clean_air = measured.baselines[row, channels]
    counts[:, channels] = clean_air + share * (counts[:, channels] - clean_air)
    return np.asarray(np.clip(np.rint(counts), 0, LARGEST_COUNT), np.uint16)
