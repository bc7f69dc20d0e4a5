"""Tests in a row on a 32-bit MicroPython, in an ESP32's heap, across a wrap of the ticks.

python -m benchmarks.soak [--tests 1000] [--heap-bytes N ...] [--protocol quick]
                          [--model FOLDER | --no-model]
"""

import argparse
import sys
import tempfile
from collections import Counter
from itertools import cycle, islice
from pathlib import Path
from typing import Final

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from meatnose.boards import load_board, with_protocol
from meatnose.boards.chips import CHIPS
from meatnose.commands.console import progress
from meatnose.errors import MeatnoseError
from meatnose.link.lines import Line
from meatnose.model import Model, load_model
from meatnose.simulator.circuit import TICKS_PERIOD
from meatnose.simulator.demo import SAMPLES, Demo
from meatnose.simulator.operator import Fields, Operator
from meatnose.simulator.unit import SimulatedUnit
from meatnose_firmware.log import decoding
from meatnose_firmware.log import format as log_format
from tools.toolchain.unix32 import micropython_32_bit

TESTS_A_DAY = 100
# Long enough for the air to stop, so that each day starts from rest.
NIGHT_S = 300
# Less than any test takes, so that the ticks wrap before the run is half over.
WRAP_MS_A_TEST = 20_000
HEAP_EVERY_TESTS = len(SAMPLES)
# Less than one byte a test, where the smallest object takes sixteen.
LEAK_BYTES = 512
ROW_KEYS: Final = ("test", "outcome", "reason", "predicted", "adulterated", "elapsed_ms")


