"""The whole study: every recipe on the paper's split, then again within each held-out fold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from meatnose.dataset.folds import Fold, Indices, shuffled_folds
from meatnose.dataset.recording import Floats
from meatnose.front_end import SILENT, FrontEnd
from meatnose.studies.fitting import SEED, accuracy, confusion_counts, random_split, run_all
from meatnose.studies.floss.classifiers import (
    FOREST,
    QUICK_CLASSIFIERS,
    forest_answers,
    quick_answers,
)
from meatnose.studies.floss.features import (
    MOST_WINDOWS,
    PAPER_WINDOWS,
    Recipe,
    all_features,
)
from meatnose.studies.signals import Signals, within

TEST_SHARE = 0.25
FOLDS = 10


@dataclass(frozen=True)
class Effort:
    windows: int = MOST_WINDOWS  # the most that are tried
    repeats: int = 10
    trees: int = 100


class Validation(NamedTuple):
    accuracy: float
    deviation: float | None  # between the folds; None for a forest's out-of-bag accuracy


class Trial(NamedTuple):
    """One classifier with one recipe, trained on one training set."""

    validation: Validation  # within the training set
    answers: Indices  # for the recordings outside it


@dataclass(frozen=True)
class RecipeResult:
    validation: Validation
    test: float
    held_out: float


@dataclass(frozen=True)
class ClassifierResult:
    recipes: Mapping[Recipe, RecipeResult]
    chosen: Recipe
    held_out_accuracy: float
    held_out_recipes: Sequence[Recipe]  # what each held-out fold chose
    test_confusion: Indices
    held_out_confusion: Indices


@dataclass(frozen=True)
class FlossStudy:
    signals: Signals
    effort: Effort
    features: Mapping[Recipe, Floats]
    compared_windows: int  # the paper's five, where the study has as many
    classifiers: Mapping[str, ClassifierResult]
    forest_validations: Mapping[Recipe, Validation]

    def repeated_validation(self, name: str, recipe: Recipe) -> Validation:
        """The paper's score. A forest has one for its chosen recipe and the compared ones."""
        if name == FOREST:
            return self.forest_validations[recipe]
        return self.classifiers[name].recipes[recipe].validation


def run_floss(signals: Signals, effort: Effort, front_end: FrontEnd = SILENT) -> FlossStudy:
    classes, outer_folds = signals.classes, signals.held_out_folds()
    features = all_features(signals.values, signals.timing, effort.windows)
    split = random_split(classes, TEST_SHARE)
    repeated_folds = [
        fold
        for repeat in range(effort.repeats)
        for fold in within(split[0], shuffled_folds(classes[split[0]], FOLDS, SEED + repeat))
    ]
    nests = [
        (split, repeated_folds),
        *((each, signals.inner_folds(each[0])) for each in outer_folds),
    ]

    with front_end.progress("Trying recipes", len(features)) as advance:
        jobs = ((each, classes, nests, effort.trees) for each in features.values())
        trials = dict(zip(features, run_all(_try_recipe, jobs, advance), strict=True))
    results = {
        name: _result(
            classes, split, outer_folds, {recipe: each[name] for recipe, each in trials.items()}
        )
        for name in (*QUICK_CLASSIFIERS, FOREST)
    }

    # A hundred forests for every recipe would take ten times as long.
    compared = min(PAPER_WINDOWS, max(features).windows)
    recipes = [
        each for each in features if each.windows == compared or each == results[FOREST].chosen
    ]
    forest_validations = {}
    with front_end.progress("Validating forests", len(recipes) * len(repeated_folds)) as advance:
        for recipe in recipes:
            forests = ((features[recipe], classes, fold, effort.trees) for fold in repeated_folds)
            answers = [each for each, _ in run_all(forest_answers, forests, advance)]
            forest_validations[recipe] = _validation(classes, repeated_folds, answers)
    return FlossStudy(signals, effort, features, compared, results, forest_validations)


def _try_recipe(
    features: Floats, classes: Indices, nests: Sequence[tuple[Fold, Sequence[Fold]]], trees: int
) -> dict[str, list[Trial]]:
    """Each classifier's trial in each nest: a fold, with the folds inside its training part."""
    trials: dict[str, list[Trial]] = {name: [] for name in (*QUICK_CLASSIFIERS, FOREST)}
    for fold, inner_folds in nests:
        for name, answers in quick_answers(features, classes, [*inner_folds, fold]).items():
            trials[name].append(Trial(_validation(classes, inner_folds, answers[:-1]), answers[-1]))
        held_out_answers, out_of_bag = forest_answers(features, classes, fold, trees)
        trials[FOREST].append(Trial(Validation(out_of_bag, None), held_out_answers))
    return trials


def _validation(classes: Indices, folds: Sequence[Fold], answers: Sequence[Indices]) -> Validation:
    by_fold = [accuracy(classes, [fold], [each]) for fold, each in zip(folds, answers, strict=True)]
    return Validation(accuracy(classes, folds, answers), float(np.std(by_fold)))


def _result(
    classes: Indices,
    split: Fold,
    outer_folds: Sequence[Fold],
    trials: Mapping[Recipe, Sequence[Trial]],
) -> ClassifierResult:
    """Each recipe's trials are the split's, then the outer folds'."""
    recipes = {
        recipe: RecipeResult(
            on_split.validation,
            accuracy(classes, [split], [on_split.answers]),
            accuracy(classes, outer_folds, [trial.answers for trial in on_outer_folds]),
        )
        for recipe, (on_split, *on_outer_folds) in trials.items()
    }
    chosen, *held_out_recipes = (_choose(trials, nest) for nest in range(1 + len(outer_folds)))
    answers = [trials[recipe][nest].answers for nest, recipe in enumerate(held_out_recipes, 1)]
    return ClassifierResult(
        recipes,
        chosen,
        accuracy(classes, outer_folds, answers),
        held_out_recipes,
        confusion_counts(classes, [split], [trials[chosen][0].answers]),
        confusion_counts(classes, outer_folds, answers),
    )


def _choose(trials: Mapping[Recipe, Sequence[Trial]], nest: int) -> Recipe:
    """Of equals the first, which has the fewest windows."""
    return max(trials, key=lambda recipe: trials[recipe][nest].validation.accuracy)
