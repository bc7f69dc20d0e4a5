"""An RBF SVM at many settings of C and gamma, without repeating what they share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from meatnose.dataset.folds import Indices
from meatnose.dataset.recording import Floats

# The paper's Algorithm 1.
COSTS = (0.001, 0.01, 0.1, 1, 10, 100, 200, 1000)
GAMMAS = (0.001, 0.01, 0.1, 1, 10, 100)


def svm_answers(
    training: Floats, classes: Indices, held_out: Floats, grid: Sequence[Mapping[str, Any]]
) -> list[Indices]:
    """The answers at each point of the grid. Distances are found once, and each kernel once."""
    training_distances = cdist(training, training, "sqeuclidean")
    held_out_distances = cdist(held_out, training, "sqeuclidean")
    answers = {}
    for gamma in dict.fromkeys(point["gamma"] for point in grid):
        factor = 1 / (training.shape[1] * training.var()) if gamma == "scale" else gamma
        training_kernel = np.exp(-factor * training_distances)
        held_out_kernel = np.exp(-factor * held_out_distances)
        bounded = True
        for cost in sorted(point["C"] for point in grid if point["gamma"] == gamma):
            # Once no coefficient reaches C, a larger C has the same solution.
            if bounded:
                svm = SVC(C=cost, kernel="precomputed").fit(training_kernel, classes)
                latest = svm.predict(held_out_kernel)
                bounded = np.abs(svm.dual_coef_).max() >= cost
            answers[cost, gamma] = latest
    return [answers[point["C"], point["gamma"]] for point in grid]