class Soak:
    """With `control_labels`, each day begins with a control and a look at the menu."""

    def __init__(self, unit: SimulatedUnit, control_labels: tuple[str, str] | None = None) -> None:
        self.unit = unit
        self._control_labels = control_labels
        self.control_verdicts: list[Fields] = []
        self.controls_passed: list[bool] = []
        self.operator = Operator(unit)
        self.operator.listeners.append(self._hear)
        self.verdicts: list[Fields] = []
        self.heap_bytes: list[int] = []
        self.frames = self.lost_frames = self.worst_offset_us = 0
        # From each press to its verdict, and to the moment at which the next press can come.
        self.waits_s: list[float] = []
        self.cycles_s: list[float] = []
        self._pressed_s = 0.0
        self.faults: list[str] = []
        self._end: Fields = {}

    def test(self, sample: str) -> None:
        unit = self.unit
        if len(self.verdicts) % TESTS_A_DAY == 0:
            unit.set_day(f"soak day {len(self.verdicts) // TESTS_A_DAY}")
            unit.run(NIGHT_S)
            if self._control_labels:
                self._begin_the_day(self._control_labels)
        self.verdicts.append(self._measure(sample))
        self.cycles_s.append(unit.time_s - self._pressed_s)
        if len(self.verdicts) % HEAP_EVERY_TESTS == 0:
            self.heap_bytes.append(unit.heap_used())

    def _begin_the_day(self, control_labels: tuple[str, str]) -> None:
        """Both load code that is dropped again, which is what splits a heap most."""
        self.operator.open_control()
        self.control_verdicts += map(self._measure, control_labels)
        control = self.operator.last_control
        self.controls_passed.append(bool(control and control["passed"]))
        if self.controls_passed[-1]:
            self.operator.hold()
            self.operator.hold()

    def _measure(self, sample: str) -> Fields:
        unit = self.unit
        unit.forget_history()
        resets = len(unit.resets)
        self._pressed_s = unit.time_s
        verdict = self.operator.test(sample)
        self._check_running(resets)
        self._check_frames()
        self.operator.wait_until_idle()
        self._check_running(resets)
        return verdict

    def _check_running(self, resets: int) -> None:
        if len(self.unit.resets) > resets:
            printed = "\n".join(self.unit.lines)
            raise MeatnoseError(f"The unit restarted in test {len(self.verdicts)}:\n{printed}")

    def _hear(self, line: Line) -> None:
        if line.kind == "verdict":
            self.waits_s.append(self.unit.time_s - self._pressed_s)
        elif line.kind == "end":
            self._end = line.fields
            if line.fields["fault"]:
                self.faults.append(line.fields["fault"])

    def _check_frames(self) -> None:
        """By when the converter was read, whatever the firmware says of itself."""
        period_us, count = 1000 * self.unit.board.protocol.period_ms, self._end["frames"]
        times_us = np.array(self.unit.frame_times_us)
        gaps = np.flatnonzero(np.abs(np.diff(times_us) - period_us) > period_us // 20)
        run = max(np.split(times_us, gaps + 1), key=len)
        # A frame between tests may by chance be in step with the test's.
        windows = sliding_window_view(run - period_us * np.arange(len(run)), min(count, len(run)))
        self.worst_offset_us = max(self.worst_offset_us, int(np.ptp(windows, axis=1).min()))
        self.frames += count
        self.lost_frames += max(0, count - len(run))

    def rows_lost(self) -> int:
        rows = [
            [row[key] for key in ROW_KEYS]
            for name, content in self.unit.files().items()
            if name.endswith(log_format.ROWS_SUFFIX)
            for row in decoding.decode_rows(content)[0]
        ]
        verdicts = self.verdicts + self.control_verdicts
        return sum([verdict[key] for key in ROW_KEYS] not in rows for verdict in verdicts)


def choose_model(demo: Demo, options: argparse.Namespace) -> Model | None:
    if options.no_model:
        return None
    return load_model(options.model) if options.model else demo.train(demo.record())


def soak(folder: Path, options: argparse.Namespace) -> bool:
    tests, heap_areas = options.tests, options.heap_bytes
    wrap_ms = WRAP_MS_A_TEST * tests + 900_000
    with SimulatedUnit(
        folder / "unit",
        with_protocol(load_board("pico"), options.protocol),
        heap_areas=heap_areas,
        ticks_start_ms=TICKS_PERIOD - wrap_ms,
        micropython=micropython_32_bit(),
    ) as unit:
        model = choose_model(Demo(folder, unit), options)
        unit.provision(model)
        run = Soak(unit, model.card.control_labels if model else None)
        run.operator.wait_until_idle()
        with progress("Testing", tests) as advance:
            for sample in islice(cycle(SAMPLES), tests):
                run.test(sample)
                advance()
        rows_lost = run.rows_lost()

    # The first tests fill the list of recent results, and later numbers have more digits.
    settled = run.heap_bytes[len(run.heap_bytes) // 5 :]
    half = len(settled) // 2
    growth = int(np.median(settled[half:]) - np.median(settled[:half]))
    outcomes = Counter(verdict["reason"] or verdict["outcome"] for verdict in run.verdicts)
    print(f"{tests} tests in {unit.time_s / 3600:.1f} simulated hours: {dict(outcomes)}")
    print(f"Controls: {sum(run.controls_passed)} of {len(run.controls_passed)} passed")
    print(f"Ticks wrapped after {wrap_ms / 3.6e6:.1f} hours")
    print(
        f"Frames: {run.frames} read, {run.lost_frames} lost; "
        f"at most {run.worst_offset_us} us from their deadlines"
    )
    print(
        f"Heap of {' + '.join(map(str, heap_areas))} bytes: {min(settled)} to {max(settled)} in "
        f"use between tests, {growth:+} from the earlier half to the later"
    )
    print(f"Log rows lost: {rows_lost}; faults: {dict(Counter(run.faults))}")
    failures = (run.lost_frames, rows_lost, run.faults)
    return not any(failures) and growth < LEAK_BYTES and unit.time_s * 1000 > wrap_ms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tests", type=int, default=1000)
    parser.add_argument(
        "--heap-bytes",
        type=int,
        nargs="+",
        default=CHIPS["esp32"].heap_areas,
        help="The size of each piece of the heap. Default: an ESP32's three.",
    )
    parser.add_argument("--protocol", default="flow", help="A --model must have been made for it.")
    models = parser.add_mutually_exclusive_group()
    models.add_argument("--model", type=Path, help="Default: the demo's, trained afresh.")
    models.add_argument("--no-model", action="store_true", help="The firmware alone.")
    options = parser.parse_args()
    if options.tests < 2 * HEAP_EVERY_TESTS:
        parser.error(f"a leak takes at least {2 * HEAP_EVERY_TESTS} tests to show")
    with tempfile.TemporaryDirectory() as folder:
        try:
            passed = soak(Path(folder), options)
        except MeatnoseError as error:
            sys.exit(f"The soak test failed. {error}")
    sys.exit(0 if passed else "The soak test failed.")


if __name__ == "__main__":
    main()
