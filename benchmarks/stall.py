"""Simulated meats, each tested as soon as the unit is ready, and the time that recording takes.

python -m benchmarks.stall [PART ...] [--tests 1000] [--seed 0]
"""

import argparse
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from benchmarks.bare_unit import BareUnit, Timed
from benchmarks.controls import fitted
from benchmarks.soak import Soak
from meatnose.agent.day import Day
from meatnose.agent.record import record
from meatnose.api import TrainOptions, load_dataset, train
from meatnose.boards import load_board, with_protocol
from meatnose.boards.protocol import QUICK
from meatnose.field.shares import known_pork_percent
from meatnose.link.connection import connect
from meatnose.model.features import Counts
from meatnose.simulator.demo import BLANKS_A_DAY, DAYS, MEATS, SPECIMENS_A_DAY, Demo
from meatnose.simulator.disturbance import UNDISTURBED, Disturbance
from meatnose.simulator.operator import Operator
from meatnose.simulator.recordings import simulate_dataset
from meatnose.simulator.unit import SimulatedUnit

if TYPE_CHECKING:
    from meatnose_firmware.screening.interface import Model as Module

RECOVERIES = {
    "default": UNDISTURBED,
    "slow tail": Disturbance(slow_tail=True),
    "three pools": Disturbance(three_pools=True),
    "harsh": Disturbance(harsh=True),
}
PAIRS = (("pork", "beef"), ("beef", "pork10"), ("pork", "pork10"))
# The simulator invents a mixture for each name. Coffee and tea happen to be the most alike.
KITCHEN_PAIRS = (
    ("coffee", "tea"),
    ("coffee", "vinegar"),
    ("onion", "lemon"),
    ("garlic", "orange"),
    ("beef", "pork"),
)
MODELS = 4
TESTS_A_DAY = 50
# To put the meat in a chamber or take it out, and again to reach the button.
HANDLING_S = 3

# The default's targets. docs/figures.md says which of the others are not met.
TESTS_AN_HOUR = 60
MEDIAN_WAIT_S = 10
DECIDED_SHARE = 0.9
RECORDING_DAY_MINUTES = 75

Tests = list[tuple[str, Timed]]


@dataclass(frozen=True)
class Options:
    tests: int
    seed: int

    def meats(self, count: int, day: int) -> list[str]:
        return list(map(str, np.random.default_rng([self.seed, day]).choice(MEATS, count)))


def report(name: str, tests: Tests, must_be_quick: bool = False) -> bool:
    """Print one row. True if it meets its targets."""
    an_hour = 3600 / np.mean([each.cycle_s for _, each in tests])
    median_s = np.median([each.wait_s for _, each in tests])
    decided = np.mean([each.said is not None for _, each in tests])
    wrong = Counter(
        meat for meat, each in tests if each.said not in (None, bool(known_pork_percent(meat)))
    )
    reasons = Counter(each.reason for _, each in tests if each.reason)
    print(
        f"{name}: {len(tests)} tests, {an_hour:.1f} an hour, median {median_s:.1f} s, "
        f"{decided:.1%} decided, wrong {dict(wrong) or 'none'}, undecided {dict(reasons)}",
        flush=True,
    )
    is_quick = an_hour >= TESTS_AN_HOUR and median_s <= MEDIAN_WAIT_S and decided >= DECIDED_SHARE
    return not wrong and bool(is_quick or not must_be_quick)


@cache
def module_for(law: str, seed: int, protocol: str) -> "Module":
    """From the demo's plan, recorded under this law of recovery."""
    with tempfile.TemporaryDirectory() as folder:
        dataset = simulate_dataset(
            Path(folder),
            MEATS,
            days=DAYS,
            specimens=SPECIMENS_A_DAY,
            air_blanks=BLANKS_A_DAY,
            timing=with_protocol(load_board("pico"), protocol).protocol.timing,
            protocol=protocol,
            seed=seed,
            disturbance=RECOVERIES[law],
        )
        return fitted(dataset, TrainOptions())[1]


def morning(law: str, day: int, options: Options, protocol: str = QUICK) -> BareUnit:
    """The models take turns from day to day."""
    seed = MODELS * options.seed + day % MODELS
    unit = BareUnit(module_for(law, seed, protocol), seed, day, RECOVERIES[law])
    unit.control()
    return unit


