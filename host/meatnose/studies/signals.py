"""What a study works on: the labelled recordings of a data set, on one time base."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from meatnose.dataset import Dataset, Recording
from meatnose.dataset.folds import Fold, Groups, Indices, held_out_folds, held_out_groups
from meatnose.dataset.recording import Floats
from meatnose.errors import MeatnoseError
from meatnose.model.resampling import Timing, common_timing, resample_rows
from meatnose.training.inputs.usable import usable_recordings

# An SVM's kernel grows with the square of the recordings, and every signal is kept in memory.
MOST_RECORDINGS = 5000
MOST_VALUES = 200_000_000
FEWEST_FRAMES = 4  # kurtosis says nothing of fewer
_CLIMATE = ("temperature", "humidity")
_INNER_FOLDS = 4


@dataclass(frozen=True)
class Signals:
    dataset: Dataset
    recordings: Sequence[Recording]
    labels: Sequence[str]
    classes: Indices  # each recording's place in `labels`
    groups: Groups
    timing: Timing
    channels: Sequence[str]  # the gas channels, then any climate channels
    values: Floats  # (recordings, channels, frames)
    left_out: Sequence[str]  # a sentence for each thing that the study does not use

    @property
    def simulated(self) -> bool:
        return any(recording.simulated for recording in self.recordings)

    @property
    def guessing(self) -> float:
        """The accuracy of always answering the commonest label."""
        return float(np.bincount(self.classes).max() / len(self.classes))

    def held_out_folds(self) -> list[Fold]:
        return held_out_folds(self.classes, self.groups)

    def inner_folds(self, training: Indices) -> list[Fold]:
        """Held-out folds within one training set, on which its choices are made."""
        if np.bincount(self.classes[training]).max() < 2:
            return [(training, training)]  # nothing can be spared, and any choice is as good
        groups = self.groups.subset(training)
        if len(np.unique(groups.numbers)) < 2:
            groups = held_out_groups([self.recordings[index] for index in training])
        return within(training, held_out_folds(self.classes[training], groups, _INNER_FOLDS))


def within(subset: Indices, folds: Sequence[Fold]) -> list[Fold]:
    """Folds of a subset, as positions in the whole."""
    return [(subset[training], subset[held_out]) for training, held_out in folds]


def load_signals(dataset: Dataset, *, with_climate: bool) -> Signals:
    usable = usable_recordings(dataset)
    recordings, left_out = usable.recordings, [*usable.left_out]
    if usable.blanks:
        left_out.append(f"Recordings of air, which is never a class: {len(usable.blanks)}.")
    timing = common_timing(recordings, unit_counts=dataset.unit_counts)
    _check_size(dataset, len(recordings), timing)
    resampled = [_resampled(dataset, recording, timing) for recording in recordings]
    shortest = min(range(len(recordings)), key=lambda index: resampled[index].shape[1])
    frames = resampled[shortest].shape[1]
    if min(frames - timing.delay_frames, timing.sample_frames) < FEWEST_FRAMES:
        raise MeatnoseError(
            f"A study needs at least {FEWEST_FRAMES} frames in the sample phase of every "
            f"recording, and the shortest or slowest in {dataset.path} has fewer."
        )
    values = np.array([each[:, :frames] for each in resampled])
    sample_frames = min(timing.sample_frames, frames - timing.delay_frames)
    timing = timing._replace(
        sample_frames=sample_frames, purge_frames=frames - timing.delay_frames - sample_frames
    )

    gas_count = len(dataset.channels)
    if np.ptp(values[:, :gas_count], axis=0).max() == 0:
        raise MeatnoseError(f"All the recordings in {dataset.path} hold the same readings.")
    kept = list(range(gas_count))
    for index, name in enumerate(_CLIMATE if with_climate else (), gas_count):
        missing = int(np.isnan(values[:, index, 0]).sum())
        if not missing:
            kept.append(index)
        elif missing < len(recordings):
            left_out.append(
                f"The {name}, which {missing} recordings lack: its absence could give a label away."
            )
    labels, classes = np.unique(
        np.array([each.label for each in recordings], dtype=object), return_inverse=True
    )
    names = [*dataset.channels, *_CLIMATE]
    return Signals(
        dataset,
        recordings,
        labels.tolist(),
        classes,
        held_out_groups(recordings),
        timing,
        [names[index] for index in kept],
        values[:, kept],
        left_out,
    )


def _check_size(dataset: Dataset, recordings: int, timing: Timing) -> None:
    if recordings > MOST_RECORDINGS:
        raise MeatnoseError(
            f"A study takes at most {MOST_RECORDINGS:,} recordings, "
            f"and {dataset.path} has {recordings:,}."
        )
    values = recordings * len(dataset.channels) * timing.frame_count
    if values > MOST_VALUES:
        raise MeatnoseError(
            f"A study takes at most {MOST_VALUES:,} gas readings, and {dataset.path} has "
            f"{values:,}. Use fewer recordings or channels."
        )


def _resampled(dataset: Dataset, recording: Recording, timing: Timing) -> Floats:
    frames = dataset.frames(recording)
    climate = [_filled(each) for each in (frames.temperature, frames.humidity)]
    return np.vstack([frames.gas.T, *climate])[:, resample_rows(recording, frames, timing)]


def _filled(readings: Floats) -> Floats:
    """Climate is often read less often than the gas. With no reading at all it stays NaN."""
    known = np.flatnonzero(~np.isnan(readings))
    return np.interp(np.arange(len(readings)), known, readings[known]) if len(known) else readings
