"""The classifiers that the trainer can choose from, and how one is fitted."""

import warnings
from dataclasses import dataclass

import numpy as np
import sklearn
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.svm import SVC

from meatnose.dataset.folds import Indices
from meatnose.model.features import Integers, Recipe
from meatnose.training.options import Kind
from meatnose_codegen.fitted import Classifier, Floats, Gaussians, Projection, from_estimator

# An SVM's time grows faster than its recordings, and so does the room that its vectors take.
SVM_RECORDINGS = 1000
# A class's covariance is this much its own, and else the pooled one: 1 is QDA, and 0 is LDA.
OWN_COVARIANCE = 0.5
# And then this much the identity, at the pooled variances' mean.
_SHRINKAGE = 0.01
# Of a feature's variance over all classes. Integers could not resolve a narrower Gaussian.
_LEAST_VARIANCE = 0.001


@dataclass(frozen=True)
class Candidate:
    recipe: Recipe
    kind: Kind
    regularisation: float  # QDA's own covariance, LDA's shrinkage, or the SVM's C
    gamma: float = 0.0  # times the total variance of the SVM's inputs
    components: int = 0  # principal components; 0 for no PCA

    def __str__(self) -> str:
        name = {"qda": "own covariance", "lda": "shrinkage"}.get(self.kind, "C")
        settings = [f"{name} {self.regularisation:g}"]
        settings += [f"gamma {self.gamma:g} over the variance"] * (self.kind == "rbf-svm")
        settings += [f"{self.components} principal components"] * bool(self.components)
        return f"{self.kind} ({', '.join(settings)})"


def standardiser(features: Integers) -> Projection:
    # Variation below one count is rounding, and must not be blown up.
    return Projection(features.mean(axis=0), np.maximum(features.std(axis=0), 1.0))


def principal_axes(standard: Floats) -> Floats:
    """One row an axis, from the most variance to the least. Signs do not vary between runs."""
    axes = np.linalg.eigh(standard.T @ standard)[1].T[::-1]
    largest = np.take_along_axis(axes, np.abs(axes).argmax(axis=1)[:, None], axis=1)
    signed: Floats = axes * np.sign(largest)
    return signed


def within_classes(values: Floats, classes: Indices) -> tuple[Floats, Floats]:
    """Each class's mean, and each row's deviation from its class's."""
    present, members = np.unique(classes, return_inverse=True)
    means = np.array([values[classes == each].mean(axis=0) for each in present])
    return means, values - means[members]


def fit_classifier(
    candidate: Candidate, features: Integers, classes: Indices
) -> Classifier | Gaussians:
    """It scores the classes that are present, in order."""
    if candidate.kind.endswith("svm"):
        kept = evenly_thinned(classes, SVM_RECORDINGS)
        features, classes = features[kept], classes[kept]
    projection = standardiser(features)
    if candidate.components:
        axes = principal_axes(projection(features))[: candidate.components]
        projection = Projection(projection.mean, projection.scale, axes)
    inputs = projection(features)
    if candidate.kind == "qda":
        return _gaussians(projection, inputs, classes, candidate.regularisation)

    # How often a class was recorded says nothing about how often it turns up at a stall.
    if candidate.kind == "lda":
        count = len(np.unique(classes))
        estimator = LinearDiscriminantAnalysis(
            solver="lsqr", shrinkage=candidate.regularisation, priors=np.full(count, 1 / count)
        )
    else:
        estimator = SVC(
            kernel="linear" if candidate.kind == "linear-svm" else "rbf",
            C=candidate.regularisation,
            gamma=candidate.gamma / max(inputs.var(axis=0).sum(), 1.0),
            class_weight="balanced",
        )
    with (
        warnings.catch_warnings(),
        sklearn.config_context(assume_finite=True, skip_parameter_validation=True),
    ):
        warnings.filterwarnings("ignore", "Only one sample available")
        warnings.filterwarnings("ignore", "The number of unique classes")
        return from_estimator(projection, estimator.fit(inputs, classes))


def _gaussians(projection: Projection, inputs: Floats, classes: Indices, own: float) -> Gaussians:
    """Friedman's regularised discriminant analysis. scikit-learn's QDA cannot pool."""
    means, deviations = within_classes(inputs, classes)
    pooled = deviations.T @ deviations / len(deviations)
    covariances = pooled[None]
    if own:
        members = (deviations[classes == each] for each in np.unique(classes))
        covariances = own * np.array([m.T @ m / len(m) for m in members]) + (1 - own) * pooled
    added = max(_SHRINKAGE * pooled.diagonal().mean(), _LEAST_VARIANCE)
    return Gaussians(
        projection, means, (1 - _SHRINKAGE) * covariances + added * np.eye(len(pooled)), ()
    )


def evenly_thinned(classes: Indices, most: int) -> Indices:
    """The positions of about `most` recordings, spread over each class from first to last."""
    if len(classes) <= most:
        return np.arange(len(classes))
    members = [np.flatnonzero(classes == each) for each in np.unique(classes)]
    share = max(2, most // len(members))
    spread = (each[np.linspace(0, len(each) - 1, share).astype(int)] for each in members)
    return np.unique(np.concatenate(list(spread)))
