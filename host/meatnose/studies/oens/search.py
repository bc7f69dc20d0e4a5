"""Choosing a method by cross-validation, one step at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from meatnose.dataset.folds import Fold, Indices
from meatnose.studies.fitting import accuracy, run_all
from meatnose.studies.oens.classifiers import SVM, Classifier, Settings, fold_answers
from meatnose.studies.oens.features import (
    COMBINATIONS,
    NO_DENOISING,
    PAPER_DENOISING,
    Denoising,
    FeatureBank,
)
from meatnose.training.fitting.estimators import evenly_thinned

PAPER_COMPONENT_SHARE = 0.8  # 8 components of 10 features
COMPONENT_SHARES = (None, 1.0, PAPER_COMPONENT_SHARE, 0.5)
# A search makes thousands of fits, and an SVM's time grows faster than its recordings.
SEARCH_RECORDINGS = 700


@dataclass(frozen=True)
class Method:
    classifier: Classifier
    settings: Settings
    denoising: Denoising = NO_DENOISING
    combination: str = "M"
    component_share: float | None = None  # of the features that PCA keeps; None for no PCA
    channels: tuple[int, ...] | None = None  # None for all


@dataclass(frozen=True)
class Trial:
    method: Method
    answers: Sequence[Indices]  # one array a fold
    accuracy: float


@dataclass(frozen=True)
class Tuning:
    """The trials of each step. A step starts from the best of the step before."""

    combinations: Sequence[Trial]
    components: Sequence[Trial]
    settings: Sequence[Trial]


def paper_method(classifier: Classifier, settings: Settings) -> Method:
    return Method(classifier, settings, PAPER_DENOISING, "M", PAPER_COMPONENT_SHARE)


def best(trials: Sequence[Trial]) -> Trial:
    """Of equals the first, and so every list of candidates starts with its simplest."""
    return trials[int(np.argmax([trial.accuracy for trial in trials]))]


@dataclass(frozen=True)
class Search:
    """Trials on one set of folds. It never sees a recording outside them."""

    bank: FeatureBank
    classes: Indices
    folds: Sequence[Fold]
    most_recordings: int | None = SEARCH_RECORDINGS  # that one fit learns from

    def final(self, folds: Sequence[Fold]) -> "Search":
        """For scoring a method that is already chosen, which learns from all that it may."""
        return replace(self, folds=folds, most_recordings=None)

    def trial(self, method: Method) -> Trial:
        return self.trials([method])[0]

    def trials(self, methods: Sequence[Method]) -> list[Trial]:
        return self._run([[method] for method in methods])

    def denoising_trials(self) -> list[Trial]:
        """Denoising hardly moves a mean, so it is judged on the statistics that suit the SVM."""
        start = best(self.combination_trials(Method(SVM, SVM.start))).method
        return self.trials([replace(start, denoising=each) for each in self.bank.denoisings])

    def tune(self, classifier: Classifier, denoising: Denoising) -> Tuning:
        combinations = self.combination_trials(Method(classifier, classifier.start, denoising))
        unreduced = best(combinations)
        reduced = [replace(unreduced.method, component_share=each) for each in COMPONENT_SHARES[1:]]
        components = [unreduced, *self.trials(reduced)]
        return Tuning(combinations, components, self.settings_trials(best(components).method))

    def settings_trials(self, method: Method) -> list[Trial]:
        return self._run([[replace(method, settings=each) for each in method.classifier.grid]])

    def combination_trials(self, method: Method) -> list[Trial]:
        return self.trials([replace(method, combination=each) for each in COMBINATIONS])

    def _run(self, families: Sequence[Sequence[Method]]) -> list[Trial]:
        """The methods of a family differ only in their settings, and share their preprocessing."""
        jobs, folds = [], [(self._thinned(known), held_out) for known, held_out in self.folds]
        for family in families:
            first, grid = family[0], [method.settings for method in family]
            features = self.bank.features(first.denoising, first.combination, first.channels)
            jobs += [
                (features, self.classes, fold, first.component_share, first.classifier, grid)
                for fold in folds
            ]
        results = iter(run_all(fold_answers, jobs))
        trials = []
        for family in families:
            by_fold = [next(results) for _ in self.folds]
            trials += [
                Trial(method, answers, accuracy(self.classes, self.folds, answers))
                for method, *answers in zip(family, *by_fold, strict=True)
            ]
        return trials

    def _thinned(self, rows: Indices) -> Indices:
        return rows[evenly_thinned(self.classes[rows], self.most_recordings or len(rows))]
