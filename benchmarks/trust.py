"""Trains with default options, and prints the held-out figures of docs/validation.md.

python -m benchmarks.trust [pork wine vanilla demo panel labels halves kinds growth]
"""

import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.real_sets import CLEAN, PANEL, copy_panel_set, import_real_set, named_set
from meatnose.api import Dataset, Model, TrainOptions, predict, train
from meatnose.commands.model_summary import summary_text
from meatnose.dataset import edit_dataset, load_dataset
from meatnose.dataset.folds import Groups, held_out_folds
from meatnose.model.card import HeldOut
from meatnose.simulator.recordings import simulate_dataset
from meatnose.simulator.replay import replay
from meatnose.training.evaluation.card_figures import held_out_figures
from meatnose.training.evaluation.cross_validation import plan_folds
from meatnose.training.evaluation.held_out import HeldOutModel
from meatnose.training.fitting.fit import fit
from meatnose.training.fitting.training_set import TrainingSet
from meatnose.training.inputs.measurements import Measurements, load_measurements
from meatnose.training.options import KINDS


class Target(NamedTuple):
    decided: float
    wrong: int
    median_seconds: float
    accuracy: float = 0


TARGETS = {
    "pork": Target(0.96, 0, 10, 0.89),
    "wine": Target(0.91, 1, 5),
    "demo": Target(0.92, 0, 3.2),
    "vanilla": Target(0, 2, 30),
}
WRONG_LABEL_SHARE = 0.03
STRANGER_RECORDINGS = 6


def timed_training(dataset: Dataset, folder: Path, options: TrainOptions) -> tuple[Model, float]:
    start = time.process_time()
    model = train(dataset, folder / "model", options)
    return model, time.process_time() - start


def counts(held_out: HeldOut) -> tuple[int, int, int]:
    """Of the recordings, the decided ones and the wrong ones."""
    by_label = [(each.recordings, each.decided, each.wrong) for each in held_out.labels]
    recordings, decided, wrong = map(sum, zip(*by_label, strict=True))
    return recordings, decided, wrong


def one_set(name: str, folder: Path) -> bool:
    dataset = named_set(name, folder)
    model, seconds = timed_training(dataset, folder, TrainOptions(clean=CLEAN.get(name)))
    held_out, target = model.card.held_out, TARGETS[name]
    print(summary_text(model))
    print("Recordings, decided and wrong:", *counts(held_out))
    print(f"Not decided: {held_out.undecided}")
    print(f"A class that was left out was refused {model.card.refused_classes:.0%} of the time")
    print(f"Trained in {seconds:.0f} s (target 60)")
    met = (
        seconds <= 60
        and held_out.decided >= target.decided
        and counts(held_out)[2] <= target.wrong
        and held_out.median_seconds <= target.median_seconds
        and held_out.accuracy >= target.accuracy
    )
    return met & (name != "wine" or ethanol(model, dataset, folder))


def ethanol(model: Model, wine: Dataset, folder: Path) -> bool:
    """First as an odour that the model never met, and then with a few under --refuse."""

    def refused(by: Model, strangers: Dataset, target: float) -> bool:
        count = sum(row.outcome != "decided" for row in predict(by, strangers))
        print(f"Ethanol: {count} of {len(strangers.recordings)} refused (target {target:.0%})")
        return count >= target * len(strangers.recordings)

    strangers = import_real_set("ethanol", folder)
    met = refused(model, strangers, 0.55)
    # The files are in the order of their strengths, so these span them all.
    places = np.linspace(0, len(strangers.recordings) - 1, STRANGER_RECORDINGS).round()
    taught = [strangers.recordings[int(place)] for place in places]
    with edit_dataset(wine.path) as editor:
        for each in taught:
            editor.add(each, strangers.frames(each))
    model = train(load_dataset(wine.path), folder / "model", TrainOptions(refuse=["ethanol"]))
    print("With --refuse, the wines' recordings, decided and wrong:", *counts(model.card.held_out))
    rest = tuple(each for each in strangers.recordings if each not in taught)
    return met & refused(model, replace(strangers, recordings=rest), 0.95)


def panel(folder: Path) -> bool:
    pooled = np.zeros(3, dtype=int)
    for name in PANEL:
        model, seconds = timed_training(copy_panel_set(name, folder), folder, TrainOptions())
        held_out = model.card.held_out
        pooled += counts(held_out)
        print(
            f"{name:16} by {held_out.grouped_by:5}  accuracy {held_out.accuracy:5.1%}  recordings, "
            f"decided and wrong {counts(held_out)}  median {held_out.median_seconds:g} s  "
            f"suspects {len(model.card.suspects)}  trained in {seconds:.0f} s",
            flush=True,
        )
    _, decided, wrong = pooled
    print(f"Pooled: {decided} of {pooled[0]} decided (target 200), {wrong} wrong (target 3 %)")
    return bool(decided >= 200 and wrong <= 0.03 * decided)


def with_wrong_labels(measured: Measurements, seed: int) -> Measurements:
    """Some recordings get a label that would have another verdict."""
    random, selection = np.random.default_rng(seed), measured.selection
    recordings, claims = list(selection.recordings), measured.class_claims
    count = round(WRONG_LABEL_SHARE * len(recordings))
    for row in random.choice(len(recordings), count, replace=False):
        other = random.choice(np.flatnonzero(claims != claims[measured.classes[row]]))
        recordings[row] = replace(recordings[row], label=selection.labels[other])
    return replace(measured, selection=replace(selection, recordings=recordings))


def wrong_labels(folder: Path) -> bool:
    """The models learn the wrong labels, and their verdicts are judged by the right ones."""
    met, planted, named = True, 0, 0
    for name in ("pork", "wine", "demo"):
        options = TrainOptions(clean=CLEAN.get(name))
        measured = load_measurements(named_set(name, folder), options)
        shares = []
        for taught in (measured, *(with_wrong_labels(measured, seed) for seed in (11, 12, 13))):
            tests = [
                test.judgement
                for known, held_out in plan_folds(measured)[1]
                for parameters in [fit(TrainingSet(taught, known), options).parameters]
                for test in HeldOutModel(measured, parameters, held_out).tests()
                if test.judgement.is_test
            ]
            shares.append(np.mean([each.is_decided for each in tests]))
            is_wrong = taught.classes != measured.classes
            found = is_wrong[list(fit(TrainingSet.of_all(taught), options).guard.suspects)]
            planted, named = planted + is_wrong.sum(), named + found.sum()
            print(
                f"{name}: {is_wrong.sum()} wrong labels, {found.sum()} of them named and "
                f"{(~found).sum()} right ones; {shares[-1]:.1%} decided, "
                f"{sum(each.is_wrong for each in tests)} wrong",
                flush=True,
            )
            met &= bool(found.all() and shares[-1] >= shares[0] - 0.03)
    print(f"{named} of {planted} wrong labels were named (target nine in ten)")
    return met and named >= 0.9 * planted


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
    others: dict[str, Callable[[Path], bool]] = {
        "panel": panel,
        "labels": wrong_labels,
        "halves": halves,
        "kinds": kinds,
        "growth": growth,
    }
    met = True
    for name in sys.argv[1:] or [*TARGETS, *others]:
        print(f"\n== {name}")
        with tempfile.TemporaryDirectory() as folder:
            met &= others.get(name, partial(one_set, name))(Path(folder))
    sys.exit(0 if met else "A target was missed.")


if __name__ == "__main__":
    main()
