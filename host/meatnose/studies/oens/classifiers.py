"""The paper's four classifiers, and their answers in one fold."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import ParameterGrid
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from meatnose.dataset.folds import Fold, Indices
from meatnose.dataset.recording import Floats
from meatnose.studies.fitting import SEED, can_learn, nearest_class
from meatnose.studies.oens.svm_search import COSTS, GAMMAS, svm_answers

Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Classifier:
    name: str
    answers: Callable[[Floats, Indices, Floats, Sequence[Settings]], list[Indices]]
    untuned: Settings  # scikit-learn's defaults
    start: Settings  # while the features are being chosen
    grid: Sequence[Settings]


def _answers(
    make: Callable[..., Any],
    training: Floats,
    classes: Indices,
    held_out: Floats,
    grid: Sequence[Settings],
) -> list[Indices]:
    return [make(**settings).fit(training, classes).predict(held_out) for settings in grid]


def _neighbour_answers(
    training: Floats, classes: Indices, held_out: Floats, grid: Sequence[Settings]
) -> list[Indices]:
    possible = [{**each, "n_neighbors": min(each["n_neighbors"], len(training))} for each in grid]
    return _answers(KNeighborsClassifier, training, classes, held_out, possible)


# On a few hundred recordings L-BFGS fits several times as fast as the default, Adam.
_SMALL_NETWORK = {"solver": "lbfgs", "hidden_layer_sizes": 32, "max_iter": 100}

SVM = Classifier(
    "svm",
    svm_answers,
    untuned={"C": 1, "gamma": "scale"},
    start={"C": 100, "gamma": "scale"},
    grid=list(ParameterGrid({"C": COSTS, "gamma": GAMMAS})),
)
ANN = Classifier(
    "ann",
    partial(_answers, partial(MLPClassifier, random_state=SEED)),
    untuned={},
    start={"activation": "relu", "alpha": 0.1, **_SMALL_NETWORK},
    grid=[
        {**point, **_SMALL_NETWORK}
        for point in ParameterGrid({"activation": ["relu", "tanh"], "alpha": [0.1, 0.001, 1]})
    ],
)
KNN = Classifier(
    "knn",
    _neighbour_answers,
    untuned={"n_neighbors": 5},
    start={"n_neighbors": 1, "weights": "distance"},
    grid=list(ParameterGrid({"n_neighbors": [1, 3, 5, 7, 9], "weights": ["distance", "uniform"]})),
)
LDA = Classifier(
    "lda",
    partial(_answers, LinearDiscriminantAnalysis),
    untuned={},
    start={"solver": "lsqr", "shrinkage": 0.001},
    grid=[{"solver": "svd"}]
    + [{"solver": "lsqr", "shrinkage": shrinkage} for shrinkage in (0.001, 0.01, 0.1, 0.5)],
)
CLASSIFIERS = (SVM, ANN, KNN, LDA)


def fold_answers(
    features: Floats,
    classes: Indices,
    fold: Fold,
    component_share: float | None,
    classifier: Classifier,
    grid: Sequence[Settings],
) -> list[Indices]:
    """The answers at each point of the grid, with PCA and scaling fitted on the training part."""
    training, held_out = features[fold[0]], features[fold[1]]
    if component_share is not None and len(training) > 1:
        pca = fit_pca(training, component_share)
        training, held_out = pca.transform(training), pca.transform(held_out)
    scaler = StandardScaler().fit(training)
    training, held_out = scaler.transform(training), scaler.transform(held_out)
    if not can_learn(training, classes[fold[0]]):
        return [nearest_class(training, classes[fold[0]], held_out)] * len(grid)
    return classifier.answers(training, classes[fold[0]], held_out, grid)


def fit_pca(features: Floats, component_share: float) -> PCA:
    # Components past the rank are rounding errors, which scaling would blow up.
    rank = np.linalg.matrix_rank(features - features.mean(axis=0), rtol=1e-10)
    count = max(1, min(round(component_share * features.shape[1]), int(rank)))
    return PCA(count, svd_solver="full").fit(features)
