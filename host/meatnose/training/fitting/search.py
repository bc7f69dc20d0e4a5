"""Chooses the recipe and the classifier by their errors on held-out groups."""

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

# A covariance grows with the square of its features, so Gaussians usually get no more than these.
_GAUSSIAN_FEATURES = 20
_MOST_WINDOWS = 3
# What one function's tables may take of a small board's heap.
_PAGE_BYTES = 12_000
# More recordings than this hardly change the choice.
_SEARCH_RECORDINGS = 600
# On top of 1 for a wrong label.
_FALSE_ALARM_COST = 1
_MISS_COST = 2


def standard_recipe(measured: Measurements) -> Recipe:
    windows = _GAUSSIAN_FEATURES // len(measured.selection.channels)
    return Recipe(measured.correction, _MEAN, int(np.clip(windows, 1, _MOST_WINDOWS)))


def views_for(candidate: Candidate, measured: Measurements) -> Candidate:
    """The Gaussians whose views guard a classifier. They share its features, if those are few."""
    recipe = candidate.recipe
    if recipe.size(len(measured.selection.channels)) > _GAUSSIAN_FEATURES:
        recipe = standard_recipe(measured)._replace(correction=recipe.correction)
    pooled = candidate.kind == "lda" or not _has_room_for_qda(measured, recipe)
    return Candidate(recipe, "qda", 0 if pooled else OWN_COVARIANCE)


def choose(training: TrainingSet, options: TrainOptions) -> Candidate:
    """QDA, unless an LDA is clearly better. More features must be clearly better too."""
    training = training.thinned(_SEARCH_RECORDINGS)
    measured = training.measured
    standard = standard_recipe(measured)
    [recipe] = _recipes(measured, options, [(standard.windows, standard.statistics)])
    [qda] = _candidates(measured, "qda", [recipe], options)
    size = qda.components or recipe.size(len(measured.selection.channels))
    if options.kind == "qda" and size > limits.QDA_FEATURES:
        raise MeatnoseError(
            f"qda takes at most {limits.QDA_FEATURES} features, and these options make {size}. "
            "Give fewer --windows or --statistics, or a smaller --pca."
        )
    if options.kind == "qda":
        return qda

    def costs(candidate: Candidate) -> Floats:
        # The recipe serves the early checkpoints too.
        return _costs(training, candidate, 0) + _costs(training, candidate, -1)

    def ranked(candidates: Iterator[Candidate]) -> list[tuple[Candidate, Floats]]:
        return sorted(((each, costs(each)) for each in candidates), key=lambda pair: pair[1].sum())

    recipes = _recipes(measured, options, list(_SHAPES))
    ldas = ranked(_candidates(measured, "lda", recipes, options))
    as_good = [pair for pair in ldas if not _clearly_better(ldas[0][1], pair[1])]
    lda, lda_costs = min(as_good, key=lambda pair: pair[0].recipe.size(1))
    if options.kind is None:
        # The LDA is the best of many, so it is flattered as QDA is not.
        suits = size <= _GAUSSIAN_FEATURES and _has_room_for_qda(measured, recipe)
        return qda if suits and not _clearly_better(lda_costs, costs(qda), errors=2) else lda
    if options.kind == "lda":
        return lda

    # SVMs get the LDA's recipe, and the smallest, with which they fit on a unit more often.
    shortlist = list(dict.fromkeys([min(recipes, key=lambda each: each.size(1)), lda.recipe]))
    svms = ranked(_candidates(measured, options.kind, shortlist, options))
    return next((svm for svm, _ in svms if _fits_a_unit(training, svm)), svms[0][0])


def _has_room_for_qda(measured: Measurements, recipe: Recipe) -> bool:
    """Each class has two triangular matrices of 16-bit words."""
    size = min(recipe.size(len(measured.selection.channels)), _GAUSSIAN_FEATURES)
    return 2 * size * (size + 1) * len(measured.selection.labels) <= _PAGE_BYTES


def _clearly_better(costs: Floats, rival_costs: Floats, errors: int = 1) -> bool:
    """By over so many standard errors of the difference."""
    gains = rival_costs - costs
    return bool(gains.sum() > errors * math.sqrt((gains**2).sum()))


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
    usual = {"qda": _GAUSSIAN_FEATURES, "rbf-svm": _RBF_COMPONENTS}.get(kind, 0)
    wanted = usual if options.components is None else options.components
    for recipe in recipes:
        components = wanted if wanted < recipe.size(len(measured.selection.channels)) else 0
        if kind == "rbf-svm":
            for gamma, c in product(_GAMMAS, _RBF_C):
                yield Candidate(recipe, kind, c, gamma, components)
        else:
            grid = {"qda": (OWN_COVARIANCE,), "lda": _SHRINKAGES}.get(kind, _LINEAR_C)
            for regularisation in grid:
                yield Candidate(recipe, kind, regularisation, components=components)


def _costs(training: TrainingSet, candidate: Candidate, checkpoint: int) -> Floats:
    """For each held-out recording."""
    scores = training.held_out_scores(candidate, training.features(candidate.recipe, checkpoint))
    truth, predicted = training.classes[training.tested], scores.argmax(axis=1)
    is_clean = training.measured.class_is_clean
    costs: Floats = (
        1.0 * (predicted != truth)
        + _MISS_COST * (is_clean[predicted] & ~is_clean[truth])
        + _FALSE_ALARM_COST * (is_clean[truth] & ~is_clean[predicted])
    )
    return costs


def _fits_a_unit(training: TrainingSet, candidate: Candidate) -> bool:
    features = (training.features(candidate.recipe, checkpoint) for checkpoint in (0, -1))
    classifiers = (fit_classifier(candidate, each, training.classes) for each in features)
    return all(table_bytes(quantise_classifier(each)) <= _PAGE_BYTES for each in classifiers)
