"""Floating-point classifiers -> integer stages, as finely as 32 bits allow."""

import math

import numpy as np

from meatnose_codegen.fitted import Classifier, Distributions, Floats, Projection
from meatnose_codegen.stages import (
    BASIS_BITS,
    FEATURE_LIMIT,
    KERNEL_BITS,
    LOG_BITS,
    LOG_ONE_BITS,
    STANDARDISE_GAIN,
    WEIGHT_BITS,
    WORD_LIMIT,
    ZERO,
    Affine,
    Function,
    Integers,
    Likelihoods,
    Mahalanobis,
    RbfDuels,
    Stage,
    Standardise,
    Vote,
)

_WEIGHT_LIMIT = 32767
# One standard deviation becomes 256 to 512, so a feature is clamped at 16 to 32 of them.
_STANDARD_LIMIT = 8191
_SCORE_UNIT = 4096
_SCORE_LIMIT = ZERO // 2 - 1
# Stored points take up half of this range, which leaves room for inputs that lie outside them.
_COORDINATE_LIMIT = 16383
_LENGTH_BITS = (8, 13)
# A whitened standard deviation. A distance stops growing at FARTHEST, which is 181 of them.
_DEVIATION = 64
DISTANCE_UNIT = _DEVIATION**2


def quantise_classifier(classifier: Classifier | Distributions) -> Function:
    if isinstance(classifier, Distributions):
        return _distributions(classifier, views=1, distances=0)
    projection = classifier.projection
    stages: list[Stage]
    if classifier.vectors is None:
        weights = classifier.weights @ projection.axes
        stages, unit = _project(
            projection, weights, classifier.intercepts, _SCORE_UNIT, _SCORE_LIMIT
        )
    else:
        stages, unit = _rbf(classifier, classifier.vectors)
    if classifier.duels:
        stages.append(Vote(classifier.class_count))
    return Function(tuple(stages), unit)


def quantise_views(distributions: Distributions) -> Function:
    """Its scores are those of every class in the first view, then in the second, and so on.

    After them come the first view's squared distances, in units of DISTANCE_UNIT.
    """
    return _distributions(distributions, len(distributions.view_sizes), len(distributions.means))


def _distributions(distributions: Distributions, views: int, distances: int) -> Function:
    projection, count = distributions.projection, distributions.means.shape[1]
    stages: list[Stage]
    if projection.components is None:
        standardise, zeros, steps = _standardise(projection)
        stages = [standardise]
    else:
        zeros = np.zeros(count)
        stages, unit = _project(
            projection, projection.components, zeros, STANDARDISE_GAIN / 2, _STANDARD_LIMIT
        )
        steps = np.full(count, 1 / unit)

    order = np.concatenate(distributions.channels or [np.arange(count)])
    centres = np.clip((distributions.means - zeros) / steps, -_STANDARD_LIMIT, _STANDARD_LIMIT)
    covariances = distributions.covariances / np.outer(steps, steps)
    whitening = np.tril(np.linalg.inv(np.linalg.cholesky(covariances[:, order][:, :, order])))
    largest_sum = ZERO // (2 * _STANDARD_LIMIT) - count
    shift = int(math.log2(largest_sum / _DEVIATION / np.abs(whitening).sum(axis=2).max()))

    width = count // max(len(distributions.channels), 1)
    squares = Mahalanobis(
        order,
        _rounded(centres[:, order]),
        _rounded(whitening * _DEVIATION * 2**shift),
        _rounded(_bases(whitening, width) * 2**BASIS_BITS) if views > 1 else None,
        views,
        width,
        shift,
    )
    return Function(
        (*stages, squares, _likelihoods(distributions, views, distances)), 2 * DISTANCE_UNIT
    )


def _likelihoods(distributions: Distributions, views: int, distances: int) -> Likelihoods:
    freedom = distributions.degrees_of_freedom or 0
    knee, offsets = freedom * DISTANCE_UNIT, -distributions.log_determinants[:views]
    # The kernel's logarithm is to base 2, and of its argument over 2**LOG_ONE_BITS.
    weights = (freedom + distributions.view_sizes[:views]) * math.log(2)
    if freedom:
        offsets = offsets + weights[:, None] * (math.log2(knee) - LOG_ONE_BITS)
    return Likelihoods(
        _rounded(weights * DISTANCE_UNIT * 2.0 ** (WEIGHT_BITS - LOG_BITS)),
        knee,
        _rounded(offsets * DISTANCE_UNIT),
        distances,
    )


