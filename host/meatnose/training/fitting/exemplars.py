"""How far an odour is from a few exemplars of each class, in units of how specimens vary."""

import warnings
from dataclasses import replace

import numpy as np
from scipy.cluster.vq import kmeans2
from scipy.spatial.distance import cdist

from meatnose.dataset.folds import Indices
from meatnose.model.features import Integers
from meatnose.training.fitting.estimators import standardiser, within_classes
from meatnose_codegen.fitted import Distance, Floats
from meatnose_firmware.screening.features import LOG_ZERO

_EXEMPLARS = 32
# An exemplar's scale is this quantile of its distances to its class, so that one varied class does
# not loosen the limit for the others. A share, unlike a count, holds for folds and whole set alike.
_NEIGHBOUR_SHARE = 0.1
# Of the median scale: an exemplar with no neighbours to judge by still passes something.
_LEAST_SCALE = 0.25
# Variance added in every direction, so that noise in the quietest ones is not blown up.
_RIDGE = 0.03
_PATTERN_RIDGE = 0.1


def fit_exemplars(levels: Integers, classes: Indices) -> Distance:
    """`levels` are the logarithms of the recordings' changes from clean air."""
    return _fit(levels, classes, np.eye(levels.shape[1]), _RIDGE)


def fit_pattern_exemplars(levels: Integers, classes: Indices) -> Distance:
    """The same without the direction in which a stronger specimen of a class moves."""
    signs = np.sign(levels.mean(axis=0) - LOG_ZERO)
    _, deviations = within_classes(levels.astype(np.float64), classes)
    strengths = deviations @ signs
    slopes = strengths @ deviations / max(strengths @ strengths, 1.0)
    return _fit(levels, classes, np.eye(len(signs)) - np.outer(slopes, signs), _PATTERN_RIDGE)


def _fit(levels: Integers, classes: Indices, mapping: Floats, ridge: float) -> Distance:
    """`mapping` is the matrix through which the levels are seen."""
    scaling = standardiser(levels)
    seen = np.rint(levels @ mapping.T).astype(np.int64)
    axes = mapping * scaling.scale / standardiser(seen).scale[:, None]
    _, deviations = within_classes(scaling(levels) @ axes.T, classes)
    covariance = deviations.T @ deviations / len(deviations) + ridge * np.eye(len(axes))
    axes = np.linalg.inv(np.linalg.cholesky(covariance)) @ axes

    positions = scaling(levels) @ axes.T
    present = np.unique(classes)
    count = max(_EXEMPLARS // len(present), 2)
    parts = [_summarise(positions[classes == each], count) for each in present]
    points, scales = map(np.concatenate, zip(*parts, strict=True))
    least = max(_LEAST_SCALE * float(np.median(scales)), 1e-3)
    return Distance(replace(scaling, components=axes), points, np.maximum(scales, least))


def _summarise(positions: Floats, count: int) -> tuple[Floats, Floats]:
    """Up to `count` exemplars of one class, and the scale of each."""
    starts = np.linspace(0, len(positions) - 1, min(count, len(positions))).astype(int)
    with warnings.catch_warnings():
        # An exemplar that attracts no recording stays at the recording where it started.
        warnings.filterwarnings("ignore", "One of the clusters is empty")
        points = kmeans2(positions, positions[starts], iter=5, minit="matrix")[0]
    # The scale is a distance and divides a squared one, or a stray recording would vouch for
    # everything around it.
    return points, np.quantile(cdist(points, positions), _NEIGHBOUR_SHARE, axis=1)
