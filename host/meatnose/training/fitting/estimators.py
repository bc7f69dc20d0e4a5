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
from meatnose_codegen.fitted import Classifier, Distributions, Floats, Projection, from_estimator

# An SVM's time grows faster than its recordings, and so does the room that its vectors take.
SVM_RECORDINGS = 1000
# This share of a class's covariance is its own, and the rest is pooled. 1 is QDA, and 0 is LDA.
OWN_COVARIANCE = 0.5
# Every covariance is shrunk this far towards a sphere, since few recordings estimate it poorly.
_SHRINKAGE = 0.03
# No variance is less than this share of the feature's own, since integers could not resolve it.
_LEAST_VARIANCE = 0.001
# Four is the usual choice for a robust Student t (Lange, Little and Taylor, 1989).
_DEGREES_OF_FREEDOM = 4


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
        if self.kind == "rbf-svm":
            settings.append(f"gamma {self.gamma:g} over the variance")
        if self.components:
            settings.append(f"{self.components} principal components")
        return f"{self.kind} ({', '.join(settings)})"


def _principal_axes(standard: Floats) -> Floats:
    """One row an axis, from the most variance to the least. Signs do not vary between runs."""
    axes = np.linalg.eigh(standard.T @ standard)[1].T[::-1]
    largest = np.take_along_axis(axes, np.abs(axes).argmax(axis=1)[:, None], axis=1)
    signed: Floats = axes * np.sign(largest)
    return signed


def fit_classifier(
    candidate: Candidate, features: Integers, classes: Indices
) -> Classifier | Distributions:
    """It scores the classes that are present, in order."""
    if candidate.kind == "qda":
        return fit_distributions(candidate, features, classes)
    if candidate.kind.endswith("svm"):
        kept = evenly_thinned(classes, SVM_RECORDINGS)
        features, classes = features[kept], classes[kept]
    projection = _projection(candidate, features)
    inputs = projection(features)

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


def fit_distributions(candidate: Candidate, features: Integers, classes: Indices) -> Distributions:
    """Friedman's regularised discriminant analysis. scikit-learn's QDA cannot pool."""
    projection, own = _projection(candidate, features), candidate.regularisation
    inputs, members = projection(features), np.unique(classes, return_inverse=True)[1]
    membership = np.eye(members.max() + 1)[members].T
    sizes = membership.sum(axis=1)[:, None]
    means = membership @ inputs / sizes
    deviations = inputs - means[members]
    pooled = deviations.T @ deviations / len(deviations)
    covariances = pooled[None]
    if own:
        scatters = (membership[:, None] * deviations.T) @ deviations / sizes[:, None]
        covariances = own * scatters + (1 - own) * pooled
    added = max(_SHRINKAGE * pooled.diagonal().mean(), _LEAST_VARIANCE)
    covariances = (1 - _SHRINKAGE) * covariances + added * np.eye(len(pooled))
    return Distributions(projection, means, covariances, (), _DEGREES_OF_FREEDOM)


def _projection(candidate: Candidate, features: Integers) -> Projection:
    # Variation below one count is rounding, and must not be blown up.
    scaling = Projection(features.mean(axis=0), np.maximum(features.std(axis=0), 1.0))
    if not candidate.components:
        return scaling
    axes = _principal_axes(scaling(features))[: candidate.components]
    return Projection(scaling.mean, scaling.scale, axes)


def evenly_thinned(classes: Indices, most: int) -> Indices:
    """The positions of about `most` recordings, spread over each class from first to last."""
    if len(classes) <= most:
        return np.arange(len(classes))
    members = [np.flatnonzero(classes == each) for each in np.unique(classes)]
    share = max(2, most // len(members))
    spread = (each[np.linspace(0, len(each) - 1, share).astype(int)] for each in members)
    return np.unique(np.concatenate(list(spread)))
