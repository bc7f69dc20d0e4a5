"""The views that guard every classifier: a model of all channels, and one without each in turn."""

from dataclasses import dataclass, replace

import numpy as np

from meatnose.dataset.folds import Indices, Mask
from meatnose.model.features import Integers, Recipe
from meatnose.model.parameters import Windows
from meatnose.training.fitting.estimators import Candidate, fit_distributions
from meatnose.training.fitting.margins import (
    Answers,
    distance_limits,
    never_falling,
    rank_margins,
    suspects_among,
    with_floor,
)
from meatnose.training.fitting.search import view_candidates
from meatnose.training.fitting.training_set import TrainingSet
from meatnose.training.inputs.measurements import Measurements
from meatnose.training.options import TrainOptions
from meatnose_codegen.fitted import Distributions, Floats

# Wrong labels hide one another, so the search is repeated without those found, up to so often.
_SUSPECT_PASSES = 3


@dataclass(frozen=True)
class Guard:
    """What held-out answers chose. The arrays have a value for each checkpoint."""

    candidate: Candidate
    margins: Floats  # infinite where it is closed
    clean_margins: Floats  # those of NO PORK FOUND
    distance_limits: Floats
    best_checkpoint: int
    suspects: dict[int, int]  # the row of each, and the class that it looks like


def fit_guard(training: TrainingSet, options: TrainOptions) -> Guard:
    candidates = view_candidates(training.measured, options)
    is_suspect = np.zeros(len(training.rows), dtype=bool)
    for passes_left in reversed(range(_SUSPECT_PASSES + 1)):
        trusted = ~is_suspect
        candidate, answers = min(
            ((each, held_out_answers(training, each, trusted)) for each in candidates),
            key=lambda pair: pair[1].only(trusted).error_rates.min(),
        )
        found = suspects_among(answers, trusted)
        if not passes_left or (found == is_suspect).all() or not training.can_spare(found):
            break
        is_suspect = found

    of_trusted = answers.only(trusted)
    best = of_trusted.best_checkpoint
    limits = distance_limits(answers.only(trusted & ~training.is_stranger))
    looks_like = answers.labels[is_suspect, best]
    suspects = dict(zip(training.rows[is_suspect].tolist(), looks_like.tolist(), strict=True))
    margins = rank_margins(of_trusted, limits)
    is_clean = training.measured.class_is_clean
    floored = (
        np.flatnonzero(is_clean) if is_clean.any() else set(training.classes[~training.is_stranger])
    )
    raised = with_floor(of_trusted, margins, (training.classes[trusted] == n for n in floored))
    if not is_clean.any():
        margins = raised
    return Guard(candidate, margins, never_falling(raised), limits, best, suspects)


def view_windows(measured: Measurements, recipe: Recipe, checkpoint: int) -> Windows:
    """They skip the first quarter, which tells more of how the odour came than of what it is."""
    rows = measured.schedule.checkpoints[checkpoint]
    rows = rows[len(rows) // 4 :]
    return Windows(recipe.over(rows), rows.start, rows.stop)


def fit_views(
    candidate: Candidate, features: Integers, classes: Indices, channel_count: int
) -> Distributions:
    distributions = fit_distributions(candidate, features, classes)
    omitted = candidate.recipe.omitted_by_views(features.shape[1], channel_count)
    return replace(distributions, channels=omitted)


def claim_leads(scores: Floats, class_claims: Indices, claims: Indices) -> Floats:
    """How far each recording's claim leads its best rival, from (recordings, views, classes)."""
    is_own = (class_claims == claims[:, None])[:, None]
    own, rival = (np.where(mask, scores, -np.inf).max(axis=2) for mask in (is_own, ~is_own))
    return np.asarray(own - rival)


def held_out_answers(training: TrainingSet, candidate: Candidate, trusted: Mask) -> Answers:
    """Each fold is answered by views that have learnt from the trusted recordings of the others."""
    measured = training.measured
    channel_count, checkpoints = len(measured.selection.channels), measured.schedule.checkpoints
    shape = len(training.rows), len(checkpoints)
    answers = Answers(
        is_judged=np.zeros(shape, bool),
        labels=np.zeros(shape, np.intp),
        leads=np.zeros(shape),
        distances=np.zeros(shape),
        is_wrong=np.zeros(shape, bool),
        view_is_wrong=np.zeros((*shape, channel_count + 1), bool),
    )
    truth = measured.class_claims[training.classes]
    for index in range(len(checkpoints)):
        windows = view_windows(measured, candidate.recipe, index)
        features = measured.features(windows.recipe, windows.rows)[training.rows]
        reaches = training.reaches(index)
        for known, held_out in training.folds:
            known, held_out = known[(reaches & trusted)[known]], held_out[reaches[held_out]]
            if not measured.can_learn(training.classes[known]):
                continue
            present = np.unique(training.classes[known])
            # A stranger that the fold never learnt says nothing of the model that will have.
            is_new = ~np.isin(training.classes[held_out], present)
            held_out = held_out[~(is_new & training.is_stranger[held_out])]
            views = fit_views(candidate, features[known], training.classes[known], channel_count)
            scores, squares = views.view_scores(features[held_out])
            class_claims = measured.class_claims[present]
            said = class_claims[scores.argmax(axis=2)]
            at = held_out, index
            answers.is_judged[at] = True
            answers.labels[at] = present[scores[:, 0].argmax(axis=1)]
            answers.leads[at] = claim_leads(scores, class_claims, said[:, 0]).min(axis=1)
            answers.distances[at] = np.where(class_claims == said[:, :1], squares, np.inf).min(1)
            answers.view_is_wrong[at] = said != truth[held_out, None]
            answers.is_wrong[at] = said[:, 0] != truth[held_out]
    return answers
