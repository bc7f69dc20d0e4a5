"""Makes every choice for one training set, and fits what a unit will run."""

from dataclasses import dataclass

import numpy as np

from meatnose.model.parameters import Checkpoint, OdourCheck, Parameters, Scorer, Windows
from meatnose.training.fitting.controls import fit_controls
from meatnose.training.fitting.estimators import Candidate, fit_classifier
from meatnose.training.fitting.limits import (
    baseline_limits,
    climate_limits,
    health_limits,
    least_response,
)
from meatnose.training.fitting.queue import fit_residue
from meatnose.training.fitting.residue import residue_limits
from meatnose.training.fitting.search import choose
from meatnose.training.fitting.training_set import TrainingSet
from meatnose.training.fitting.views import Guard, fit_guard, fit_views, view_windows
from meatnose.training.options import TrainOptions

_OUTLINE_FRAMES = 12


@dataclass(frozen=True)
class Fit:
    candidate: Candidate
    parameters: Parameters  # of the labels that the training set holds
    training: TrainingSet  # without the suspects
    guard: Guard


def fit(everything: TrainingSet, options: TrainOptions) -> Fit:
    measured = everything.measured.with_residue(fit_residue(everything))
    if measured.residue:
        everything = TrainingSet(measured, everything.rows)
    schedule, selection = measured.schedule, measured.selection
    guard = fit_guard(everything, options)
    training = everything.only(~np.isin(everything.rows, list(guard.suspects)))
    candidate = choose(training.whole(), options, guard.candidate)
    labels = tuple(selection.labels[each] for each in np.unique(training.whole().classes))
    # What strangers did to the sensors must not widen what counts as usual.
    familiar = training.only(~training.is_stranger)
    whole = familiar.whole()
    protocols = {measured.recordings[row].protocol for row in whole.rows}
    temperature, humidity = climate_limits(familiar) or (None, None)
    moments = np.linspace(0, measured.counts.shape[1] - 1, _OUTLINE_FRAMES).astype(int)
    checkpoints = tuple(
        _fit_checkpoint(training.only(training.reaches(index)), candidate, guard, index)
        for index in range(len(schedule.checkpoints))
    )
    last = _last_checkpoint(guard, names_classes=not selection.clean)
    parameters = Parameters(
        kind=candidate.kind,
        labels=labels,
        clean=tuple(label for label in labels if label in selection.clean),
        refused=tuple(label for label in labels if label in selection.refused),
        channels=selection.channels,
        protocol=protocols.pop() if len(protocols) == 1 else None,
        timing=schedule.timing,
        scale=measured.scale,
        haar_level=schedule.haar_level,
        last_frame=measured.counts.shape[1],
        health=health_limits(whole),
        temperature_dc=temperature,
        humidity_dpct=humidity,
        baseline_counts=baseline_limits(familiar),
        baseline_rows=(schedule.baseline.start, schedule.baseline.stop)
        if schedule.baseline
        else None,
        onset=schedule.onset,
        checkpoints=checkpoints,
        last_checkpoint=last,
        controls=fit_controls(training.only(training.reaches(last)), checkpoints[: last + 1]),
        outline=np.median(measured.counts[:, moments][whole.rows], axis=0).astype(int).tolist(),
        residue_permille=residue_limits(whole),
        residue=measured.residue,
    )
    return Fit(candidate, parameters, training, guard)


def _last_checkpoint(guard: Guard, names_classes: bool) -> int:
    """If none can decide, a model that names classes still waits for its best guess."""
    can_decide = np.flatnonzero(np.isfinite(guard.margins))
    if len(can_decide):
        return int(can_decide[-1])
    return guard.best_checkpoint if names_classes else 0


def _fit_checkpoint(
    training: TrainingSet, candidate: Candidate, guard: Guard, index: int
) -> Checkpoint:
    measured = training.measured
    windows = view_windows(measured, guard.candidate.recipe, index)
    features = measured.features(windows.recipe, windows.rows)[training.rows]
    by_claim = [guard.margins[index]] * len(np.unique(training.classes))
    if measured.selection.clean:
        by_claim = [guard.margins[index], guard.clean_margins[index]]
    margins = tuple(float(each) if np.isfinite(each) else None for each in by_claim)
    views = classifier = Scorer(
        windows,
        fit_views(guard.candidate, features, training.classes, len(measured.selection.channels)),
        margins,
    )
    if candidate != guard.candidate:
        # The views hold the margins. A classifier of its own must only agree with them.
        rows = measured.schedule.checkpoints[index]
        classifier = Scorer(
            Windows(candidate.recipe.over(rows), rows.start, rows.stop),
            fit_classifier(candidate, training.features(candidate.recipe, index), training.classes),
            tuple(None if each is None else 0.0 for each in margins),
        )
    response = least_response(training.only(~training.is_stranger), windows)
    return Checkpoint(
        classifier, views, OdourCheck(windows, response, float(guard.distance_limits[index]))
    )
