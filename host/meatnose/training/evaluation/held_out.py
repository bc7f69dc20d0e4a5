"""Nested evaluation: the whole of training is repeated without each held-out fold, and the
generated module then meets that fold through the firmware's own verdict rules.
"""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from meatnose.dataset.folds import Fold, Indices, Mask, shuffled_folds
from meatnose.evidence.judged import Judgement
from meatnose.model.features import Counts, Integers, haar_traces
from meatnose.model.module import Program
from meatnose.model.parameters import Parameters, Scorer, Windows
from meatnose.model.running import import_source, judge_trace, screen
from meatnose.training.evaluation.controlled_days import control_days
from meatnose.training.evaluation.disturbances import disturbances
from meatnose.training.fitting.estimators import Candidate, fit_classifier
from meatnose.training.fitting.fit import fit
from meatnose.training.fitting.training_set import TrainingSet
from meatnose.training.fitting.views import claim_leads
from meatnose.training.inputs.measurements import Measurements
from meatnose.training.options import TrainOptions
from meatnose_codegen.fitted import Distributions
from meatnose_firmware.screening.judge import STRANGER
from meatnose_firmware.screening.verdict import DECIDED, Verdict

# Of each kind of disturbance: so many for each recording, up to so many in all.
_TRIES_EACH, _MOST_TRIES = 2, 400


@dataclass(frozen=True)
class HeldOutTest:
    """What became of one recording while it was held out."""

    row: int
    claim: int | None  # None unless decided
    judgement: Judgement
    seconds: float
    forced: tuple[str, ...]  # the best label at each checkpoint, whatever the doubt
    floating_point: str  # the same at the last checkpoint, before the model was made integer
    exposed_channels: int


@dataclass(frozen=True)
class DisturbedTest:
    kind: str
    row: int
    judgement: Judgement


class HeldOutModel:
    """A model, and the rows of recordings that it has not seen."""

    def __init__(self, measured: Measurements, parameters: Parameters, rows: Indices) -> None:
        measured = measured.with_residue(parameters.residue)
        self._measured, self._parameters, self.rows = measured, parameters, rows
        self._module = import_source(Program(parameters).source())
        self._claims = measured.class_claims[np.isin(measured.selection.labels, parameters.labels)]
        self._days = control_days(self._module, measured, rows)

    @classmethod
    def of_fold(cls, measured: Measurements, fold: Fold, options: TrainOptions) -> "HeldOutModel":
        return cls(measured, fit(TrainingSet(measured, fold[0]), options).parameters, fold[1])

    def screen(self, counts: Counts, row: int) -> Verdict:
        climate = self._measured.climates[row]
        return screen(self._module, counts, climate, self._days.adjustment_of(row))

    def claim(self, verdict: Verdict) -> int | None:
        return int(self._claims[verdict.predicted]) if verdict.outcome == DECIDED else None

    def judgement(self, verdict: Verdict, row: int) -> Judgement:
        selection, best = self._measured.selection, verdict.predicted
        label = selection.recordings[row].label
        judgement = Judgement(
            outcome=str(verdict.outcome),
            reason=verdict.reason,
            channel=verdict.channel,
            said=verdict.adulterated,
            predicted=None if best is None else self._parameters.labels[best],
            label=label,
            side=label not in selection.clean if selection.clean else None,
        )
        return self._days.as_counted(judgement, row)

    def tests(self) -> Iterator[HeldOutTest]:
        measured, checkpoints = self._measured, self._parameters.checkpoints
        features = [self._features(each.classifier) for each in checkpoints]
        floating_point = checkpoints[-1].classifier.classifier.scores(features[-1]).argmax(axis=1)
        exposed = self._exposed().sum(axis=1)
        for index, row in enumerate(self.rows):
            verdict = self.screen(measured.counts[row, : measured.lengths[row]], row)
            if verdict.reason == "lost_frames" and measured.recordings[row].is_test:
                # It stopped at another model's verdict. Under this one it would have gone on.
                continue
            judgement = self.judgement(verdict, row)
            yield HeldOutTest(
                int(row),
                self.claim(verdict) if judgement.is_decided else None,
                judgement,
                verdict.elapsed_ms / 1000,
                tuple(self._best_label(n, each[index]) for n, each in enumerate(features)),
                self._parameters.labels[floating_point[index]],
                int(exposed[index]),
            )

    def disturbed_tests(self) -> Iterator[DisturbedTest]:
        """The variants take turns, so that every channel and every strength is tried."""
        measured = self._measured
        each = min(_TRIES_EACH, _MOST_TRIES / measured.selection.whole_count)
        random, whole = (
            np.random.default_rng(self.rows[0]),
            self.rows[(measured.is_whole & ~measured.is_stranger)[self.rows]],
        )
        whole = np.setdiff1d(whole, list(self._days.samples))
        for kind, variants in disturbances(measured).items():
            rows = np.resize(random.permutation(whole), round(each * len(whole)))
            for row, turn in zip(
                np.sort(rows), np.resize(random.permutation(len(variants)), len(rows)), strict=True
            ):
                counts = variants[turn](measured, row)
                [trace] = haar_traces(counts[None], measured.schedule.haar_level)
                adjustment = self._days.adjustment_of(row)
                verdict = judge_trace(self._module, trace, measured.climates[row], adjustment)
                yield DisturbedTest(kind, int(row), self.judgement(verdict, row))

    def _features(self, scorer: Scorer) -> Integers:
        return self._measured.features(scorer.windows.recipe, scorer.windows.rows)[self.rows]

    def _best_label(self, checkpoint: int, features: Integers) -> str:
        scores = array("I", [0] * len(self._module.LABELS))
        self._module.CHECKPOINTS[checkpoint].classifier.score(array("H", features.tolist()), scores)
        return self._module.LABELS[np.argmax(scores)]

    def _exposed(self) -> Mask:
        """(recordings, channels): where the view without the channel would let a wrong claim by."""
        measured = self._measured
        exposed = np.zeros((len(self.rows), len(measured.selection.channels)), dtype=bool)
        truth = measured.class_claims[measured.classes[self.rows]]
        claims = np.unique(self._claims[self._claims != STRANGER])
        for views in (each.views for each in self._parameters.checkpoints):
            if isinstance(views.classifier, Distributions) and views.classifier.channels:
                scores = views.classifier.view_scores(self._features(views))[0][:, 1:]
                for claim in claims:
                    at = claim if measured.selection.clean else list(self._claims).index(claim)
                    if (margin := views.margins[at]) is not None:
                        leads = claim_leads(scores, self._claims, np.full(len(scores), claim))
                        exposed |= (leads > margin) & (truth != claim)[:, None]
        return exposed


def shuffled_accuracy(training: TrainingSet, candidate: Candidate, windows: Windows) -> float:
    """The chosen classifier scored as papers score theirs, by shuffled ten-fold validation."""
    features, classes, right = (
        training.measured.features(windows.recipe, windows.rows)[training.rows],
        training.classes,
        0,
    )
    for known, held_out in shuffled_folds(classes):
        if training.measured.can_learn(classes[known]):
            scores = fit_classifier(candidate, features[known], classes[known]).scores(
                features[held_out]
            )
            right += (np.unique(classes[known])[scores.argmax(axis=1)] == classes[held_out]).sum()
    return float(right / len(classes))