def mixed(law: str, count: int, options: Options, protocol: str = QUICK) -> Tests:
    tests = []
    for day in range(max(1, count // TESTS_A_DAY)):
        unit = morning(law, day, options, protocol)
        tests += [(meat, unit.test(meat)) for meat in options.meats(TESTS_A_DAY, day)]
    return tests


def under(law: str) -> Callable[[Options], Iterator[bool]]:
    def rows(options: Options) -> Iterator[bool]:
        yield report(f"{law}, mixed", mixed(law, options.tests, options), law == "default")
        for number, pair in enumerate(PAIRS, 1):
            tests = []
            for day in range(100 * number, 100 * number + MODELS):
                unit = morning(law, day, options)
                meats = pair * max(1, options.tests // 10 // MODELS)
                tests += [(meat, unit.test(meat)) for meat in meats]
            yield report(f"{law}, {' and '.join(pair)} in turn", tests)

    return rows


def long_protocol(options: Options) -> Iterator[bool]:
    for law in ("default", "slow tail"):
        yield report(f"flow, {law}", mixed(law, options.tests // 5, options, "flow"))


def faulty_channel(options: Options) -> Iterator[bool]:
    """Each fault comes on each channel, after the morning's control."""

    def disturbed(field: str, factor: float) -> Callable[[BareUnit, int], None]:
        def change(unit: BareUnit, channel: int) -> None:
            unit.sensors.disturb(replace(UNDISTURBED, **{field: {channel: factor}}))  # type: ignore[arg-type]

        return change

    def wandering(unit: BareUnit, channel: int) -> None:
        """It feigns a tail, or hides one."""
        random = np.random.default_rng([options.seed, channel])

        def spoil(counts: Counts) -> Counts:
            first, last = random.normal(1, 0.02, 2)
            counts[:, channel] = counts[:, channel] * np.linspace(first, last, len(counts))
            return counts

        unit.spoil = spoil

    faults = [
        *(disturbed("sensitivity", factor) for factor in (0, 0.7, 1.4)),
        *(disturbed("gain", factor) for factor in (0.85, 1.15)),
        wandering,
    ]
    tests = []
    for day, (channel, number) in enumerate(np.ndindex(8, len(faults)), 1000):
        unit = morning("default", day, options)
        faults[number](unit, channel)
        tests += [(meat, unit.test(meat)) for meat in ("pork", "pork10", "beef", "pork10", "beef")]
    yield report("one faulty channel", tests)


def whole_unit(options: Options) -> Iterator[bool]:
    """The firmware under MicroPython, with the demo's model."""
    for name in ("pico", "pico-chamber"):
        board = with_protocol(load_board(name), QUICK)
        with tempfile.TemporaryDirectory() as out, SimulatedUnit(Path(out, "unit"), board) as unit:
            demo = Demo(Path(out), unit)
            model = demo.train(demo.record())
            unit.provision(model)
            run = Soak(unit, model.card.control_labels)
            run.operator.handling_s = HANDLING_S
            run.operator.wait_until_idle()
            meats = options.meats(TESTS_A_DAY, 0)
            for meat in meats:
                run.test(meat)
            lost = run.lost_frames + run.rows_lost() + len(run.faults)
        timed = (
            Timed(verdict["adulterated"], verdict["reason"], wait_s, cycle_s)
            for verdict, wait_s, cycle_s in zip(
                run.verdicts, run.waits_s[-len(meats) :], run.cycles_s, strict=True
            )
        )
        yield report(f"whole {name}", list(zip(meats, timed, strict=True)), name == "pico")
        print(f"  lost frames, lost rows and faults: {lost}")
        yield not lost


def recorded_minutes(operator: Operator, out: Path, labels: Sequence[str], each: int) -> float:
    """By `record`, with its blanks, on the unit's own clock."""
    operator.wait_until_idle()
    began_s = operator.unit.time_s
    with operator.in_background(), connect(operator.unit.port) as connection:
        record(connection, out, Day("monday", labels, {}, each, None, prompts=False))
    return (operator.unit.time_s - began_s) / 60


def recording(options: Options) -> Iterator[bool]:
    board = with_protocol(load_board("pico"), QUICK)
    with tempfile.TemporaryDirectory() as out, SimulatedUnit(Path(out, "unit"), board) as unit:
        unit.provision()
        minutes = recorded_minutes(Operator(unit), Path(out, "days"), ("beef", "pork"), 20)
    print(f"a day of 40 specimens and their blanks: {minutes:.0f} minutes")
    yield minutes <= RECORDING_DAY_MINUTES


def kitchen(options: Options) -> Iterator[bool]:
    return (names_on_the_breadboard(pair, options) for pair in KITCHEN_PAIRS)


def names_on_the_breadboard(odours: Sequence[str], options: Options) -> bool:
    board = with_protocol(load_board("pico-breadboard"), QUICK)
    with (
        tempfile.TemporaryDirectory() as out,
        SimulatedUnit(Path(out, "unit"), board, seed=options.seed) as unit,
    ):
        unit.provision()
        operator = Operator(unit)
        minutes = recorded_minutes(operator, Path(out, "days"), odours, 7)
        unit.provision(train(load_dataset(Path(out, "days")), Path(out, "model")))
        said = Counter[str]()
        for odour in np.random.default_rng(options.seed).choice(odours, 20).tolist():
            verdict = operator.test(odour)
            is_right = verdict["predicted"] == odour
            said[verdict["reason"] or ("right" if is_right else "wrong")] += 1
    print(f"{' and '.join(odours)} on the breadboard, after {minutes:.0f} minutes: {dict(said)}")
    return bool(said["right"]) and not said["wrong"]


PARTS = {law.replace(" ", "-"): under(law) for law in RECOVERIES} | {
    "flow": long_protocol,
    "faulty": faulty_channel,
    "whole": whole_unit,
    "recording": recording,
    "kitchen": kitchen,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"Of {', '.join(PARTS)}.")
    parser.add_argument("--tests", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if unknown := set(given.parts) - PARTS.keys():
        parser.error(f"there is no part {min(unknown)}")
    options = Options(given.tests, given.seed)
    print("All of this is simulated. The median is from the press to the verdict.")
    met = [each for part in given.parts or PARTS for each in PARTS[part](options)]
    if not all(met):
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