def _bases(whitening: Floats, width: int) -> Floats:
    """Makes each channel's columns orthonormal, last first, so that they stay lower triangular."""
    blocks = np.split(whitening, whitening.shape[2] // width, axis=2)
    return np.concatenate([np.linalg.qr(each[..., ::-1])[0][..., ::-1] for each in blocks], axis=2)


def _rbf(classifier: Classifier, vectors: Floats) -> tuple[list[Stage], float]:
    root_gamma = math.sqrt(classifier.gamma)
    extent = max(root_gamma * np.abs(vectors).max(), 1e-9)
    wanted_bits = int(np.clip(math.log2(_COORDINATE_LIMIT // 2 / extent), *_LENGTH_BITS))
    components = root_gamma * classifier.projection.axes
    stages, length = _project(
        classifier.projection,
        components,
        np.zeros(len(components)),
        1 << wanted_bits,
        _COORDINATE_LIMIT,
    )

    gain = _WEIGHT_LIMIT / max(np.abs(classifier.weights).max(), 1e-9)
    largest_margin = (np.abs(classifier.weights).sum(axis=1) + np.abs(classifier.intercepts)).max()
    wanted_unit = min(_SCORE_UNIT, _SCORE_LIMIT / 2 / max(largest_margin, 1e-9))
    shift = int(np.clip(math.ceil(math.log2(gain * 2**KERNEL_BITS / wanted_unit)), 0, 30))
    gain = min(gain, wanted_unit * 2 ** (shift - KERNEL_BITS))
    unit = gain * 2 ** (KERNEL_BITS - shift)
    weights = _rounded(classifier.weights * gain)
    # Each term is rounded down by the shift, which loses a half on average.
    offsets = _rounded(classifier.intercepts * unit + np.count_nonzero(weights, axis=1) / 2)
    points = np.clip(_rounded(vectors * root_gamma * length), -_COORDINATE_LIMIT, _COORDINATE_LIMIT)
    bits = round(math.log2(length))
    return [
        *stages,
        RbfDuels(points, bits, classifier.vector_counts, weights, offsets, shift),
    ], unit


def _project(
    projection: Projection, weights: Floats, offsets: Floats, wanted_unit: float, limit: int
) -> tuple[list[Stage], float]:
    """Stages for weights @ standardised features + offsets, and the unit of their result.

    The unit is `wanted_unit`, halved as often as it takes for everything to fit.
    """
    standardise, zeros, steps = _standardise(projection)
    offsets, weights = offsets + weights @ zeros, weights * steps

    sum_limit = (WORD_LIMIT - 2 * ZERO) // _STANDARD_LIMIT - weights.shape[1]
    gain = min(
        _WEIGHT_LIMIT / max(np.abs(weights).max(), 1e-12),
        sum_limit / max(np.abs(weights).sum(axis=1).max(), 1e-12),
    )
    unit = float(wanted_unit)
    while unit > gain or np.abs(offsets).max() * unit > ZERO // 4:
        unit /= 2
    shift = min(int(math.log2(gain / unit)), 30)
    affine = Affine(
        _rounded(weights * unit * 2**shift),
        _rounded(offsets * unit + (0.5 if shift else 0)),
        shift,
        limit,
    )
    return [standardise, affine], unit


def _standardise(projection: Projection) -> tuple[Standardise, Floats, Floats]:
    """The stage, and what 0 and a step of 1 in its result stand for, in standard deviations."""
    centres = _rounded(np.clip(projection.mean, 0, FEATURE_LIMIT))
    shifts = np.clip(np.ceil(np.log2(projection.scale)), 0, 16).astype(np.int64)
    steps = 2.0**shifts / STANDARDISE_GAIN
    # A shift that drops bits rounds down, by up to half a step on average.
    lost = np.maximum(steps - 1, 0) / 2
    zeros = (centres + lost - projection.mean) / projection.scale
    return Standardise(centres, shifts, _STANDARD_LIMIT), zeros, steps / projection.scale


def _rounded(values: Floats) -> Integers:
    return np.rint(values).astype(np.int64)
