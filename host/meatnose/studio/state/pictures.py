"""Recordings as curves and as points on a map. Nothing here bears on a verdict."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

from meatnose.agent.levels import COUNTS_A_MILLIVOLT
from meatnose.dataset import AIR, Dataset, Frames, Recording
from meatnose.dataset.frame_file import read_frames
from meatnose.dataset.recording import Floats

Item = TypeVar("Item")

# More would only hide each other, and each one is a file to read.
MOST_POINTS = 600
_STEPS = 200
_WINDOWS = 3


@dataclass(frozen=True)
class Curves:
    recordings: Sequence[Recording]
    seconds: Floats
    values: Floats  # (channels, recordings, seconds), NaN after a recording's end


def spread(items: Sequence[Item], most: int) -> list[Item]:
    """At most so many, evenly spaced from the first to the last."""
    if len(items) <= most:
        return list(items)
    return [items[round(place)] for place in np.linspace(0, len(items) - 1, most)]


def curves(dataset: Dataset, recordings: Sequence[Recording], from_baseline: bool) -> Curves:
    """A unit's counts are shown in millivolts. The recordings' sample phases begin together."""
    all_frames = [dataset.frames(each) for each in recordings]
    delay_s = max(each.delay_s for each in recordings)
    times = [f.time_s + delay_s - r.delay_s for r, f in zip(recordings, all_frames, strict=True)]
    seconds = np.linspace(0, max(each[-1] for each in times) or 1, _STEPS)
    values = np.empty((len(dataset.channels), len(recordings), _STEPS))
    for place, (recording, frames) in enumerate(zip(recordings, all_frames, strict=True)):
        gas = frames.gas - _baseline(frames, recording.delay_s) if from_baseline else frames.gas
        for channel, levels in enumerate(gas.T):
            values[channel, place] = np.interp(seconds, times[place], levels, np.nan, np.nan)
    return Curves(recordings, seconds, values / (COUNTS_A_MILLIVOLT if dataset.unit_counts else 1))


def can_be_mapped(recording: Recording) -> bool:
    """An empty chamber would squeeze the meats together, and a test ends at its verdict."""
    return recording.label != AIR and recording.is_planned


def odour_map(dataset: Dataset, recordings: Sequence[Recording]) -> Floats:
    """Each recording's first two principal components. Alike odours lie close together."""
    channel_count = len(dataset.channels)
    features = np.array(
        [
            _responses(dataset.files[each.name], channel_count, each.delay_s, each.sample_s)
            for each in recordings
        ]
    )
    if all(each.delay_s for each in recordings) and channel_count > 1:
        # A strong and a weak piece of one meat differ in the size of the responses, not in their
        # pattern.
        features /= np.linalg.norm(features, axis=1, keepdims=True).clip(1e-12)
    else:
        features /= features.std(axis=0).clip(1e-12)
    left, sizes, right = np.linalg.svd(features - features.mean(axis=0), full_matrices=False)
    # The signs are arbitrary. Fixing them keeps the map from flipping as recordings are added.
    signs = np.sign(right[np.arange(len(right)), np.abs(right).argmax(axis=1)])
    return np.asarray((left * sizes * signs)[:, :2])


def _baseline(frames: Frames, delay_s: float) -> Floats:
    return np.asarray(
        frames.gas[: max(1, int(np.searchsorted(frames.time_s, delay_s)))].mean(axis=0)
    )


@functools.lru_cache(maxsize=20 * MOST_POINTS)
def _responses(file: Path, channel_count: int, delay_s: float, sample_s: float) -> Floats:
    """Each channel's mean in each third of the sample phase. A stored file never changes."""
    frames = read_frames(file, channel_count)
    seconds = delay_s + np.linspace(0, sample_s, _WINDOWS * 40)
    levels = np.array([np.interp(seconds, frames.time_s, each) for each in frames.gas.T])
    means = levels.reshape(channel_count, _WINDOWS, -1).mean(axis=2)
    if delay_s:
        baseline = _baseline(frames, delay_s)[:, np.newaxis]
        means = (means - baseline) / np.where(baseline, np.abs(baseline), 1)
    return np.asarray(means.ravel())
