"""Turns the odour check of an earlier release into today's, for a model that has no views.

That check passed a sample that lay close to any of a few exemplars. Today's measures one distance,
so it gets an ellipsoid that encloses all of those neighbourhoods. What passed then passes now.
"""

import math

import numpy as np

from meatnose.model.parameters import Scorer, Windows
from meatnose_codegen.fitted import Distributions, Floats, Projection

# Every label has the same ellipsoid, so none ever leads, and that must not count as doubt.
_NO_MARGIN = -1.0


def enclosing_views(
    windows: Windows,
    projection: Projection,
    points: Floats,
    squared_radius: float,
    shape: tuple[int, int, int],
) -> tuple[Scorer, float]:
    """Views that give only a distance, and its limit.

    `points` are the exemplars after `projection`. `shape` counts the labels, claims and channels.
    """
    labels, claims, channels = shape
    unproject = np.linalg.pinv(projection.axes)
    centres = points @ unproject.T
    deviations = centres - centres.mean(axis=0)
    covariance = deviations.T @ deviations + squared_radius * unproject @ unproject.T
    squares = (deviations @ np.linalg.inv(covariance) * deviations).sum(axis=1)
    # The covariance includes a whole neighbourhood, so that adds at most 1 to a distance.
    limit = (math.sqrt(squares.max()) + 1) ** 2

    ellipsoid = Distributions(
        Projection(projection.mean, projection.scale),
        np.tile(centres.mean(axis=0), (labels, 1)),
        covariance[None],
        windows.recipe.omitted_by_views(len(covariance), channels),
    )
    return Scorer(windows, ellipsoid, (_NO_MARGIN,) * claims), limit
