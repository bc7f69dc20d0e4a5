"""Score plots: every recording as a point on the first two axes of PCA or LDA."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import eigh
from sklearn.covariance import OAS
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from meatnose.dataset.folds import Indices
from meatnose.dataset.recording import Floats
from meatnose.report.page import percent
from meatnose.report.plots import Panel, Series


def score_panel(
    scores: Floats, classes: Indices, labels: Sequence[str], title: str, axes: Sequence[str]
) -> Panel:
    """With a single axis, as LDA has for two classes, the order of recording is the other."""
    if scores.shape[1] < 2:
        scores = np.column_stack([scores, np.arange(1, len(scores) + 1)])
        axes = [axes[0], "recording"]
    series = [
        Series(label, scores[classes == index, 0], scores[classes == index, 1])
        for index, label in enumerate(labels)
    ]
    return Panel(series, title, axes[0], axes[1])


def principal_scores(features: Floats) -> tuple[Floats, Floats]:
    """Standardised features on their first two components, and each one's share of variance."""
    pca = PCA(min(2, *features.shape), svd_solver="full")
    with np.errstate(invalid="ignore"):  # features that never vary have no shares
        scores = pca.fit_transform(StandardScaler().fit_transform(features))
    return scores, np.nan_to_num(pca.explained_variance_ratio_)


def pca_panel(features: Floats, classes: Indices, labels: Sequence[str], title: str) -> Panel:
    scores, shares = principal_scores(features)
    axes = [f"PC{index} ({percent(value)})" for index, value in enumerate(shares, 1)]
    return score_panel(scores, classes, labels, title, axes)


def lda_panel(features: Floats, classes: Indices, labels: Sequence[str], title: str) -> Panel:
    standardised = StandardScaler().fit_transform(features)
    # Unshrunk, LDA pulls any classes apart once there are about as many features as recordings.
    covariance = _shrunk_within_class_covariance(standardised, classes)
    centres = np.array([standardised[classes == each].mean(axis=0) for each in np.unique(classes)])
    centres -= centres.mean(axis=0)
    _, directions = eigh(centres.T @ centres, covariance)
    scores = standardised @ directions[:, ::-1][:, : min(2, len(centres) - 1)]
    return score_panel(scores, classes, labels, title, ["LD1", "LD2"])


def _shrunk_within_class_covariance(features: Floats, classes: Indices) -> Floats:
    residuals = features.copy()
    for each in np.unique(classes):
        residuals[classes == each] -= features[classes == each].mean(axis=0)
    covariance: Floats = OAS(store_precision=False).fit(residuals).covariance_
    return covariance + 1e-9 * np.eye(len(covariance))  # invertible even with no spread at all
