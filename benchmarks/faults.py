"""Disturbs held-out recordings, and prints the figures of docs/validation.md.

python -m benchmarks.faults [pork wine vanilla demo samples pairs]

Every try goes frame by frame through the firmware's screening and the generated module.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, product
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.real_sets import CLEAN, named_set
from meatnose.api import Dataset, TrainOptions, predict, train
from meatnose.field.shares import known_pork_percent
from meatnose.model.features import Counts, haar_traces
from meatnose.model.inputs import starting_climate
from meatnose.model.running import judge_trace
from meatnose.simulator import demo
from meatnose.simulator.disturbance import Disturbance
from meatnose.simulator.recordings import simulate_dataset
from meatnose.training.evaluation.disturbances import shifted
from meatnose.training.evaluation.held_out import HeldOutModel
from meatnose.training.fitting.training_set import TrainingSet
from meatnose.training.inputs.measurements import Measurements, load_measurements
from meatnose_codegen.fitted import Floats

SHIFTS_S = (-5, -2, 0, 1, 5, 10, 20)
WRONG_WITH_A_FAULT = 0.0005
WORST_PAIR = "10 % pork, the worst two sensors at 85 %"
# On fresh simulated days, through the sensor model. None of these may give a miss.
SAMPLES = {
    **{f"strength {each}": Disturbance(strength=each) for each in (0.7, 0.5, 0.3)},
    **{f"sulphides +{each}": Disturbance(sulphides=each) for each in (0.25, 0.5, 1, 2)},
}
# These have no target. No one view is spared by them.
OTHERS = {
    **{f"alcohols +{each}": Disturbance(alcohols=each) for each in (0.3, 1)},
    **{
        f"every sensitivity times {each}": Disturbance(sensitivity=dict.fromkeys(range(8), each))
        for each in (0.7, 0.85, 1.15)
    },
    "sensitivities drifted apart by 10 %": Disturbance(
        sensitivity=dict(enumerate(np.random.default_rng(0).lognormal(0, 0.1, 8)))
    ),
}

# It gets one channel's readings, the frame at which it begins, and the frame of the verdict.
Fault = Callable[[Floats, int, int, np.random.Generator], None]


def gain(readings: Floats, first: int, _: int, random: np.random.Generator) -> None:
    readings[first:] *= 2 ** random.uniform(-1, 1)


def lasting_gain(readings: Floats, _: int, last: int, random: np.random.Generator) -> None:
    gain(readings, 0, last, random)


def sensitivity(readings: Floats, _: int, __: int, random: np.random.Generator) -> None:
    clean_air = np.median(readings[2:5])
    readings[:] = clean_air * (readings / clean_air) ** random.uniform(0, 1.4)


def stuck(readings: Floats, first: int, _: int, __: np.random.Generator) -> None:
    readings[first:] = readings[first]


def stuck_and_freed(readings: Floats, first: int, last: int, random: np.random.Generator) -> None:
    readings[first : random.integers(first, last) + 1] = readings[first]


def noisy(readings: Floats, first: int, _: int, random: np.random.Generator) -> None:
    readings[first:] *= random.normal(1, random.choice([0.02, 0.1, 0.3]), len(readings) - first)


FAULTS: dict[str, Fault] = {
    "gain, throughout": lasting_gain,
    "gain, from mid-test": gain,
    "sensitivity": sensitivity,
    "stuck": stuck,
    "stuck and freed": stuck_and_freed,
    "noisy": noisy,
}


@dataclass
class Tally:
    tries: int = 0
    decided: int = 0
    wrong: int = 0
    missed: int = 0

    def add(self, decided: bool, wrong: bool, adulterated: bool = False) -> None:
        self.tries += 1
        self.decided += decided
        self.wrong += decided and wrong
        self.missed += decided and wrong and adulterated

    def __str__(self) -> str:
        return (
            f"{self.wrong} wrong ({self.missed} missed), {self.decided / self.tries:6.1%} decided, "
            f"of {self.tries}"
        )


def broken_copies(
    measured: Measurements, row: int, last: int, random: np.random.Generator
) -> Iterator[tuple[str, Counts]]:
    """Every fault on every channel, from a random moment before the verdict."""
    for (name, fault), channel in product(FAULTS.items(), range(measured.counts.shape[2])):
        values = measured.scale.values(measured.counts[row])
        fault(values[:, channel], int(random.integers(last - 1)), last, random)
        yield name, measured.scale.counts(values)


def held_out_tallies(measured: Measurements, options: TrainOptions) -> dict[str, Tally]:
    """Of every held-out recording, whatever becomes of it while it is whole."""
    timing, random = measured.schedule.timing, np.random.default_rng(0)
    shifts = SHIFTS_S if measured.schedule.baseline else ()
    tallies: dict[str, Tally] = {}
    for fold in TrainingSet.of_all(measured).folds:
        model = HeldOutModel.of_fold(measured, fold, options)
        for row in model.rows:
            whole = model.screen(measured.counts[row], row)
            last = timing.delay_frames + whole.elapsed_ms // timing.period_ms
            copies = [(f"onset {each:+} s", shifted(measured, row, each)) for each in shifts]
            truth = measured.class_claims[measured.classes[row]]
            for name, counts in [*copies, *broken_copies(measured, row, last, random)]:
                claim = model.claim(model.screen(counts, row))
                adulterated = bool(measured.selection.clean) and not truth
                tallies.setdefault(name, Tally()).add(
                    claim is not None, claim != truth, adulterated
                )
    return tallies


def sample_tallies(dataset: Dataset, folder: Path) -> dict[str, Tally]:
    """A model of all the days, on ten fresh ones."""
    model = train(dataset, folder / "model")
    fresh = partial(simulate_dataset, labels=demo.MEATS, days=10, specimens=2, seed=1)
    sets = {
        name: fresh(folder / str(number), disturbance=each)
        for number, (name, each) in enumerate(
            ({"undisturbed": Disturbance()} | SAMPLES | OTHERS).items()
        )
    }
    tallies = {name: Tally() for name in (*sets, "two channels swapped")}

    def count(name: str, tests: Dataset) -> None:
        for row in predict(model, tests):
            adulterated = bool(known_pork_percent(str(row.label)))
            tallies[name].add(row.outcome == "decided", row.adulterated != adulterated, adulterated)

    for name, tests in sets.items():
        count(name, tests)
    plain = sets["undisturbed"]
    for first, second in zip(*np.triu_indices(len(plain.channels), 1), strict=True):
        names = list(plain.channels)
        names[first], names[second] = names[second], names[first]
        count(
            "two channels swapped",
            replace(plain, channels=tuple(names), recordings=plain.recordings[::5]),
        )
    return tallies


def two_weak_sensors(dataset: Dataset, folder: Path) -> dict[str, Tally]:
    """10 % pork, with each pair of sensors at 85 % of its sensitivity. It gives the worst pair."""
    module, channels = train(dataset, folder / "model").module, range(len(dataset.channels))
    fresh = partial(simulate_dataset, labels=["pork10"], days=10, specimens=10, seed=1)
    weakened = Disturbance(sensitivity=dict.fromkeys(channels, 0.85))
    # Each sensor is simulated on its own, so the channels of these two sets can be mixed.
    sound, weak = (
        [made.frames(each) for each in made.recordings]
        for made in (fresh(folder / "sound"), fresh(folder / "weak", disturbance=weakened))
    )
    tallies = {}
    for pair in combinations(channels, 2):
        tally = tallies[pair] = Tally()
        for one, other in zip(sound, weak, strict=True):
            gas = np.where(np.isin(channels, pair), other.gas, one.gas).astype(np.uint16)
            [trace] = haar_traces(gas[None, : module.LAST_FRAME], module.HAAR_LEVEL)
            verdict = judge_trace(module, trace, starting_climate(one))
            tally.add(verdict.outcome == "decided", not verdict.adulterated, adulterated=True)
    return {WORST_PAIR: max(tallies.values(), key=lambda each: each.missed)}


def meets_targets(name: str, tallies: dict[str, Tally]) -> bool:
    if name == "samples":
        return not any(tallies[each].missed for each in SAMPLES)
    if name == "pairs":
        return tallies[WORST_PAIR].missed <= 0.05 * tallies[WORST_PAIR].tries
    faults = [tallies[each] for each in FAULTS]
    shifts = [tally for key, tally in tallies.items() if key.startswith("onset")]
    wrong, tries = sum(each.wrong for each in faults), sum(each.tries for each in faults)
    return wrong <= WRONG_WITH_A_FAULT * tries and all(
        each.wrong <= (name != "demo") and (name != "wine" or each.decided >= 0.91 * each.tries)
        for each in shifts
    )


def measure(name: str, folder: Path) -> dict[str, Tally]:
    on_fresh_samples = {"samples": sample_tallies, "pairs": two_weak_sensors}
    if name in on_fresh_samples:
        return on_fresh_samples[name](named_set("demo", folder), folder)
    options = TrainOptions(clean=CLEAN.get(name))
    return held_out_tallies(load_measurements(named_set(name, folder), options), options)


def main() -> None:
    met = True
    for name in sys.argv[1:] or [*CLEAN, "demo", "samples", "pairs"]:
        with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
            tallies = measure(name, Path(folder))
        print(f"\n== {name}")
        for disturbance, tally in tallies.items():
            print(f"{disturbance:42} {tally}", flush=True)
        met &= meets_targets(name, tallies)
    sys.exit(0 if met else "A target was missed.")


if __name__ == "__main__":
    main()
