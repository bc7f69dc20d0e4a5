"""The report of `study floss`, in the order of the paper's steps."""

from dataclasses import replace

import numpy as np

from meatnose.report.confusion import confusion_table
from meatnose.report.page import Block, Cell, Section, Table, number, share
from meatnose.report.plots import Panel, Series, line_plot, scatter_plot
from meatnose.report.scores import lda_panel, pca_panel
from meatnose.report.wording import SCORE_PLOTS
from meatnose.studies.floss.classifiers import FOREST
from meatnose.studies.floss.distances import centre_distances
from meatnose.studies.floss.features import STATISTICS, Recipe, subtract_baseline, window_span
from meatnose.studies.floss.study import FOLDS, FlossStudy
from meatnose.studies.output import NAMES, SEARCHED, Findings, data_section, opening

_MOST_PAIRS_PLOTTED = 4


def floss_findings(study: FlossStudy) -> Findings:
    signals = study.signals
    sections = [
        _result_section(study),
        data_section(
            signals,
            "Signals after their first frame is subtracted",
            subtract_baseline(signals.values),
        ),
        _windows_section(study),
        _scores_section(study),
        _distance_section(study),
        _confusion_section(study),
    ]
    classifiers = {
        name: {
            "shuffled_accuracy": study.repeated_validation(name, result.chosen).accuracy,
            "held_out_accuracy": result.held_out_accuracy,
            "split_accuracy": result.recipes[result.chosen].test,
            "windows": result.chosen.windows,
            "statistic": result.chosen.statistic,
        }
        for name, result in study.classifiers.items()
    }
    title = "Study of the meat floss method (Ardita Putri et al. 2023)"
    return Findings(title, sections, classifiers)


def _result_section(study: FlossStudy) -> Section:
    rows: list[list[str | Cell]] = []
    for name, result in study.classifiers.items():
        validation = study.repeated_validation(name, result.chosen)
        rows.append(
            [
                NAMES[name],
                share(result.held_out_accuracy, bold=True),
                share(validation.accuracy),
                share(validation.deviation),
                share(result.recipes[result.chosen].test),
                str(result.chosen),
            ]
        )
    headings = ["Held out", f"Shuffled ({SEARCHED})", "Deviation between folds", "Test (25 %)"]
    lda = study.classifiers["lda"]
    shuffled = study.repeated_validation("lda", lda.chosen).accuracy
    return Section(
        "Result",
        [
            *opening(study.signals, "lda", shuffled, lda.held_out_accuracy),
            Table(
                "Accuracy of each classifier with its best recipe.",
                ["Classifier", *headings, "Best recipe"],
                rows,
                "classifiers",
            ),
            f"“Shuffled” is the paper's {FOLDS}-fold cross-validation, with "
            f"{study.effort.repeats} repeats, on a random 75 % of the recordings. “Test” is the "
            "accuracy on the other 25 %. A recipe says how features are made: the signal is cut "
            "into time windows, and one statistic is taken of each. W5 means five windows, and W0 "
            "means the whole recording.",
            _compared_table(study),
        ],
    )


def _compared_table(study: FlossStudy) -> Table:
    recipes = [Recipe(study.compared_windows, statistic) for statistic in STATISTICS]
    return Table(
        f"Accuracy with W{study.compared_windows} and no search. On its own data the paper's LDA "
        "scores "
        "over 99 % with five windows, and all four classifiers 89.3 % to 100 %.",
        [
            "Classifier",
            "Statistic",
            "Held out",
            "Shuffled",
            "Deviation between folds",
            "Test (25 %)",
        ],
        [
            [
                NAMES[name],
                recipe.statistic,
                share(result.recipes[recipe].held_out, bold=True),
                *map(share, study.repeated_validation(name, recipe)),
                share(result.recipes[recipe].test),
            ]
            for name, result in study.classifiers.items()
            for recipe in recipes
        ],
        "fixed-windows",
    )


