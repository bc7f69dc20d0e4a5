"""A data set as arrays, and the unit's features as a scikit-learn transformer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin

from meatnose.dataset import Dataset
from meatnose.dataset.folds import Indices, held_out_groups
from meatnose.errors import MeatnoseError
from meatnose.limits import LARGEST_COUNT
from meatnose.model.features import (
    Correction,
    Counts,
    Integers,
    Recipe,
    Statistic,
    baselines,
    haar_traces,
    logarithms,
    window_features,
)
from meatnose.model.resampling import Timing
from meatnose.training.inputs.measurements import load_measurements
from meatnose.training.inputs.schedule import Clock
from meatnose.training.options import TrainOptions


@dataclass(frozen=True)
class Arrays:
    counts: Counts  # (recordings, frames, channels), to the end of the sample phase
    labels: NDArray[np.str_]
    groups: Indices  # days, specimens or blocks, to hold out together
    channels: tuple[str, ...]
    delay_frames: int


def to_arrays(dataset: Dataset, options: TrainOptions | None = None) -> Arrays:
    """The recordings that `train` would learn from, in the unit's counts and on one time base."""
    measured = load_measurements(dataset, options or TrainOptions())
    count = measured.selection.whole_count
    return Arrays(
        measured.counts[:count],
        np.array(measured.selection.labels)[measured.classes[:count]],
        held_out_groups(measured.recordings[:count], measured.selection.clean).numbers,
        measured.selection.channels,
        measured.schedule.timing.delay_frames,
    )


class WindowFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Counts of shape (recordings, frames, channels) -> the integers that a unit computes.

    The first `delay_frames` are the baseline, and the windows divide the frames after them. A unit
    places both from the onset instead.
    """

    def __init__(
        self,
        delay_frames: int = 0,
        baseline: Correction = "none",
        windows: int = 1,
        statistics: Sequence[Statistic] = ("mean",),
        haar_level: int = 0,
        logarithmic: bool = False,
    ) -> None:
        self.delay_frames = delay_frames
        self.baseline = baseline
        self.windows = windows
        self.statistics = statistics
        self.haar_level = haar_level
        self.logarithmic = logarithmic

    def fit(self, counts: ArrayLike, y: Any = None) -> Self:
        """Nothing is learnt but the shape of a recording."""
        TrainOptions(
            baseline=self.baseline,
            windows=self.windows,
            statistics=self.statistics,
            haar_level=self.haar_level,
        )
        self.shape_ = _checked(counts).shape[1:]
        timing = Timing(1, self.delay_frames, self.shape_[0] - self.delay_frames, 0)
        clock = Clock(timing, self.haar_level)
        self.baseline_rows_, self.rows_ = clock.clean_air, range(clock.sample_row, clock.stop_row)
        if self.baseline != "none" and not self.baseline_rows_:
            raise MeatnoseError(f"baseline={self.baseline!r} needs more delay_frames.")
        recipe = Recipe(self.baseline, tuple(self.statistics), self.windows)
        self.recipe_ = recipe.over(self.rows_)
        return self

    def transform(self, counts: ArrayLike) -> Integers:
        checked = _checked(counts)
        if checked.shape[1:] != self.shape_:
            raise MeatnoseError(
                f"Fitted to (frames, channels) of {self.shape_}, and given {checked.shape[1:]}."
            )
        traces = haar_traces(checked, self.haar_level)
        baseline = baselines(traces, self.baseline_rows_)
        features = window_features(traces, baseline, self.recipe_, self.rows_)
        return logarithms(features, self.recipe_) if self.logarithmic else features

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> NDArray[Any]:
        """`input_features` are the names of the channels."""
        if input_features is None:
            input_features = [f"x{number}" for number in range(self.shape_[1])]
        return np.array(self.recipe_.feature_names(input_features), dtype=object)


def _checked(counts: ArrayLike) -> Counts:
    values = np.asarray(counts)
    if (
        values.ndim != 3
        or not ((values >= 0) & (values <= LARGEST_COUNT) & (values % 1 == 0)).all()
    ):
        raise MeatnoseError(
            "Expected an array of (recordings, frames, channels) with whole counts from 0 to "
            f"{LARGEST_COUNT}. `to_arrays` makes one from a data set."
        )
    return values.astype(np.uint16)
