"""How well the odour check would refuse an odour that the model has not met."""

import math

import numpy as np

from meatnose.training.fitting.estimators import fit_distributions
from meatnose.training.fitting.fit import Fit

_MOST_CLASSES = 8


def refused_classes(fitted: Fit) -> float:
    """The share of each known class that is too far from the others, while it is left out."""
    training, parameters = fitted.training.whole(), fitted.parameters
    check = parameters.checkpoints[parameters.last_checkpoint].odour
    features = training.measured.features(check.windows.recipe, check.windows.rows)[training.rows]
    candidate = fitted.guard.candidate

    def refused(label: int) -> float:
        others = training.classes != label
        rest = fit_distributions(candidate, features[others], training.classes[others])
        return float(np.mean(rest.view_scores(features[~others])[1].min(axis=1) > check.limit))

    present = np.unique(training.classes)
    step = math.ceil(len(present) / _MOST_CLASSES)
    return float(np.mean([refused(each) for each in present[::step]]))
