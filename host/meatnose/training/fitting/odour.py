"""The checks that a sample smells of something, and of something that the model has met.

Two distances fail in different ways. The pattern's ignores how strong an odour is, and so notices
a slightly different blend, but it would pass a watered-down one. The other notices a strength that
no recording had, but is blunted by how much real specimens vary in strength.

Both work on logarithms. Gas sensors follow power laws, so there a stronger specimen of the same
odour lies along a straight line, and little else needs to be let through with it.
"""

import math

import numpy as np

from meatnose.dataset.folds import Indices, Mask
from meatnose.model.features import Integers, responses
from meatnose.model.parameters import OdourCheck, Windows
from meatnose.training.fitting.exemplars import fit_exemplars, fit_pattern_exemplars
from meatnose.training.fitting.search import standard_recipe
from meatnose.training.fitting.training_set import TrainingSet
from meatnose.training.inputs.outliers import OUTLIER_SHARE
from meatnose_codegen.fitted import Distance, Floats

# The share of held-out recordings that pass at the first checkpoint. An unknown odour looks like a
# known one at first, so only the most typical get an early verdict.
_TYPICAL_SHARE = 0.7
# A response counts from this share of the weakest recordings', if blanks stay as far below.
_RESPONSE_SHARE = 0.5
_MOST_CLASSES_LEFT_OUT = 8
_LEFT_OUT_RECORDINGS = 600


def fit_odour_check(
    training: TrainingSet, checkpoint: int, progress: float
) -> tuple[OdourCheck, Mask]:
    """The check, and for each tested recording and claim whether it passed while held out."""
    measured, windows = training.measured, _windows(training, checkpoint)
    levels = measured.features(windows.recipe, windows.rows)[training.rows]
    parts = [_measure(levels, training.classes, known, held) for known, held in training.folds]
    distances = np.vstack(parts or [np.empty((0, 2))])

    share = float(np.interp(progress, (0, 1), (_TYPICAL_SHARE, 1 - OUTLIER_SHARE)))
    claims = measured.class_claims[training.classes[training.tested]]
    limits = []
    for claim in np.unique(measured.class_claims):
        # A recording whose class its fold never learnt was a stranger, and must set no limit.
        setters = training.was_learnt
        # Each side has a limit of its own, or the rarer side would bear most of the refusals.
        own = setters & (claims == claim)
        if measured.selection.clean and own.sum() >= _enough_for(1 - OUTLIER_SHARE):
            setters = own
        limits.append(_joint_limits(distances[setters], share))

    strengths = responses(measured.statistics(windows.recipe, windows.rows), windows.recipe)
    least_response = _least_response(training, strengths)
    responded = strengths[training.rows[training.tested]] >= least_response
    check = OdourCheck(
        windows,
        least_response,
        _fit_distances(levels, training.classes),
        tuple(map(tuple, np.transpose(limits).tolist())),
    )
    return check, responded[:, None] & (distances[:, None] <= np.array(limits)).all(axis=2)


def refused_classes(everything: TrainingSet) -> float:
    """How often the last checkpoint's distances refuse a known class while it is left out."""
    training, windows = everything.thinned(_LEFT_OUT_RECORDINGS), _windows(everything, -1)
    levels = training.measured.features(windows.recipe, windows.rows)[training.rows]
    classes, rows = training.classes, np.arange(len(levels))

    def refused(stranger: int) -> float:
        familiar, strange = [], []
        for known, held_out in training.folds:
            distances = _measure(levels, classes, known[classes[known] != stranger], rows)
            familiar += [*distances[held_out[classes[held_out] != stranger]]]
            strange += [*distances[classes == stranger]]
        if not familiar:
            return 0.0
        limits = _joint_limits(np.array(familiar), 1 - OUTLIER_SHARE)
        return float((np.array(strange) > limits).any(axis=1).mean())

    present = np.unique(classes)
    step = math.ceil(len(present) / _MOST_CLASSES_LEFT_OUT)
    return float(np.mean([refused(each) for each in present[::step]]))


def _windows(training: TrainingSet, checkpoint: int) -> Windows:
    """They skip the first quarter, which tells more of how the odour came than of what it is."""
    rows = training.measured.schedule.checkpoints[checkpoint]
    rows = rows[len(rows) // 4 :]
    return Windows(standard_recipe(training.measured).over(rows), rows.start, rows.stop)


def _fit_distances(levels: Integers, classes: Indices) -> tuple[Distance, Distance]:
    return fit_exemplars(levels, classes), fit_pattern_exemplars(levels, classes)


def _measure(levels: Integers, classes: Indices, known: Indices, others: Indices) -> Floats:
    """(others, distances): how far they are from the `known` recordings."""
    distances = _fit_distances(levels[known], classes[known])
    return np.column_stack([distance(levels[others]) for distance in distances])


def _enough_for(share: float) -> float:
    """It takes two recordings beyond a quantile to show where it lies."""
    return 2 / (1 - share)


def _joint_limits(distances: Floats, share: float) -> Floats:
    """A limit for each column, such that `share` of the recordings are within them all."""
    if not len(distances):
        return np.zeros(distances.shape[1])
    par = np.maximum(np.quantile(distances, 1 - 2 * OUTLIER_SHARE, axis=0), 1e-6)
    limits: Floats = par * np.quantile((distances / par).max(axis=1), share, method="higher")
    # The largest of too few falls short of the quantile. And the recording that sets a limit must
    # not fail it by rounding.
    return limits * max(_enough_for(share) / len(distances), 1 + 1e-9)


def _least_response(training: TrainingSet, strengths: Integers) -> int:
    """`strengths` has every row of the measurements, the blanks included."""
    measured = training.measured
    if not measured.schedule.baseline:
        return 0
    least = _RESPONSE_SHARE * np.quantile(strengths[training.rows], OUTLIER_SHARE)

    days = {measured.recordings[row].day for row in training.rows}
    blanks = measured.blank_rows[[each.day in days for each in measured.selection.blanks]]
    if len(blanks):
        strongest = np.quantile(strengths[blanks], 1 - OUTLIER_SHARE, method="lower")
        least = max(least, strongest / _RESPONSE_SHARE)
    return int(least)
