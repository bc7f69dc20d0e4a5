"""The recordings that one model may learn from, and the folds within them that make its choices."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from meatnose.dataset.folds import Fold, Indices, Mask, held_out_folds, held_out_groups
from meatnose.model.features import Integers, Recipe
from meatnose.training.fitting.estimators import Candidate, evenly_thinned, fit_classifier
from meatnose.training.inputs.measurements import Measurements
from meatnose_codegen.fitted import Floats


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
        return [fold for fold in folds if self.measured.can_learn(self.classes[fold[0]])]

    @cached_property
    def tested(self) -> Indices:
        """The positions that some fold holds out, in the order of `held_out_scores`."""
        return np.concatenate([held_out for _, held_out in self.folds] or [np.arange(0)])

    @cached_property
    def is_stranger(self) -> Mask:
        return self.measured.is_stranger[self.rows]

    def features(self, recipe: Recipe, checkpoint: int) -> Integers:
        rows = self.measured.schedule.checkpoints[checkpoint]
        return self.measured.features(recipe, rows)[self.rows]

    def whole(self) -> "TrainingSet":
        return self.only(self.measured.is_whole[self.rows])

    def reaches(self, checkpoint: int) -> Mask:
        """Those that a unit would judge at a checkpoint. If that loses a class, all whole ones."""
        is_whole = self.measured.is_whole[self.rows]
        learnt = set(self.classes[is_whole])
        reaches = self.measured.reaches(checkpoint)[self.rows] & np.isin(self.classes, [*learnt])
        classes = self.classes[reaches]
        return reaches if set(classes) == learnt and self.measured.can_learn(classes) else is_whole

    def can_spare(self, dropped: Mask) -> bool:
        """Whether every class would still be learnt without these."""
        is_whole = self.measured.is_whole[self.rows]
        left = self.classes[is_whole & ~dropped]
        return set(left) == set(self.classes[is_whole]) and self.measured.can_learn(left)

    def only(self, kept: Mask) -> "TrainingSet":
        return self if kept.all() else TrainingSet(self.measured, self.rows[kept])

    def thinned(self, most: int) -> "TrainingSet":
        if len(self.rows) <= most:
            return self
        return TrainingSet(self.measured, self.rows[evenly_thinned(self.classes, most)])

    def held_out_scores(self, candidate: Candidate, features: Integers) -> Floats:
        """(tested, labels), with -inf for a label that the fold's training part lacks."""
        label_count = len(self.measured.selection.labels)
        parts = [np.empty((0, label_count))]
        for known, held_out in self.folds:
            classifier = fit_classifier(candidate, features[known], self.classes[known])
            parts.append(np.full((len(held_out), label_count), -np.inf))
            parts[-1][:, np.unique(self.classes[known])] = classifier.scores(features[held_out])
        return np.concatenate(parts)
