"""Whether the label can be told without smelling the sample."""

from collections import Counter
from typing import Any

import numpy as np

from meatnose.dataset.folds import Fold, Indices, held_out_folds, held_out_groups
from meatnose.model.card import Shortcut
from meatnose.model.features import Recipe, window_features
from meatnose.model.resampling import frame_period_ms
from meatnose.training.fitting.estimators import evenly_thinned
from meatnose.training.inputs.measurements import Measurements
from meatnose_codegen.fitted import Floats

SIGNIFICANCE = 0.01
_PERMUTATIONS = 999
# A chance result is plain long before the last permutation (Besag and Clifford's stopping rule).
_ENOUGH_AS_GOOD = 20
_MOST_RECORDINGS = 2000
_RIDGE = 0.001


def find_shortcuts(measured: Measurements) -> list[Shortcut]:
    """One result for each clue that the data set holds."""
    # Strangers may well be recorded apart, and no verdict depends on telling when.
    rows = np.flatnonzero(measured.is_whole & ~measured.is_stranger)
    rows = rows[evenly_thinned(measured.classes[rows], _MOST_RECORDINGS)]
    classes, specimens = measured.classes[rows], measured.specimens[rows]
    # Holding whole days out would hide the very case of one class a day.
    groups = held_out_groups([measured.recordings[row] for row in rows], by_day=False)
    folds = held_out_folds(classes, groups)

    shortcuts = []
    for name, clues in _clues(measured).items():
        accuracy, chance, p_value = _permutation_test(clues[rows], classes, specimens, folds)
        found = p_value < SIGNIFICANCE
        shortcuts.append(
            Shortcut(name=name, accuracy=accuracy, chance=chance, p_value=p_value, found=found)
        )
    return shortcuts


def _clues(measured: Measurements) -> dict[Any, Floats]:
    recordings = measured.recordings
    climates = np.array(measured.climates[: len(recordings)], dtype=float)
    missing = np.isnan(climates)
    clues: dict[str, Floats] = {}
    if clean_air := measured.schedule.clock.clean_air:
        air = Recipe("none", ("mean",), 2)
        levels = window_features(measured.traces, measured.baselines, air, clean_air)
        clues["air"] = levels.astype(float)
    if not missing.all():
        clues["climate"] = np.where(missing, np.nanmean(climates, axis=0), climates)
    clues["length"] = np.array(
        [(each.frames << each.haar_level, frame_period_ms(each)) for each in recordings]
    )
    clues["missing_values"] = 1.0 * missing
    clues["order"] = _places_in_time(measured)
    return clues


def _places_in_time(measured: Measurements) -> Floats:
    """Each recording's place among all, and within its day."""
    recordings = measured.recordings
    places = np.zeros((len(recordings), 2))
    earlier_that_day = Counter[str | None]()
    for place, row in enumerate(measured.time_order):
        places[row] = place, earlier_that_day[recordings[row].day]
        earlier_that_day[recordings[row].day] += 1
    return places


def _permutation_test(
    clues: Floats, classes: Indices, specimens: Indices, folds: list[Fold]
) -> tuple[float, float, float]:
    """The held-out accuracy, its mean when specimens swap labels, and the p-value."""
    spread = clues.std(axis=0)
    standard = (clues - clues.mean(axis=0)) / np.where(spread > 1e-9, spread, 1)
    accuracy = _accuracy(standard, classes, folds)
    # Labels swap within a fold, so that each fold keeps the balance that it was given.
    members = [
        np.unique(specimens[held_out], return_index=True, return_inverse=True)[1:]
        for _, held_out in folds
    ]

    random = np.random.default_rng(0)
    swapped, as_good = classes.copy(), 0
    by_chance: list[float] = []
    while len(by_chance) < _PERMUTATIONS and as_good < _ENOUGH_AS_GOOD:
        for (_, held_out), (firsts, owners) in zip(folds, members, strict=True):
            swapped[held_out] = random.permutation(classes[held_out][firsts])[owners]
        by_chance.append(_accuracy(standard, swapped, folds))
        as_good += by_chance[-1] >= accuracy
    return accuracy, float(np.mean(by_chance)), (as_good + 1) / (len(by_chance) + 1)


def _accuracy(clues: Floats, classes: Indices, folds: list[Fold]) -> float:
    """Of a ridge LDA. Unlike scikit-learn's, it takes a clue that is constant within classes."""
    right = 0
    for known, held_out in folds:
        present, members = np.unique(classes[known], return_inverse=True)
        membership = np.eye(len(present))[members]
        centres = membership.T @ clues[known] / membership.sum(axis=0)[:, None]
        within = clues[known] - centres[members]
        covariance = within.T @ within / len(known) + _RIDGE * np.eye(clues.shape[1])
        weights = np.linalg.solve(covariance, centres.T)
        scores = clues[held_out] @ weights - (centres * weights.T).sum(axis=1) / 2
        right += int((present[scores.argmax(axis=1)] == classes[held_out]).sum())
    return right / len(classes)
