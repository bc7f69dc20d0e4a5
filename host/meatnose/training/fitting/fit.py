"""Makes every choice for one training set, and fits what a unit will run."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from meatnose.dataset.folds import Indices
from meatnose.model.features import Integers
from meatnose.model.parameters import Checkpoint, Parameters, Scorer, Windows
from meatnose.training.fitting.estimators import Candidate, fit_classifier
from meatnose.training.fitting.limits import baseline_limits, climate_limits, health_limits
from meatnose.training.fitting.margins import claim_leads, fit_margins
from meatnose.training.fitting.odour import fit_odour_check
from meatnose.training.fitting.residue import residue_limits
from meatnose.training.fitting.search import choose, views_for
from meatnose.training.fitting.training_set import TrainingSet
from meatnose.training.options import TrainOptions
from meatnose_codegen.fitted import Floats, Gaussians

_OUTLINE_FRAMES = 12

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Fit:
    candidate: Candidate
    parameters: Parameters  # of the labels that the training set holds


def fit(training: TrainingSet, options: TrainOptions, withheld: Collection[int] = ()) -> Fit:
    """The claims in `withheld` are never made."""
    measured = training.measured
    schedule, selection = measured.schedule, measured.selection
    whole = training.whole()
    candidate = choose(whole, options)
    labels = tuple(selection.labels[each] for each in np.unique(whole.classes))
    protocols = {measured.recordings[row].protocol for row in whole.rows}
    temperature, humidity = climate_limits(training) or (None, None)
    moments = np.linspace(0, measured.counts.shape[1] - 1, _OUTLINE_FRAMES).astype(int)
    parameters = Parameters(
        kind=candidate.kind,
        labels=labels,
        clean=tuple(label for label in labels if label in selection.clean),
        channels=selection.channels,
        protocol=protocols.pop() if len(protocols) == 1 else None,
        timing=schedule.timing,
        scale=measured.scale,
        haar_level=schedule.haar_level,
        last_frame=measured.counts.shape[1],
        health=health_limits(whole),
        temperature_dc=temperature,
        humidity_dpct=humidity,
        baseline_counts=baseline_limits(training),
        baseline_rows=(schedule.baseline.start, schedule.baseline.stop)
        if schedule.baseline
        else None,
        onset=schedule.onset,
        checkpoints=tuple(
            _fit_checkpoint(training.reaching(index), candidate, index, withheld)
            for index in range(len(schedule.checkpoints))
        ),
        outline=np.median(measured.counts[:, moments][whole.rows], axis=0).astype(int).tolist(),
        residue_permille=residue_limits(whole),
    )
    return Fit(candidate, parameters)


def _fit_checkpoint(
    training: TrainingSet, candidate: Candidate, index: int, withheld: Collection[int]
) -> Checkpoint:
    measured = training.measured
    rows, count = measured.schedule.checkpoints[index], len(measured.schedule.checkpoints)
    # Limits stay tight for long, and loosen only as the last checkpoint nears.
    progress = (index / (count - 1)) ** 2 if count > 1 else 1.0
    odour, odour_passed = fit_odour_check(training, index, progress)

    def windows(of: Candidate) -> Windows:
        return Windows(of.recipe.over(rows), rows.start, rows.stop)

    def held(by_claim: Sequence[_Item]) -> tuple[_Item, ...]:
        """A model has no claim for a class that its training set lacks."""
        return tuple(by_claim[n] for n in np.unique(measured.class_claims[training.classes]))

    features = training.features(candidate.recipe, index)
    classifier = fit_classifier(candidate, features, training.classes)
    leads = [
        claim_leads(training.held_out_scores(candidate, features), measured.class_claims)[:, None]
    ]
    parts = [(windows(candidate), classifier)]
    if len(measured.selection.channels) > 1:
        guard = views_for(candidate, measured)
        views, view_leads = _fit_views(training, guard, training.features(guard.recipe, index))
        # One set of tables then serves both.
        if guard == candidate:
            parts = [(windows(candidate), views)]
        parts, leads = [(windows(guard), views), *parts], [view_leads, *leads]

    scorers = [
        Scorer(*part, held([None if n in withheld else each for n, each in enumerate(margins)]))
        for part, margins in zip(
            parts, fit_margins(training, leads, odour_passed, progress), strict=True
        )
    ]
    odour = replace(odour, limits=tuple(map(held, odour.limits)))
    return Checkpoint(scorers[-1], scorers[0] if len(scorers) > 1 else None, odour)


def _fit_views(
    training: TrainingSet, candidate: Candidate, features: Integers
) -> tuple[Gaussians, Floats]:
    """The Gaussians, and each tested recording's leads in their views while held out."""
    count = len(training.measured.selection.channels)
    owners = candidate.recipe.channel_of(features.shape[1], count)
    channels = tuple(tuple(np.flatnonzero(owners == n).tolist()) for n in range(count))

    def fitted(known: Indices) -> Gaussians:
        gaussians = fit_classifier(candidate, features[known], training.classes[known])
        assert isinstance(gaussians, Gaussians)
        return replace(gaussians, channels=channels)

    scores = training.by_label(
        lambda known, held_out: fitted(known).view_scores(features[held_out])
    )
    by_view = scores.reshape(len(scores), count + 1, scores.shape[-1])
    leads = claim_leads(by_view, training.measured.class_claims)
    return fitted(np.arange(len(features))), leads
