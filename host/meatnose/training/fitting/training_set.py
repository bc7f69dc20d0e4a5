"""The recordings that one model may learn from, and the folds within them that make its choices."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from meatnose.dataset.folds import Fold, Indices, Mask, held_out_folds, held_out_groups
from meatnose.model.features import Integers, Recipe
from meatnose.training.fitting.estimators import Candidate, evenly_thinned, fit_classifier
from meatnose.training.inputs.measurements import Measurements
from meatnose_codegen.fitted import Floats


def can_learn(measured: Measurements, classes: Indices) -> bool:
    """Whether recordings of these classes are enough to fit any classifier."""
    present = np.unique(classes)
    sides = len(set(measured.class_is_clean[present])) if measured.selection.clean else 2
    return len(classes) > len(present) > 1 and sides == 2


@dataclass(frozen=True)
class TrainingSet:
    """Nothing that is chosen from a TrainingSet has seen a recording outside `rows`."""

    measured: Measurements
    rows: Indices

    @classmethod
    def of_all(cls, measured: Measurements) -> "TrainingSet":
        return cls(measured, np.arange(len(measured.recordings)))

    @cached_property
    def classes(self) -> Indices:
        return self.measured.classes[self.rows]

    @cached_property
    def folds(self) -> list[Fold]:
        """Positions within `rows`."""
        recordings = [self.measured.recordings[row] for row in self.rows]
        groups = held_out_groups(recordings, self.measured.selection.clean)
        folds = held_out_folds(self.classes, groups)
        return [fold for fold in folds if can_learn(self.measured, self.classes[fold[0]])]

    @cached_property
    def tested(self) -> Indices:
        """The positions that some fold holds out, in the order of `held_out_scores`."""
        return np.concatenate([held_out for _, held_out in self.folds] or [np.arange(0)])

    @cached_property
    def was_learnt(self) -> Mask:
        """For each of `tested`, whether its class was in its fold's training part."""
        parts = [np.isin(self.classes[held], self.classes[known]) for known, held in self.folds]
        return np.concatenate(parts or [np.zeros(0, dtype=bool)])

    def features(self, recipe: Recipe, checkpoint: int) -> Integers:
        rows = self.measured.schedule.checkpoints[checkpoint]
        return self.measured.features(recipe, rows)[self.rows]

    def whole(self) -> "TrainingSet":
        return self._only(self.measured.is_whole[self.rows])

    def reaching(self, checkpoint: int) -> "TrainingSet":
        """Those that a unit would have judged at a checkpoint, as long as that loses no class."""
        whole = self.whole()
        reaches = self.measured.reaches(checkpoint)[self.rows] & np.isin(
            self.classes, whole.classes
        )
        classes = self.classes[reaches]
        loses_none = set(classes) == set(whole.classes) and can_learn(self.measured, classes)
        return self._only(reaches) if loses_none else whole

    def _only(self, kept: Mask) -> "TrainingSet":
        return self if kept.all() else TrainingSet(self.measured, self.rows[kept])

    def thinned(self, most: int) -> "TrainingSet":
        if len(self.rows) <= most:
            return self
        return TrainingSet(self.measured, self.rows[evenly_thinned(self.classes, most)])

    def held_out_scores(self, candidate: Candidate, features: Integers) -> Floats:
        """(tested, labels)"""

        def scores(known: Indices, held_out: Indices) -> Floats:
            classifier = fit_classifier(candidate, features[known], self.classes[known])
            return classifier.scores(features[held_out])

        return self.by_label(scores)

    def by_label(self, scores: Callable[[Indices, Indices], Floats]) -> Floats:
        """Every fold's `scores`, with -inf for a label that the fold's training part lacks."""
        label_count = len(self.measured.selection.labels)
        parts = []
        for known, held_out in self.folds:
            present = scores(known, held_out)
            parts.append(np.full((*present.shape[:-1], label_count), -np.inf))
            parts[-1][..., np.unique(self.classes[known])] = present
        return np.concatenate(parts or [np.empty((0, label_count))])