def _windows_section(study: FlossStudy) -> Section:
    timing, windows = study.signals.timing, _window_counts(study)
    start, end = window_span(timing)
    blocks: list[Block] = [
        f"W1 to W{windows[-1]} cut the first {(end - start) * timing.period_ms / 1000:g} s from "
        "the start of the sample phase into equal windows. The bell integral weights the signal "
        "with a smooth window instead, by the paper's equations 5 and 6."
    ]
    if not timing.delay_frames:
        blocks.append(
            "These recordings have no delay phase. Their first frame already smells of the "
            "sample, so subtracting it takes away part of the response."
        )
    panels = []
    for held_out in (True, False):
        for name, result in study.classifiers.items():
            series = []
            for statistic in STATISTICS:
                results = [result.recipes[Recipe(count, statistic)] for count in windows]
                scores = [
                    each.held_out if held_out else each.validation.accuracy for each in results
                ]
                series.append(Series(statistic, windows, scores))
            title = f"{NAMES[name]}, {'held out' if held_out else _scoring(name)}"
            panels.append(Panel(series, title, "windows", shares=True, same_range=True))
    blocks += [
        line_plot("Accuracy against the number of windows.", panels, columns=4),
        Table(
            "Every classifier with every recipe",
            ["Classifier", "Windows", "Statistic", "Held out", "Validation", "By", "Test (25 %)"],
            [
                [
                    NAMES[name],
                    *recipe,
                    share(each.held_out),
                    share(each.validation.accuracy),
                    _scoring(name),
                    share(each.test),
                ]
                for name, result in study.classifiers.items()
                for recipe, each in result.recipes.items()
            ],
            "recipes",
            folded=True,
        ),
        Table(
            "The recipe that the search chose within each held-out fold",
            ["Classifier", "Fold", "Windows", "Statistic"],
            [
                [NAMES[name], fold, *recipe]
                for name, result in study.classifiers.items()
                for fold, recipe in enumerate(result.held_out_recipes, 1)
            ],
            "held-out-choices",
            folded=True,
        ),
    ]
    return Section("Windows", blocks)


def _scores_section(study: FlossStudy) -> Section:
    signals = study.signals
    counts = sorted({0, 1, study.compared_windows})
    best_statistic = study.classifiers["lda"].chosen.statistic
    blocks: list[Block] = [SCORE_PLOTS]
    for name, panel in (("PCA", pca_panel), ("LDA", lda_panel)):
        for shown, caption in (
            ([best_statistic], f"{name} scores with LDA's best statistic."),
            ([each for each in STATISTICS if each != best_statistic], f"{name}, other statistics"),
        ):
            recipes = [Recipe(count, statistic) for statistic in shown for count in counts]
            panels = [
                panel(study.features[recipe], signals.classes, signals.labels, str(recipe))
                for recipe in recipes
            ]
            blocks.append(
                replace(scatter_plot(caption, panels, len(counts)), folded=len(shown) > 1)
            )
    return Section("Score plots", blocks)


def _distance_section(study: FlossStudy) -> Section:
    distances, windows = centre_distances(study.signals, study.features), _window_counts(study)
    closest = sorted(
        distances, key=lambda pair: sum(each.between_centres for each in distances[pair].values())
    )[:_MOST_PAIRS_PLOTTED]
    panels = [
        Panel(
            [
                Series(
                    statistic,
                    windows,
                    np.array([distances[pair][Recipe(n, statistic)][row] for n in windows], float),
                )
                for statistic in STATISTICS
            ],
            " \N{EN DASH} ".join(pair),
            "windows",
            measure,
        )
        for row, measure in enumerate(("distance", "distance in spreads"))
        for pair in closest
    ]
    which = "each pair" if len(closest) == len(distances) else f"the {len(closest)} closest pairs"
    return Section(
        "Distance between labels",
        [
            "This is the distance between the centres of two labels, on the first two principal "
            "components. More windows always increase it, because more features also make the "
            "clusters wider. The “distance in spreads” is divided by the clusters' radius, so "
            "only a rise in that one means that the labels are better separated.",
            line_plot(
                f"Distance against the number of windows, for {which}.",
                panels,
                max(2, len(closest)),
            ),
            Table(
                "Every pair with every recipe",
                ["Label", "Other label", "Windows", "Statistic", "Distance", "In spreads"],
                [
                    [*pair, *recipe, *map(number, distance)]
                    for pair, by_recipe in distances.items()
                    for recipe, distance in by_recipe.items()
                ],
                "distances",
                folded=True,
            ),
        ],
    )


def _confusion_section(study: FlossStudy) -> Section:
    blocks: list[Block] = []
    for name, result in study.classifiers.items():
        for words, ending, counts in (
            ("held out", "held-out", result.held_out_confusion),
            ("on the 25 % test", "test", result.test_confusion),
        ):
            table = confusion_table(
                f"{NAMES[name]}, {words}",
                study.signals.labels,
                counts,
                f"confusion-{name}-{ending}",
            )
            blocks.append(replace(table, folded=name != "lda"))
    return Section("Confusion matrices", blocks)


def _window_counts(study: FlossStudy) -> list[int]:
    return list(range(max(study.features).windows + 1))


def _scoring(name: str) -> str:
    return "out of bag" if name == FOREST else "shuffled"
