"""Times the commands and the Python API, on the pork set and on ten times as much.

python -m benchmarks.commands [data api unit demo]

`import`, `study` and the office's commands have benchmarks of their own.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from benchmarks.command import run_meatnose
from benchmarks.real_sets import import_real_set, ten_times
from meatnose import api
from meatnose.simulator.individual import Individual
from meatnose.simulator.operator import Operator
from meatnose.simulator.recordings import simulate_dataset
from meatnose.simulator.unit import SimulatedUnit

# Of processor time, on the usual input.
TARGET_SECONDS = {"replay": 8, "export": 0.7, "train": 60, "demo": 60}
LABELS = ("beef", "pork25", "pork50", "pork")

_Result = TypeVar("_Result")


class Timer:
    def __init__(self) -> None:
        self.met = True

    def command(self, size: str, name: str, *arguments: object, may_fail: bool = False) -> bytes:
        _, output, (seconds, cpu, _) = run_meatnose(name, *arguments, may_fail=may_fail)
        target = TARGET_SECONDS.get(name) if size == "usual" else None
        self.met &= not target or cpu <= target
        print(
            f"{name}, {size}: {cpu:.2f} s of CPU{f' (target {target})' if target else ''}, "
            f"{seconds:.1f} s in all",
            flush=True,
        )
        return output

    def call(self, size: str, function: Callable[..., _Result], *arguments: object) -> _Result:
        start = time.process_time()
        result = function(*arguments)
        print(f"{function.__name__}, {size}: {time.process_time() - start:.2f} s of CPU")
        return result


def pork_sets(folder: Path) -> dict[str, Path]:
    usual = import_real_set("pork", folder)
    return {"usual": usual.path, "ten times": ten_times(usual, folder / "large").path}


def data(timer: Timer, folder: Path) -> None:
    timer.command("start-up", "--help")
    model = folder / "model"
    for size, dataset in pork_sets(folder).items():
        timer.command(size, "info", dataset)
        timer.command(size, "train", dataset, "--out", model, "--clean", "S000")
        timer.command(size, "export", model, "--to", "c", "--out", folder / "classifier.c")
        predicted, replayed = (
            json.loads(timer.command(size, name, model, dataset, "--json"))
            for name in ("predict", "replay")
        )
        timer.met &= replayed == predicted
        print(f"  replay gives {'the same' if replayed == predicted else 'OTHER'} rows as predict")


def python_api(timer: Timer, folder: Path) -> None:
    for size, path in pork_sets(folder).items():
        dataset = timer.call(size, api.load_dataset, path)
        arrays = timer.call(size, api.to_arrays, dataset)
        timer.call(size, api.WindowFeatures(windows=5).fit_transform, arrays.counts)
        model = timer.call(size, api.train, dataset, folder / "model", api.TrainOptions(["S000"]))
        timer.call(size, api.predict, timer.call(size, api.load_model, model.path), dataset)


def unit(timer: Timer, folder: Path) -> None:
    """The unit is simulated, and its own processor time is not counted."""
    for size, count in (("usual", 1), ("ten times", 10)):
        dataset, model = folder / size / "set", folder / size / "model"
        with SimulatedUnit(folder / size / "unit") as simulated:
            simulated.individual = Individual(1)
            simulate_dataset(dataset, LABELS, days=4, specimens=10 * count, unit="first")
            simulate_dataset(
                dataset,
                LABELS,
                days=2,
                specimens=3,
                first_day=5,
                unit=simulated.identity,
                individual=simulated.individual,
            )
            timer.command(size, "calibrate", dataset, "--unit", simulated.identity, "--out", model)
            operator, port = Operator(simulated), ("--port", simulated.port)
            with operator.in_background():
                timer.command(size, "flash", *port, "--board", "pico", "--model", model, "--trial")
            for number in range(20 * count):
                operator.test(LABELS[number % len(LABELS)])
                simulated.forget_history()
            with operator.in_background():
                timer.command(size, "doctor", *port, may_fail=True)
                timer.command(size, "pull", *port, "--out", dataset)
                one = ("--labels", "beef,pork", "--specimens", 1, "--blanks", 0, "--yes")
                timer.command(size, "record", *port, "--out", dataset, *one)


def demo(timer: Timer, folder: Path) -> None:
    timer.command("usual", "demo", "--out", folder / "demo")


PARTS = {"data": data, "api": python_api, "unit": unit, "demo": demo}


def main() -> None:
    timer = Timer()
    for name in sys.argv[1:] or PARTS:
        print(f"\n== {name}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            PARTS[name](timer, Path(folder))
    sys.exit(0 if timer.met else "A target was missed.")


if __name__ == "__main__":
    main()
