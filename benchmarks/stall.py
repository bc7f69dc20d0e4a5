"""Simulated meats in random order, each tested as soon as the unit is ready.

python -m benchmarks.stall [--tests 1000] [--seed 0]
"""

import argparse
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.soak import TESTS_A_DAY, Soak
from meatnose.boards import Board, load_board
from meatnose.commands.console import print_table, progress
from meatnose.model import Model
from meatnose.simulator.demo import MEATS, Demo, judge
from meatnose.simulator.disturbance import UNDISTURBED, Disturbance
from meatnose.simulator.replay import as_prediction
from meatnose.simulator.unit import SimulatedUnit

TESTS_AN_HOUR = 40
MEDIAN_WAIT_S = 15
DECIDED_SHARE = 0.9
# To put the meat in a chamber or take it out, and again to reach the button.
HANDLING_S = 3

RECOVERIES = {
    "default": UNDISTURBED,
    "slow tail": Disturbance(slow_tail=True),
    "three pools": Disturbance(three_pools=True),
    "harsh": Disturbance(harsh=True),
}


class Figures(NamedTuple):
    tests: int
    tests_an_hour: float
    slowest_day_an_hour: float
    median_wait_s: float
    decided_share: float
    wrong: int
    lost_frames: int
    lost_rows: int
    faults: int

    @property
    def is_sound(self) -> bool:
        return not (self.wrong or self.lost_frames or self.lost_rows or self.faults)

    @property
    def is_quick(self) -> bool:
        return (
            self.tests_an_hour >= TESTS_AN_HOUR
            and self.median_wait_s <= MEDIAN_WAIT_S
            and self.decided_share >= DECIDED_SHARE
        )

    def row(self) -> tuple[str | int, ...]:
        return (
            self.tests,
            f"{self.tests_an_hour:.1f}",
            f"{self.slowest_day_an_hour:.1f}",
            f"{self.median_wait_s:.1f} s",
            f"{self.decided_share:.1%}",
            self.wrong,
            self.lost_frames + self.lost_rows,
            self.faults,
        )


def demo_model(folder: Path, board: Board) -> Model:
    with SimulatedUnit(folder / "unit", board) as unit:
        demo = Demo(folder, unit)
        return demo.train(demo.record())


def queue(board: Board, model: Model, disturbance: Disturbance, meats: list[str]) -> Figures:
    with tempfile.TemporaryDirectory() as state, SimulatedUnit(Path(state), board) as unit:
        unit.provision(model)
        unit.disturbance = disturbance
        run = Soak(unit)
        run.operator.handling_s = HANDLING_S
        run.operator.wait_until_idle()
        with progress("Testing", len(meats)) as advance:
            for meat in meats:
                run.test(meat)
                advance()
        lost_rows = run.rows_lost()
    marks = [judge(as_prediction("", *each)) for each in zip(meats, run.verdicts, strict=True)]
    days_s = np.split(np.array(run.cycles_s), range(TESTS_A_DAY, len(meats), TESTS_A_DAY))
    return Figures(
        len(meats),
        3600 / float(np.mean(run.cycles_s)),
        3600 / max(float(each.mean()) for each in days_s),
        float(np.median(run.waits_s)),
        1 - marks.count("no answer") / len(meats),
        marks.count("WRONG"),
        run.lost_frames,
        lost_rows,
        len(run.faults),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tests", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0, help="Of the order of the meats.")
    options = parser.parse_args()
    meats = np.random.default_rng(options.seed).choice(MEATS, options.tests).tolist()

    results = {}
    # No target rests on the chamber, whose tests take longer to simulate.
    for name, its_meats in (("pico", meats), ("pico-chamber", meats[: 3 * TESTS_A_DAY])):
        board = load_board(name)
        with tempfile.TemporaryDirectory() as folder:
            model = demo_model(Path(folder), board)
        results[name] = queue(board, model, UNDISTURBED, its_meats)
        results[f"{name}, slow tail"] = queue(board, model, RECOVERIES["slow tail"], its_meats)

    headings = ("Tests", "An hour", "Worst day", "Median", "Decided", "Wrong", "Lost", "Faults")
    print_table(("Simulated", *headings), ((name, *each.row()) for name, each in results.items()))
    print("The median is from press to verdict. Frames and log rows can be lost.")
    if not results["pico"].is_quick or not all(each.is_sound for each in results.values()):
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
