"""The report of `study oens`, in the order of the paper's steps."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from meatnose.report.confusion import confusion_table
from meatnose.report.page import Block, Cell, Section, Table, percent, share
from meatnose.report.plots import Panel, Series, line_plot
from meatnose.studies.oens.features import WAVELETS, Denoising, denoise
from meatnose.studies.oens.pca_report import pca_section
from meatnose.studies.oens.search import Method, Trial, best
from meatnose.studies.oens.sensor_report import sensor_section, sensor_summary
from meatnose.studies.oens.study import FOLD_COUNTS, OensStudy
from meatnose.studies.oens.svm_search import COSTS, GAMMAS
from meatnose.studies.output import NAMES, SEARCHED, Findings, data_section, opening, ranked

_PAPER = {"svm": (0.91, 0.981), "ann": (0.89, 0.9548), "knn": (0.87, 0.931), "lda": (0.54, 0.9286)}


def oens_findings(study: OensStudy) -> Findings:
    signals = study.signals
    denoising = best(study.denoising_trials).method.denoising
    sections = [
        _result_section(study),
        data_section(signals, "Raw signals", signals.values),
        _denoising_section(study),
        _features_section(study),
        pca_section(signals, study.bank.features(denoising, "M")),
        _tuning_section(study),
        _confusion_section(study),
        sensor_section(signals, study.sensors),
    ]
    classifiers = {
        name: {
            "shuffled_accuracy": result.tuned.accuracy,
            "held_out_accuracy": result.held_out_accuracy,
            "split_accuracy": result.split_accuracy,
            "untuned_shuffled_accuracy": result.untuned.shuffled,
            "untuned_held_out_accuracy": result.untuned.held_out,
            "denoising": str(result.tuned.method.denoising),
            "statistics": result.tuned.method.combination,
            "component_share": result.tuned.method.component_share,
            "settings": result.tuned.method.settings,
        }
        for name, result in study.classifiers.items()
    }
    more = {"sensors": sensor_summary(signals, study.sensors)}
    return Findings("Study of the OENS method (Sarno et al. 2020)", sections, classifiers, more)


def _result_section(study: OensStudy) -> Section:
    svm = study.classifiers["svm"]
    table = Table(
        "Accuracy of each classifier. The paper's figures are from its own pork and beef data.",
        [
            "Classifier",
            "Tuned, held out",
            f"Tuned, shuffled ({SEARCHED})",
            "Tuned, in the paper",
            "Untuned, held out",
            "Untuned, shuffled",
            "Untuned, in the paper",
        ],
        [
            [
                NAMES[name],
                share(result.held_out_accuracy, bold=True),
                share(result.tuned.accuracy),
                share(_PAPER[name][1]),
                share(result.untuned.held_out),
                share(result.untuned.shuffled),
                share(_PAPER[name][0]),
            ]
            for name, result in study.classifiers.items()
        ],
        "classifiers",
    )
    climate = study.signals.channels[len(study.signals.dataset.channels) :]
    climate_warning = (
        f"As in the paper, the features include the {' and '.join(climate)}, which can tell when "
        "a recording was made rather than what it smelt of."
    )
    return Section(
        "Result",
        [
            *opening(study.signals, "svm", svm.tuned.accuracy, svm.held_out_accuracy),
            *([climate_warning] if climate else []),
            table,
            "“Untuned” means scikit-learn's default settings on the paper's features. Those are "
            "made by denoising with the db6 wavelet at level 1, taking each channel's mean, "
            "keeping four fifths of the principal components, and scaling. "
            "With those features and the paper's "
            f"C = 100 and gamma = 0.1, the SVM scores {percent(study.paper_svm.held_out)} held out "
            f"and {percent(study.paper_svm.shuffled)} shuffled.",
            f"{sensor_summary(study.signals, study.sensors)['advice']}. The last section says why.",
        ],
    )


def _denoising_section(study: OensStudy) -> Section:
    trials, signals = study.denoising_trials, study.signals
    cells = dict(zip((each.method.denoising for each in trials), _cells(trials), strict=True))
    levels = range(1, max(each.level for each in cells) + 1)
    winner, best_wavelet = best(trials), best(trials[1:]).method.denoising
    gain = round((winner.accuracy - trials[0].accuracy) * len(signals.recordings))
    outcome = (
        f"The best wavelet is {best_wavelet}. It gets {gain} more of the "
        f"{len(signals.recordings)} recordings right than no denoising does."
        if gain
        else "No wavelet does better than no denoising, so none is used."
    )
    table = Table(
        f"Shuffled accuracy of an SVM on the statistics {winner.method.combination}. A level is "
        "blank where the recordings are too short for it.",
        ["Wavelet", "Not denoised", *(f"Level {level}" for level in levels)],
        [
            [
                wavelet,
                cells[Denoising()],
                *(cells.get(Denoising(wavelet, level), Cell(None, "")) for level in levels),
            ]
            for wavelet in WAVELETS
        ],
        "denoising",
    )
    raw = signals.values[0, : min(3, len(signals.dataset.channels))]
    time_s = np.arange(raw.shape[-1]) * signals.timing.period_ms / 1000
    panels = [
        Panel(
            [Series("raw", time_s, each), Series(str(best_wavelet), time_s, smooth)],
            channel,
            "seconds from the first frame",
        )
        for channel, each, smooth in zip(
            signals.channels, raw, denoise(raw, best_wavelet), strict=False
        )
    ]
    plot = line_plot(f"Recording {signals.recordings[0].name}, before and after.", panels)
    return Section("Denoising", [outcome, table, plot])


def _features_section(study: OensStudy) -> Section:
    tunings = {name: result.tuning for name, result in study.classifiers.items()}
    return Section(
        "Statistics",
        [
            "The features are each channel's mean (M), standard deviation (ST), skewness (SK) and "
            "kurtosis (K). For each classifier the search first picks the best combination of "
            "these, and then the best number of principal components.",
            _step_table(
                "Shuffled accuracy by combination, without PCA.",
                "Statistics",
                {name: tuning.combinations for name, tuning in tunings.items()},
                lambda method: method.combination,
            ),
            _step_table(
                "Shuffled accuracy by the share of components that PCA keeps.",
                "Components",
                {name: tuning.components for name, tuning in tunings.items()},
                _components,
            ),
        ],
    )


def _step_table(
    caption: str, step: str, trials: Mapping[str, Sequence[Trial]], name: Callable[[Method], str]
) -> Table:
    names = [name(trial.method) for trial in trials["svm"]]
    rows = list(zip(names, *map(_cells, trials.values()), strict=True))
    return Table(caption, [step, *(NAMES[each] for each in trials)], rows, step.lower())


def _tuning_section(study: OensStudy) -> Section:
    results = study.classifiers
    grid = results["svm"].tuning.settings
    points = ((trial.method.settings["C"], trial.method.settings["gamma"]) for trial in grid)
    cells = dict(zip(points, _cells(grid), strict=True))
    return Section(
        "Tuning and validation",
        [
            Table(
                "The SVM's shuffled accuracy over the paper's grid.",
                ["C", *(f"gamma {gamma:g}" for gamma in GAMMAS)],
                [
                    [Cell(cost, f"{cost:g}"), *(cells[cost, gamma] for gamma in GAMMAS)]
                    for cost in COSTS
                ],
                "svm-grid",
            ),
            Table(
                "Accuracy by each method of validation. In the 70/30 split, the search sees only "
                "the 70 % that is for training.",
                [
                    "Classifier",
                    *(f"Shuffled {count}-fold ({SEARCHED})" for count in FOLD_COUNTS),
                    "Split 70/30",
                    "Held out",
                ],
                [
                    [
                        NAMES[name],
                        *(share(result.by_fold_count[count].accuracy) for count in FOLD_COUNTS),
                        share(result.split_accuracy),
                        share(result.held_out_accuracy, bold=True),
                    ]
                    for name, result in results.items()
                ],
                "validation",
            ),
            Table(
                "The settings that the search chose with shuffled 10-fold cross-validation.",
                ["Classifier", *_CHOICES],
                [[NAMES[name], *_choices(result.tuned.method)] for name, result in results.items()],
                "choices",
            ),
            Table(
                "The settings that it chose within each held-out fold",
                ["Classifier", "Fold", *_CHOICES],
                [
                    [NAMES[name], fold, *_choices(method)]
                    for name, result in results.items()
                    for fold, method in enumerate(result.held_out_methods, 1)
                ],
                "held-out-choices",
                folded=True,
            ),
        ],
    )


def _confusion_section(study: OensStudy) -> Section:
    blocks: list[Block] = []
    for (name, result), held_out in product(study.classifiers.items(), (True, False)):
        table = confusion_table(
            f"{NAMES[name]}, " + ("held out" if held_out else f"shuffled ({SEARCHED})"),
            study.signals.labels,
            result.held_out_confusion if held_out else result.shuffled_confusion,
            f"confusion-{name}-{'held-out' if held_out else 'shuffled'}",
        )
        blocks.append(replace(table, folded=name != "svm"))
    return Section("Confusion matrices", blocks)


_CHOICES = ("Denoising", "Statistics", "Components", "Settings")


def _choices(method: Method) -> list[str]:
    varied = (
        f"{name} = {value}"
        for name, value in method.settings.items()
        if any(other.get(name) != value for other in method.classifier.grid)
    )
    return [str(method.denoising), method.combination, _components(method), ", ".join(varied)]


def _components(method: Method) -> str:
    kept = method.component_share
    return "no PCA" if kept is None else f"keep {100 * kept:.0f} %"


def _cells(trials: Sequence[Trial]) -> list[Cell]:
    return ranked([trial.accuracy for trial in trials])
