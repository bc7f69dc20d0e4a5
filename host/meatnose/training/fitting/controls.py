"""Chooses the two samples of a model's control, and notes what they looked like in training."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from meatnose.model.parameters import Checkpoint, Controls, Reference, Windows
from meatnose.training.fitting.training_set import TrainingSet
from meatnose.training.inputs.selection import Selection

# The share of the mean variance that is added to each feature's. The discriminant then ignores a
# sample's strength, but does not lean on directions that only happened to be quiet in training.
_SHRINKAGE = 0.3
_DIGITS = 9


def fit_controls(training: TrainingSet, checkpoints: Sequence[Checkpoint]) -> Controls | None:
    """`checkpoints` are those that a test can reach. A model of classes takes no control."""
    measured, selection = training.measured, training.measured.selection
    if not selection.clean:
        return None
    of_views = [each.views.windows for each in checkpoints]
    present, classes = np.unique(training.classes, return_inverse=True)
    labels = [selection.labels[each] for each in present]

    def by_label(values: np.ndarray) -> np.ndarray:
        return np.array([values[classes == each].mean(axis=0) for each in range(len(labels))])

    def reference(windows: Windows) -> Reference:
        features = measured.features(windows.recipe, windows.rows)[training.rows]
        means = by_label(features)
        whole = tuple(map(tuple, np.rint(means).astype(int).tolist()))
        if windows not in of_views:
            return Reference(windows, whole)
        errors = (features - means[classes])[~training.is_stranger]
        pooled = errors.T @ errors / len(errors)
        pooled += max(_SHRINKAGE * pooled.diagonal().mean(), 1) * np.eye(len(pooled))
        discriminants = np.linalg.solve(pooled, (means - means.mean(axis=0)).T).T
        return Reference(windows, whole, _rows(discriminants))

    others = [each.classifier.windows for each in checkpoints]
    every = [*(each for each in others if each not in of_views), *of_views]
    references = tuple(map(reference, every))
    levels = measured.aligned[training.rows, of_views[-1].stop_row - 1]
    rises = by_label(levels / np.maximum(measured.baselines[training.rows], 1))
    return Controls(*_hardest_pair(labels, selection, references[-1]), references, _rows(rises))


def _hardest_pair(labels: list[str], selection: Selection, last: Reference) -> tuple[str, str]:
    """The smallest share of pork, and the clean label that is nearest to it.

    Where some share is not known, the two labels of different sides that are nearest.
    """
    clean, percents = selection.clean, selection.pork_percent
    adulterated = [each for each in labels if each not in (*clean, *selection.refused)]
    if all(percents.get(each) for each in adulterated):
        adulterated = [min(adulterated, key=lambda each: percents[each] or 0)]

    def distance(pair: tuple[str, str]) -> float:
        rows = [labels.index(each) for each in pair]
        (step,) = np.diff(np.array(last.means)[rows], axis=0)
        (direction,) = np.diff(np.array(last.discriminants)[rows], axis=0)
        return float(step @ direction)

    return min(product([each for each in labels if each in clean], adulterated), key=distance)


def _rows(table: np.ndarray) -> tuple[tuple[float, ...], ...]:
    return tuple(map(tuple, table.round(_DIGITS).tolist()))
