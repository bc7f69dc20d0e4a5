"""What both studies hand over: a report, its tables as CSV, and a summary."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from meatnose.dataset.recording import Floats
from meatnose.files.durable import write_atomically
from meatnose.files.held import save_once_closed
from meatnose.files.spreadsheet import write_csv
from meatnose.front_end import FrontEnd
from meatnose.report.page import (
    Block,
    Callout,
    Cell,
    Headlines,
    Section,
    Table,
    percent,
    render_page,
    share,
)
from meatnose.report.traces import traces_plot
from meatnose.report.wording import HELD_OUT, SIMULATED, protocol_words
from meatnose.studies.signals import Signals

NAMES = {
    "svm": "SVM",
    "ann": "ANN",
    "knn": "k-NN",
    "lda": "LDA",
    "qda": "QDA",
    "rf": "Random forest",
}
SEARCHED = "best of search"
_WIDE_GAP = 0.05
_FULL_FOLDS_FROM = 14  # three quarters of these fill ten folds
_SHADED_RANGE = 0.15


@dataclass(frozen=True)
class Findings:
    title: str
    sections: Sequence[Section]
    # By classifier, with at least `shuffled_accuracy` and `held_out_accuracy`.
    classifiers: Mapping[str, Mapping[str, Any]]
    more: Mapping[str, Any] = field(default_factory=dict)


def write_findings(
    paper: str, signals: Signals, findings: Findings, out: Path, front_end: FrontEnd
) -> dict[str, Any]:
    """Every file's name starts with the paper's, so that nothing else in `out` is replaced."""
    report = out / f"{paper}-report.html"
    subtitle = (
        f"{signals.dataset.path.resolve().name}: {len(signals.recordings)} recordings, "
        f"{len(signals.labels)} labels, {len(signals.dataset.channels)} gas channels"
    )
    page = render_page(findings.title, subtitle, findings.sections).encode()
    save_once_closed(partial(write_atomically, report, page), front_end)
    for section in findings.sections:
        for table in section.blocks:
            if isinstance(table, Table) and table.name:
                file, rows = out / f"{paper}-{table.name}.csv", list(table.values())
                save_once_closed(partial(write_csv, file, table.headings, rows), front_end)
    return {
        "study": paper,
        "report": str(report),
        "recordings": len(signals.recordings),
        "labels": signals.labels,
        "channels": signals.channels,
        "left_out": signals.left_out,
        "simulated": signals.simulated,
        "grouped_by": signals.groups.by,
        "shuffled_is_best_of_search": True,
        "classifiers": findings.classifiers,
        **findings.more,
    }


def opening(signals: Signals, name: str, shuffled: float, held_out: float) -> list[Block]:
    """The paper's own classifier, scored both ways, and how to read the two figures."""
    groups = HELD_OUT[signals.groups.by]
    blocks: list[Block] = (
        [Callout("Simulated", [SIMULATED], "caution")] if signals.simulated else []
    )
    blocks.append(
        Headlines(
            [
                (percent(held_out), f"{NAMES[name]}, with {groups} held out"),
                (percent(shuffled), f"{NAMES[name]}, shuffled as in the paper ({SEARCHED})"),
                (percent(signals.guessing), "always answering the commonest label"),
            ]
        )
    )
    if shuffled - held_out > _WIDE_GAP:
        blocks.append(
            Callout(
                f"The paper's way of scoring is {100 * (shuffled - held_out):.0f} points higher "
                "than the held-out score",
                ["Quote the held-out figure, because it is closer to what new samples will give."],
                "caution",
            )
        )
    blocks.append(
        "The shuffled figure is optimistic, for two reasons. Shuffling puts recordings that are "
        "nearly the same into both the training and the test. And a figure marked "
        f"“{SEARCHED}” is the highest of many settings that were tried on those same tests. For "
        f"the held-out figure, {groups} are set aside and the whole search is run again without "
        "them, which is called nested cross-validation. Scaling and PCA are always fitted on "
        "training recordings alone."
    )
    if signals.groups.by != "day":
        blocks.append(
            "No whole day could be held out of this data set. If each label was recorded in its "
            "own period, a classifier can mistake the sensors' drift for a smell, and even the "
            "held-out figure is then too high."
        )
    return blocks


def data_section(signals: Signals, caption: str, values: Floats) -> Section:
    timing, counts = signals.timing, np.bincount(signals.classes)
    blocks: list[Block] = [
        "Recordings by label: "
        + ", ".join(f"{label} ({counts[index]})" for index, label in enumerate(signals.labels))
        + f". Each was resampled to the same {timing.frame_count} frames, so that its rate and "
        f"length cannot give its label away. That is {protocol_words(timing)}."
    ]
    if counts.max() < _FULL_FOLDS_FROM:
        blocks.append(
            "With so few recordings every figure is rough. Cross-validation also uses fewer folds "
            "than in the paper: at most one for each recording of the commonest label."
        )
    if signals.left_out:
        blocks.append(Callout("Left out", signals.left_out))
    traces = traces_plot(caption, values, signals.channels, signals.classes, signals.labels, timing)
    return Section("Data", [*blocks, traces])


def ranked(accuracies: Sequence[float]) -> list[Cell]:
    """Cells that darken towards the best, with the first of the best in bold."""
    winner = int(np.argmax(accuracies))
    return [
        replace(
            share(value, bold=index == winner),
            shade=max(0.0, 1 - (accuracies[winner] - value) / _SHADED_RANGE) ** 2 * 0.8,
        )
        for index, value in enumerate(accuracies)
    ]
