"""Trains on the real sets, and prints the figures of docs/validation.md.

python -m benchmarks.trust [pork wine vanilla halves kinds growth]
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.real_sets import CLEAN, import_real_set
from meatnose.api import Dataset, Model, TrainOptions, predict, train
from meatnose.commands.model_summary import summary_text
from meatnose.dataset.folds import Groups, held_out_folds
from meatnose.model.card import HeldOut
from meatnose.simulator.recordings import simulate_dataset
from meatnose.simulator.replay import replay
from meatnose.training.evaluation.card_figures import held_out_figures
from meatnose.training.evaluation.held_out import HeldOutModel
from meatnose.training.inputs.measurements import load_measurements
from meatnose.training.options import KINDS


def timed_training(dataset: Dataset, folder: Path, options: TrainOptions) -> tuple[Model, float]:
    start = time.process_time()
    model = train(dataset, folder / "model", options)
    return model, time.process_time() - start


def meets_targets(name: str, held_out: HeldOut) -> bool:
    if name == "vanilla":
        return sum(each.wrong for each in held_out.labels) <= 2
    if name == "wine":
        return held_out.decided >= 0.93 and held_out.wrong <= 0.01 and held_out.median_seconds <= 5
    false_alarms = sum(each.wrong for each in held_out.labels if each.label in (CLEAN[name] or ()))
    is_right = held_out.accuracy >= 0.9 and not held_out.missed and false_alarms <= 1
    return is_right and held_out.decided >= 0.92 and held_out.median_seconds <= 10


def real_set(name: str, folder: Path) -> bool:
    dataset = import_real_set(name, folder)
    model, seconds = timed_training(dataset, folder, TrainOptions(clean=CLEAN[name]))
    print(summary_text(model))
    print(f"Not decided: {model.card.held_out.undecided}")
    print(f"A class that was left out was refused {model.card.refused_classes:.0%} of the time")
    print(f"Trained in {seconds:.0f} s (target 60)")
    met = seconds <= 60 and meets_targets(name, model.card.held_out)
    if name == "wine":
        rows = predict(model, import_real_set("ethanol", folder))
        refused = sum(row.outcome != "decided" for row in rows)
        print(f"Ethanol: {refused} of {len(rows)} refused (target 60 %)")
        met &= refused >= 0.6 * len(rows)
    return met


def halves(folder: Path) -> bool:
    """Each half of every pork and beef run, judged by a model of the other. It has no target."""
    options = TrainOptions(clean=CLEAN["pork"])
    measured = load_measurements(import_real_set("pork", folder), options)
    classes = measured.classes
    is_late = [row > np.median(np.flatnonzero(classes == each)) for row, each in enumerate(classes)]
    groups = Groups("block", np.array(is_late, dtype=np.intp))
    folds = held_out_folds(classes, groups)
    tests = [
        test for fold in folds for test in HeldOutModel.of_fold(measured, fold, options).tests()
    ]
    held_out = held_out_figures(measured, groups, 2, tests)
    print(
        held_out.model_dump(
            include={"accuracy", "decided", "missed", "false_alarms", "median_seconds", "undecided"}
        )
    )
    return True


def kinds(folder: Path) -> bool:
    met = True
    for name in ("pork", "wine"):
        dataset = import_real_set(name, folder)
        for kind in KINDS:
            model, seconds = timed_training(dataset, folder, TrainOptions(CLEAN[name], kind))
            held_out = model.card.held_out
            pairs = zip(replay(model, dataset), predict(model, dataset), strict=True)
            same = sum(one == other for one, other in pairs)
            print(
                f"{name} {kind}: trained in {seconds:.0f} s, accuracy {held_out.accuracy:.1%}, "
                f"{held_out.decided:.1%} decided, {held_out.wrong:.1%} of them wrong, "
                f"{held_out.integer_agreement:.1%} of labels as in floating point, "
                f"{same} of {len(dataset.recordings)} replayed as predicted"
            )
            met &= same == len(dataset.recordings)
    return met


def growth(folder: Path) -> bool:
    labels = ("beef", "pork10", "pork25", "pork50", "pork75", "pork90", "pork")
    times = []
    for specimens in (12, 120):
        dataset = simulate_dataset(
            folder / str(specimens), labels, days=5, specimens=specimens, timing=(1000, 20, 120, 60)
        )
        times.append(timed_training(dataset, folder, TrainOptions())[1])
        print(f"{len(dataset.recordings)} simulated recordings: {times[-1]:.0f} s")
    print(f"Ten times the recordings take {times[1] / times[0]:.1f} times as long (target 15)")
    return times[1] <= 15 * times[0]


def main() -> None:
    others: dict[str, Callable[[Path], bool]] = {"halves": halves, "kinds": kinds, "growth": growth}
    met = True
    for name in sys.argv[1:] or [*CLEAN, *others]:
        print(f"\n== {name}")
        with tempfile.TemporaryDirectory() as folder:
            met &= others.get(name, partial(real_set, name))(Path(folder))
    sys.exit(0 if met else "A target was missed.")


if __name__ == "__main__":
    main()
