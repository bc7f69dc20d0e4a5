"""A classifier as m2cgen's expressions: stages that each turn one array into the next.

m2cgen's own assemblers know neither LDA, scaling nor PCA. They also return arrays in a way that
C++, and so an Arduino sketch, rejects, which is why each value here is a function of its own.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from m2cgen import ast
from m2cgen.assemblers.utils import apply_op_to_expressions, mul, sub

from meatnose.errors import MeatnoseError
from meatnose_codegen.fitted import Classifier, Distributions, Floats

# m2cgen writes every number into the code. So many make 2 MB of it, and fit no small board.
MOST_TERMS = 50_000
# m2cgen recurses once for each term of a sum, so long sums are added up in parts.
_TERMS_IN_A_PART = 32


class Stage(NamedTuple):
    name: str
    values: Sequence[ast.Expr]


def classifier_stages(classifier: Classifier | Distributions) -> list[Stage]:
    projection = classifier.projection
    axes = projection.axes / projection.scale
    # Subtracting the means first keeps the sums small, where a double has only 32 bits.
    centred = [sub(ast.FeatureRef(i), ast.NumVal(mean)) for i, mean in enumerate(projection.mean)]

    if isinstance(classifier, Distributions):
        return _qda_stages(classifier, centred, axes)
    if classifier.vectors is None:
        weights = classifier.weights @ axes
        _check_size(weights.size)
        return [Stage("decision", _weighted_sums(centred, weights, classifier.intercepts))]

    vectors, weights = classifier.vectors, classifier.weights
    _check_size(int(np.count_nonzero(axes) + vectors.size + np.count_nonzero(weights)))
    kernels = [ast.FeatureRef(index) for index in range(len(vectors))]
    return [
        Stage("projection", _weighted_sums(centred, axes, np.zeros(len(axes)))),
        Stage("kernel", [_kernel(vector, classifier.gamma) for vector in vectors]),
        Stage("decision", _weighted_sums(kernels, weights, classifier.intercepts)),
    ]


def _qda_stages(distributions: Distributions, centred: list[ast.Expr], axes: Floats) -> list[Stage]:
    """Each class's whitened deviations, and then its log-likelihood from their squares."""
    classes, size = distributions.means.shape
    whitening = np.tril(np.linalg.inv(np.linalg.cholesky(distributions.covariances)))
    weights = np.broadcast_to(whitening @ axes, (classes, *axes.shape)).reshape(classes * size, -1)
    _check_size(int(np.count_nonzero(weights)))
    offsets = -(whitening @ distributions.means[..., None]).ravel()

    def score(label: int, log_determinant: float) -> ast.Expr:
        own = map(ast.FeatureRef, range(label * size, (label + 1) * size))
        squares = [mul(each, each) for each in own]
        if freedom := distributions.degrees_of_freedom:
            logarithm = ast.LogExpr(
                _sum([ast.NumVal(1), mul(ast.NumVal(1 / freedom), _sum(squares))])
            )
            squares = [mul(ast.NumVal(freedom + size), logarithm)]
        return mul(ast.NumVal(-0.5), _sum([ast.NumVal(log_determinant), *squares]))

    log_determinants = distributions.log_determinants[0]
    return [
        Stage("whitened", _weighted_sums(centred, weights, offsets)),
        Stage("decision", [score(*each) for each in enumerate(log_determinants)]),
    ]


def _check_size(terms: int) -> None:
    if terms > MOST_TERMS:
        raise MeatnoseError(
            f"This model is too large for m2cgen: its source would have {terms:,} terms, and the "
            f"limit is {MOST_TERMS:,}. Train a smaller one, with --model lda, --pca 8 or fewer "
            "--windows."
        )


def _weighted_sums(inputs: Sequence[ast.Expr], weights: Floats, offsets: Floats) -> list[ast.Expr]:
    sums = []
    for row, offset in zip(weights, offsets, strict=True):
        terms = [mul(each, ast.NumVal(by)) for each, by in zip(inputs, row, strict=True) if by]
        sums.append(_sum([ast.NumVal(offset), *terms] if offset or not terms else terms))
    return sums


def _kernel(vector: Floats, gamma: float) -> ast.Expr:
    squares = (
        ast.PowExpr(sub(ast.FeatureRef(index), ast.NumVal(value)), ast.NumVal(2))
        for index, value in enumerate(vector)
    )
    return ast.ExpExpr(mul(ast.NumVal(-gamma), _sum(squares)))


def _sum(terms: Iterable[ast.Expr]) -> ast.Expr:
    parts = list(terms)
    while len(parts) > _TERMS_IN_A_PART:
        parts = [
            apply_op_to_expressions(
                ast.BinNumOpType.ADD, *parts[start : start + _TERMS_IN_A_PART], to_reuse=True
            )
            for start in range(0, len(parts), _TERMS_IN_A_PART)
        ]
    return apply_op_to_expressions(ast.BinNumOpType.ADD, *parts)
