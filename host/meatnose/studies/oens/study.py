"""The whole study: the paper's search on shuffled folds, then again within each held-out fold."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from meatnose.dataset.folds import Fold, Indices, shuffled_folds
from meatnose.front_end import SILENT, FrontEnd
from meatnose.studies.fitting import SEED, accuracy, confusion_counts, random_split
from meatnose.studies.oens.classifiers import CLASSIFIERS, SVM
from meatnose.studies.oens.features import FeatureBank, denoisings
from meatnose.studies.oens.search import (
    SEARCH_RECORDINGS,
    Method,
    Search,
    Trial,
    Tuning,
    best,
    paper_method,
)
from meatnose.studies.oens.sensors import SensorAdvice, advise, eliminate
from meatnose.studies.signals import Signals, within

PAPER_SVM = {"C": 100, "gamma": 0.1}
FOLD_COUNTS = (3, 5, 10)
TEST_SHARE = 0.3
_SPLIT_INNER_FOLDS = 5

Advance = Callable[[], None]


@dataclass(frozen=True)
class FixedScores:
    """Of a method that no search chose."""

    shuffled: float
    held_out: float


@dataclass(frozen=True)
class ClassifierResult:
    tuning: Tuning  # on the 10 shuffled folds
    by_fold_count: Mapping[int, Trial]  # the best settings on 3, 5 and 10 shuffled folds
    split_accuracy: float
    held_out_accuracy: float
    held_out_methods: Sequence[Method]  # what each held-out fold chose
    shuffled_confusion: Indices
    held_out_confusion: Indices
    untuned: FixedScores

    @property
    def tuned(self) -> Trial:
        return best(self.tuning.settings)


@dataclass(frozen=True)
class OensStudy:
    signals: Signals
    bank: FeatureBank
    denoising_trials: Sequence[Trial]
    classifiers: Mapping[str, ClassifierResult]
    paper_svm: FixedScores
    sensors: SensorAdvice


def run_oens(signals: Signals, front_end: FrontEnd = SILENT) -> OensStudy:
    classes, outer_folds = signals.classes, signals.held_out_folds()
    searches = len(outer_folds) + 2
    steps = 1 + (searches + 1) * (len(CLASSIFIERS) + 1) + len(outer_folds)
    with front_end.progress("Studying", steps) as advance:
        bank = FeatureBank(signals.values, denoisings(signals.values.shape[-1]))
        advance()
        shuffled = Search(bank, classes, shuffled_folds(classes, FOLD_COUNTS[-1], SEED))
        held_out = replace(shuffled, folds=outer_folds)
        denoising_trials, tunings = _tune_all(shuffled, advance)

        split = random_split(classes, TEST_SHARE)
        split_folds = within(split[0], shuffled_folds(classes[split[0]], _SPLIT_INNER_FOLDS, SEED))
        on_split = _tune_and_test(replace(shuffled, folds=split_folds), split, advance)

        inner_searches = [
            replace(shuffled, folds=signals.inner_folds(training)) for training, _ in outer_folds
        ]
        on_outer_folds = [
            _tune_and_test(inner, fold, advance)
            for inner, fold in zip(inner_searches, outer_folds, strict=True)
        ]

        results = {}
        for name, tuning in tunings.items():
            nested = [trials[name] for trials in on_outer_folds]
            results[name] = _result(tuning, on_split[name], nested, shuffled, held_out)
            advance()

        sensors = _sensor_advice(signals, held_out, inner_searches, advance)
        paper_svm = _fixed_scores(paper_method(SVM, PAPER_SVM), shuffled, held_out)
    if len(shuffled.folds[0][0]) > SEARCH_RECORDINGS:
        thinned = (
            f"In the searches, and so in their best scores, all but {SEARCH_RECORDINGS} recordings "
            "of each training part. The split and held-out scores learn from all."
        )
        signals = replace(signals, left_out=[*signals.left_out, thinned])
    return OensStudy(signals, bank, denoising_trials, results, paper_svm, sensors)


def _tune_all(search: Search, advance: Advance) -> tuple[list[Trial], dict[str, Tuning]]:
    denoising_trials = search.denoising_trials()
    advance()
    tunings = {}
    for classifier in CLASSIFIERS:
        tunings[classifier.name] = search.tune(classifier, best(denoising_trials).method.denoising)
        advance()
    return denoising_trials, tunings


def _tune_and_test(inner: Search, fold: Fold, advance: Advance) -> dict[str, Trial]:
    """Make every choice on the inner folds, and only then meet the held-out recordings."""
    _, tunings = _tune_all(inner, advance)
    methods = [best(tuning.settings).method for tuning in tunings.values()]
    return dict(zip(tunings, inner.final([fold]).trials(methods), strict=True))


def _result(
    tuning: Tuning, on_split: Trial, nested: Sequence[Trial], shuffled: Search, held_out: Search
) -> ClassifierResult:
    classes, tuned = shuffled.classes, best(tuning.settings)
    by_fold_count = {
        count: best(
            replace(shuffled, folds=shuffled_folds(classes, count, SEED)).settings_trials(
                tuned.method
            )
        )
        for count in FOLD_COUNTS[:-1]
    }
    answers = [trial.answers[0] for trial in nested]
    classifier = tuned.method.classifier
    return ClassifierResult(
        tuning,
        by_fold_count | {FOLD_COUNTS[-1]: tuned},
        on_split.accuracy,
        accuracy(classes, held_out.folds, answers),
        [trial.method for trial in nested],
        confusion_counts(classes, shuffled.folds, tuned.answers),
        confusion_counts(classes, held_out.folds, answers),
        _fixed_scores(paper_method(classifier, classifier.untuned), shuffled, held_out),
    )


def _fixed_scores(method: Method, shuffled: Search, held_out: Search) -> FixedScores:
    return FixedScores(
        *(each.final(each.folds).trial(method).accuracy for each in (shuffled, held_out))
    )


def _sensor_advice(
    signals: Signals,
    held_out: Search,
    inner_searches: Sequence[Search],
    advance: Advance,
) -> SensorAdvice:
    gas_count = len(signals.dataset.channels)
    by_fold = []
    for fold, inner in zip(held_out.folds, inner_searches, strict=True):
        methods = [trial.method for trial in eliminate(inner, gas_count)]
        by_fold.append([each.answers[0] for each in inner.final([fold]).trials(methods)])
        advance()
    nested = [
        accuracy(signals.classes, held_out.folds, answers) for answers in zip(*by_fold, strict=True)
    ]
    path = eliminate(held_out, gas_count)
    advance()
    return advise(path, nested, signals)
