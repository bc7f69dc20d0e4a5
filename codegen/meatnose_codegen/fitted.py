"""Fitted estimators as plain floating-point arrays: what is quantised, stored and exported."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import PlainSerializer, PlainValidator

Floats = NDArray[np.float64]
Numbers = Floats | NDArray[np.int64]
# An array that pydantic reads from nested lists, and writes as such.
Stored = Annotated[
    Floats,
    PlainValidator(lambda lists: np.asarray(lists, dtype=np.float64)),
    PlainSerializer(np.ndarray.tolist),
]

# In standard deviations. A sample that is further from a class is scored as if it were this far.
FARTHEST_DEVIATIONS = 181


def squared_distances(points: Floats, others: Floats) -> Floats:
    """(points, others). SciPy has the same, and takes longer to import than `export` to run."""
    squares = (points**2).sum(axis=1)[:, None] + (others**2).sum(axis=1)
    distances: Floats = np.maximum(squares - 2 * points @ others.T, 0)
    return distances


@dataclass(frozen=True)
class Projection:
    """Standardises the features, then multiplies them by `components` if there are any."""

    mean: Stored
    scale: Stored
    components: Stored | None = None

    @property
    def axes(self) -> Floats:
        return np.eye(len(self.mean)) if self.components is None else self.components

    def __call__(self, features: Numbers) -> Floats:
        standard = (features - self.mean) / self.scale
        return standard if self.components is None else standard @ self.components.T


@dataclass(frozen=True)
class Classifier:
    """A linear or RBF classifier over `class_count` classes.

    Without `duels`, each row of `weights` scores one class. With them, each row is the margin of
    class i over class j, for i < j in order. A row weighs the projected features, or, where there
    are `vectors`, their kernel values exp(-gamma * squared distance).
    """

    projection: Projection
    class_count: int
    duels: bool
    weights: Stored
    intercepts: Stored
    vectors: Stored | None = None
    vector_counts: tuple[int, ...] = ()  # how many of the vectors belong to each class
    gamma: float = 0.0

    def scores(self, features: Numbers) -> Floats:
        """One score a class. The first highest is the label that scikit-learn predicts."""
        inputs = self.projection(features)
        if self.vectors is not None:
            inputs = np.exp(-self.gamma * squared_distances(inputs, self.vectors))
        outputs: Floats = inputs @ self.weights.T + self.intercepts
        return _vote(outputs, self.class_count) if self.duels else outputs


@dataclass(frozen=True)
class Distributions:
    """A multivariate Student t of the projected features for each class: the model behind QDA.

    Far from every class a Gaussian grows ever surer of the nearest, and a t grows less sure.
    `channels` lists the features of each channel. Without a channel, a distribution is the marginal
    one of the other features, so these parameters hold every view.
    """

    projection: Projection
    means: Stored  # (classes, features)
    covariances: Stored  # (classes, features, features), or just one that all classes share
    channels: tuple[tuple[int, ...], ...]
    degrees_of_freedom: int | None = None  # None for a Gaussian, which has infinitely many

    @property
    def view_sizes(self) -> Floats:
        """The number of features in each view: first all, and then without each channel."""
        return np.asarray(self.means.shape[1] - np.array([0.0, *map(len, self.channels)]))

    @cached_property
    def log_determinants(self) -> Floats:
        """(views, classes)"""
        whole = np.linalg.slogdet(self.covariances)[1]
        omitted = np.linalg.slogdet(self._omitted_precisions)[1].T if self.channels else ()
        by_view = np.array([whole, *(whole + each for each in omitted)])
        return np.broadcast_to(by_view, (len(by_view), len(self.means)))

    def scores(self, features: Numbers) -> Floats:
        """Each class's log-likelihood, but for a constant."""
        return replace(self, channels=()).view_scores(features)[0][:, 0]

    def view_scores(self, features: Numbers) -> tuple[Floats, Floats]:
        """The scores as (recordings, views, classes), and the first view's squared distances."""
        deviations = self.projection(features) - self.means[:, None]
        weighted = deviations @ self._precisions
        squares = (weighted * deviations).sum(axis=2)[:, None]
        if self.channels:
            # A marginal's distance is the whole one, less the omitted channel's Schur complement.
            parts = weighted[..., self.channels].swapaxes(1, 2)
            omitted = (parts @ np.linalg.inv(self._omitted_precisions) * parts).sum(axis=3)
            squares = np.concatenate([squares, squares - omitted], axis=1)
        squares = costs = np.clip(squares.T, 0, FARTHEST_DEVIATIONS**2)
        if freedom := self.degrees_of_freedom:
            costs = (freedom + self.view_sizes[:, None]) * np.log1p(squares / freedom)
        return -(costs + self.log_determinants) / 2, squares[:, 0]

    @cached_property
    def _precisions(self) -> Floats:
        return np.asarray(np.linalg.inv(self.covariances))

    @cached_property
    def _omitted_precisions(self) -> Floats:
        """(classes, channels, width, width): each channel's own block."""
        features = np.array(self.channels)
        return self._precisions[:, features[:, :, None], features[:, None, :]]


def from_estimator(projection: Projection, estimator: Any) -> Classifier:
    """From scikit-learn's LinearDiscriminantAnalysis or SVC, fitted to projected features."""
    count = len(estimator.classes_)
    # With two classes scikit-learn keeps one row, and its sign favours the second class.
    sign = -1 if count == 2 else 1
    intercepts = sign * estimator.intercept_
    if not hasattr(estimator, "support_vectors_"):
        weights = sign * estimator.coef_
        if count == 2:
            weights, intercepts = np.vstack([weights, 0 * weights]), np.append(intercepts, 0)
        # What all classes share decides nothing, and would only use up bits.
        weights, intercepts = weights - weights.mean(axis=0), intercepts - intercepts.mean()
        return Classifier(projection, count, False, weights, intercepts)
    if estimator.kernel == "linear":
        return Classifier(projection, count, True, sign * estimator.coef_, intercepts)

    owners = np.repeat(np.arange(count), estimator.n_support_)
    weights = np.array(
        [
            estimator.dual_coef_[j - 1] * (owners == i) + estimator.dual_coef_[i] * (owners == j)
            for i, j in combinations(range(count), 2)
        ]
    )
    return Classifier(
        projection,
        count,
        True,
        sign * weights,
        intercepts,
        estimator.support_vectors_,
        tuple(map(int, estimator.n_support_)),
        float(estimator.gamma),
    )


def _vote(margins: Floats, class_count: int) -> Floats:
    """Score each class by its worst duel, and keep the one with the most wins on top."""
    first, second = np.triu_indices(class_count, 1)
    table = np.full((len(margins), class_count, class_count), np.inf)
    table[:, first, second], table[:, second, first] = margins, -margins
    won = np.zeros(table.shape, dtype=bool)
    won[:, first, second], won[:, second, first] = margins > 0, margins <= 0

    scores: Floats = table.min(axis=2)
    top = scores.max(axis=1)
    cycles = np.flatnonzero(top <= 0)
    scores[cycles, won[cycles].sum(axis=2).argmax(axis=1)] = top[cycles] + 1e-9
    return scores
