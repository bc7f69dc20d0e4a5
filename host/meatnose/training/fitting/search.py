"""Chooses the features and the settings of the classifier, and the candidates for the views."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np

from meatnose import limits
from meatnose.errors import MeatnoseError
from meatnose.model.features import STATISTICS, Recipe, Statistic
from meatnose.training.fitting.estimators import OWN_COVARIANCE, Candidate, fit_classifier
from meatnose.training.fitting.training_set import TrainingSet
from meatnose.training.inputs.measurements import Measurements
from meatnose.training.options import Kind, TrainOptions
from meatnose_codegen.fitted import Floats
from meatnose_codegen.quantise import quantise_classifier
from meatnose_codegen.stages import table_bytes

_MEAN: tuple[Statistic, ...] = ("mean",)
_RANGE: tuple[Statistic, ...] = ("mean", "minimum", "maximum")
# Here and in the grids below, the simplest comes first, and wins a tie.
_SHAPES: tuple[tuple[int, tuple[Statistic, ...]], ...] = (
    (1, _MEAN),
    (1, _RANGE),
    (3, _MEAN),
    (2, STATISTICS),
    (5, _RANGE),
    (10, ("median",)),
)
_SHRINKAGES = (0.1, 0.01, 0.001)
_LINEAR_C = (0.1, 1, 10)
_RBF_C = (1, 10, 100)
_GAMMAS = (0.1, 0.5, 2.5)
_RBF_COMPONENTS = 10

# A covariance grows with the square of its features, so QDA usually gets no more than these.
_QDA_FEATURES = 20
_MOST_VIEW_WINDOWS = 3
# One function's tables may take so much of a small board's heap.
_PAGE_BYTES = 12_000
# More recordings than this hardly change the choice.
SEARCH_RECORDINGS = 600


def view_candidates(measured: Measurements, options: TrainOptions) -> list[Candidate]:
    """The views read each channel's mean, in one window or in as many as they have room for."""
    most = np.clip(_QDA_FEATURES // len(measured.selection.channels), 1, _MOST_VIEW_WINDOWS)
    counts = [options.windows] if options.windows and options.windows <= most else [int(most), 1]
    correction = options.baseline or measured.correction
    recipes = [Recipe(correction, _MEAN, windows) for windows in dict.fromkeys(counts)]
    return [Candidate(each, "qda", _own_covariance(measured, each)) for each in recipes]


def choose(training: TrainingSet, options: TrainOptions, views: Candidate) -> Candidate:
    """The classifier. By default it is the view of all channels, and there is nothing to search."""
    measured = training.measured
    if options.kind in (None, "qda"):
        [recipe] = _recipes(measured, options, [(views.recipe.windows, _MEAN)])
        [qda] = _candidates(measured, "qda", [recipe], options)
        size = qda.components or recipe.size(len(measured.selection.channels))
        if size > limits.QDA_FEATURES:
            raise MeatnoseError(
                f"qda takes at most {limits.QDA_FEATURES} features, and these options make {size}. "
                "Give fewer --windows or --statistics, or a smaller --pca."
            )
        return qda

    training = training.thinned(SEARCH_RECORDINGS)

    def ranked(candidates: Iterator[Candidate]) -> list[tuple[Candidate, Floats]]:
        # The recipe must serve the first checkpoint as well as the last.
        costs = ((e, _errors(training, e, 0) + _errors(training, e, -1)) for e in candidates)
        return sorted(costs, key=lambda pair: pair[1].sum())

    recipes = _recipes(measured, options, list(_SHAPES))
    ldas = ranked(_candidates(measured, "lda", recipes, options))
    # The one-standard-error rule: take the fewest features that are not clearly worse.
    as_good = [each for each, costs in ldas if not _clearly_better(ldas[0][1], costs)]
    lda = min(as_good, key=lambda each: each.recipe.size(1))
    if options.kind == "lda":
        return lda

    # SVMs get the LDA's recipe, and the smallest, with which they fit on a unit more often.
    shortlist = list(dict.fromkeys([min(recipes, key=lambda each: each.size(1)), lda.recipe]))
    svms = ranked(_candidates(measured, options.kind, shortlist, options))
    return next((svm for svm, _ in svms if _fits_a_unit(training, svm)), svms[0][0])


def _own_covariance(measured: Measurements, recipe: Recipe) -> float:
    """The classes share one covariance if their own would not fit a unit.

    Each takes two triangular matrices of 16-bit words.
    """
    size = min(recipe.size(len(measured.selection.channels)), _QDA_FEATURES)
    fits = 2 * size * (size + 1) * len(measured.selection.labels) <= _PAGE_BYTES
    return OWN_COVARIANCE if fits else 0


def _clearly_better(costs: Floats, rival_costs: Floats) -> bool:
    """By more than one standard error of the difference."""
    gains = rival_costs - costs
    return bool(gains.sum() > math.sqrt((gains**2).sum()))


def _recipes(
    measured: Measurements, options: TrainOptions, shapes: list[tuple[int, tuple[Statistic, ...]]]
) -> list[Recipe]:
    correction = options.baseline or measured.correction
    wanted = tuple(name for name in STATISTICS if name in (options.statistics or ()))
    recipes = dict.fromkeys(
        Recipe(correction, wanted or statistics, options.windows or windows)
        for windows, statistics in shapes
    )
    sizes = {recipe: recipe.size(len(measured.selection.channels)) for recipe in recipes}
    if min(sizes.values()) > limits.UNIT_FEATURES:
        raise MeatnoseError(
            f"These windows and statistics make {min(sizes.values())} features, "
            f"and a unit's limit is {limits.UNIT_FEATURES}."
        )
    return [recipe for recipe, size in sizes.items() if size <= limits.UNIT_FEATURES]


def _candidates(
    measured: Measurements, kind: Kind, recipes: list[Recipe], options: TrainOptions
) -> Iterator[Candidate]:
    usual = {"qda": _QDA_FEATURES, "rbf-svm": _RBF_COMPONENTS}.get(kind, 0)
    wanted = usual if options.components is None else options.components
    for recipe in recipes:
        components = wanted if wanted < recipe.size(len(measured.selection.channels)) else 0
        if kind == "rbf-svm":
            for gamma, c in product(_GAMMAS, _RBF_C):
                yield Candidate(recipe, kind, c, gamma, components)
        else:
            own = _own_covariance(measured, recipe)
            grid = {"qda": (own,), "lda": _SHRINKAGES}.get(kind, _LINEAR_C)
            for regularisation in grid:
                yield Candidate(recipe, kind, regularisation, components=components)


def _errors(training: TrainingSet, candidate: Candidate, checkpoint: int) -> Floats:
    """For each held-out recording, 1 for a wrong label and 1 more for a wrong claim."""
    scores = training.held_out_scores(candidate, training.features(candidate.recipe, checkpoint))
    truth, predicted = training.classes[training.tested], scores.argmax(axis=1)
    claims = training.measured.class_claims
    return np.asarray(1.0 * (predicted != truth) + (claims[predicted] != claims[truth]))


def _fits_a_unit(training: TrainingSet, candidate: Candidate) -> bool:
    features = (training.features(candidate.recipe, checkpoint) for checkpoint in (0, -1))
    classifiers = (fit_classifier(candidate, each, training.classes) for each in features)
    return all(table_bytes(quantise_classifier(each)) <= _PAGE_BYTES for each in classifiers)
