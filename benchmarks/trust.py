"""Trains on the real sets, and prints the figures of docs/validation.md.

python -m benchmarks.trust [pork wine vanilla kinds growth]
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.real_sets import CLEAN, import_real_set
from meatnose.api import Dataset, Model, TrainOptions, predict, train
from meatnose.simulator.recordings import simulate_dataset
from meatnose.simulator.replay import replay
from meatnose.training.options import KINDS
from meatnose.training.summary import summary_text


def timed_training(dataset: Dataset, folder: Path, options: TrainOptions) -> tuple[Model, float]:
    start = time.perf_counter()
    model = train(dataset, folder / "model", options)
    return model, time.perf_counter() - start


def real_set(name: str, folder: Path) -> bool:
    dataset = import_real_set(name, folder)
    model, seconds = timed_training(dataset, folder, TrainOptions(clean=CLEAN[name]))
    print(summary_text(model))
    print(f"Not decided: {model.card.held_out.undecided}")
    print(f"A class that was left out was refused {model.card.refused_classes:.0%} of the time")
    print(f"Trained in {seconds:.0f} s (target 90)")
    met = seconds <= 90
    if name == "wine":
        rows = predict(model, import_real_set("ethanol", folder))
        refused = sum(row.outcome != "decided" for row in rows)
        print(f"Ethanol: {refused} of {len(rows)} refused (target 40 %)")
        met &= refused >= 0.4 * len(rows)
    return met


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
                f"{held_out.integer_agreement:.1%} of labels as scikit-learn's, "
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
    others: dict[str, Callable[[Path], bool]] = {"kinds": kinds, "growth": growth}
    met = True
    for name in sys.argv[1:] or [*CLEAN, *others]:
        print(f"\n== {name}")
        with tempfile.TemporaryDirectory() as folder:
            met &= others.get(name, partial(real_set, name))(Path(folder))
    sys.exit(0 if met else "A target was missed.")


if __name__ == "__main__":
    main()
