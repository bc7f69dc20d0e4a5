"""Makes every choice for one training set, and fits what a unit will run."""

from dataclasses import dataclass

from meatnose.training.estimators import Candidate, fit_estimator
from meatnose.training.inner import TrainingSet
from meatnose.training.odour import OdourChecks, fit_odour_checks
from meatnose.training.options import TrainOptions
from meatnose.training.ranges import (
    HealthyChannels,
    Range,
    baseline_limits,
    climate_limits,
    healthy_channels,
)
from meatnose.training.search import choose
from meatnose.training.sway import Sway, fit_sway
from meatnose.training.thresholds import Thresholds, fit_thresholds
from meatnose_codegen.fitted import Classifier, from_estimator


@dataclass(frozen=True)
class Fit:
    candidate: Candidate
    labels: tuple[str, ...]  # those that the training set holds
    classifiers: list[Classifier]  # one a checkpoint
    thresholds: dict[int, Thresholds]
    odour: OdourChecks
    sways: dict[int, Sway]
    health: HealthyChannels
    baseline: tuple[Range, ...] | None
    climate: tuple[Range, ...] | None


def fit(training: TrainingSet, options: TrainOptions) -> Fit:
    material = training.material
    candidate = choose(training, options)
    checkpoints = range(len(material.schedule.checkpoints))
    features = [training.features(candidate.recipe, index) for index in checkpoints]
    scores = [training.held_out_scores(candidate, each) for each in features]
    odour = fit_odour_checks(training)
    return Fit(
        candidate,
        tuple(material.selection.labels[each] for each in sorted(set(training.classes))),
        [from_estimator(*fit_estimator(candidate, each, training.classes)) for each in features],
        fit_thresholds(training, scores, odour.checkpoints),
        odour,
        {n: fit_sway(training, odour.recipe, each) for n, each in odour.checkpoints.items()},
        healthy_channels(training),
        baseline_limits(training),
        climate_limits(training),
    )
