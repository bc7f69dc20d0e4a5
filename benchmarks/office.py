"""What a large office's commands cost: 200,000 verdicts from 100 units, over a year.

Run: python -m benchmarks.office
The verdicts are made up, and written straight into the journal. The pulls are of a simulated unit.
"""

import csv
import json
import random
import shutil
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from benchmarks.command import Cost, run_meatnose
from meatnose.boards import load_board
from meatnose.commands.console import print_table
from meatnose.dataset import edit_dataset
from meatnose.dataset.counts import as_recording
from meatnose.field.access import edit_journal
from meatnose.field.history import HISTORY_FOLDER
from meatnose.field.journal import JOURNAL_FILE
from meatnose.field.table import HEADINGS, TABLE_FILE
from meatnose.field.unlabelled import MOST_UNLABELLED
from meatnose.field.verdicts import NEGATIVE, POSITIVE, VerdictRow, from_log
from meatnose.link.connection import connect
from meatnose.link.status import Status
from meatnose.simulator.operator import Operator
from meatnose.simulator.unit import SimulatedUnit

UNITS, TESTS_A_UNIT = 100, 2000
_PLACES, _SELLERS_A_PLACE = 120, 40
_LABELLED_TRACES = 1000
_FORMS = 1000  # that are typed in at one sitting
_MOST_REPORT_S, _MOST_REPORT_MB, _MOST_MORE_S = 10, 500, 2
_BOARD = load_board("pico").model_copy(update={"warm_up_s": 0})
CHANNELS = _BOARD.channel_names
_CLIMATE = {"temperature_dc": 291, "humidity_dpct": 702}


def identity(number: int) -> str:
    return f"e66141{number:010x}"


def made_up_verdict(unit: int, test: int, chance: random.Random) -> VerdictRow:
    moment = datetime.now() - timedelta(days=365 * (1 - test / TESTS_A_UNIT))
    place, has_pork = (unit + moment.toordinal()) % _PLACES, chance.random() < 0.04
    said = None if chance.random() < 0.08 else has_pork != (chance.random() < 0.01)
    logged = _CLIMATE | {
        "test": test,
        "time": int(moment.timestamp()),
        "boot": test // 6,
        "uptime_s": 900 + 300 * (test % 6),
        "outcome": "unsure" if said is None else "decided",
        "reason": chance.choice(("margin", "views", "unknown_odour")) if said is None else None,
        "channel": None,
        "predicted": "pork25" if said else "beef",
        "adulterated": said,
        "elapsed_ms": 20_000,
        "model": f"{unit:08x}{test // 500:04x}",
        "trial": "age" if test % 500 > 480 else None,
        "control": None,
    }
    row = from_log(logged, identity(unit), simulated=False)
    row.place, row.seller = f"Market {place}", f"Stall {chance.randrange(_SELLERS_A_PLACE)}"
    row.recording = f"{row.unit} test {test}"
    row.baseline = {name: round(chance.gauss(6000, 200)) for name in CHANNELS}
    if chance.random() < (0.9 if said else 0.1):
        row.result = POSITIVE if has_pork else NEGATIVE
    return row


def fill(path: Path, status: Status, units: int, tests: int) -> None:
    """The index gets as many unlabelled traces as it ever holds, and some labelled ones."""
    chance, channels = random.Random(1), _BOARD.channel_names
    with edit_dataset(path, channels, unit_counts=True):
        pass
    with edit_journal(path) as editor:
        for index in range(units * tests):
            row = made_up_verdict(index % units, index // units + 1, chance)
            editor.journal.add(row)
            if index < MOST_UNLABELLED + _LABELLED_TRACES:
                counts = np.ones((4, len(channels)))
                trace, frames = as_recording(str(row.recording), counts, (500, 1, 2, 1), _CLIMATE)
                label = "beef" if index >= MOST_UNLABELLED else None
                editor.index.add(replace(trace, unit=row.unit, test=row.test, label=label), frames)
        trained = dict.fromkeys(channels, (5000, 7000))
        for unit in range(units):
            told = {"unit": identity(unit), "model": f"{unit:08x}0003", "baseline_counts": trained}
            editor.journal.add_pull(status.model_copy(update=told))


def type_forms(path: Path) -> None:
    with (path / TABLE_FILE).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    for row in rows[-_FORMS:]:
        row[HEADINGS.index("note")] = "From the paper form"
    with (path / TABLE_FILE).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)


def in_another_process(function: Callable[..., None], *arguments: object) -> None:
    """A child's peak memory starts from its parent's, so the parent must stay small."""
    with ProcessPoolExecutor(1) as pool:
        pool.submit(function, *arguments).result()


def pull_and_label(operator: Operator, path: Path) -> tuple[Cost, Cost]:
    for _ in range(3):
        operator.test("beef")
    with operator.in_background():
        pulled = run_meatnose("pull", "--port", operator.unit.port, "--out", path)
    labelled = run_meatnose("label", path, "--test=1", f"--unit={identity(0)}", "--label=pork")
    return pulled.cost, labelled.cost


def report(path: Path) -> Cost:
    finished = run_meatnose("report", path, "--out", path / "report.html", "--json")
    units = json.loads(finished.output)["units"]
    if any(units[identity(number)]["tests"] != TESTS_A_UNIT for number in range(UNITS)):
        sys.exit("The report has lost tests.")
    return finished.cost


def measure(folder: Path) -> dict[str, Cost]:
    costs, small, large = {}, folder / "small", folder / "large"
    with SimulatedUnit(folder / "unit", _BOARD, preheated=True) as unit:
        unit.provision()
        operator = Operator(unit)
        operator.wait_until_idle()
        with operator.in_background(), connect(unit.port) as connection:
            status = connection.status()
        in_another_process(fill, small, status, 1, 1)
        in_another_process(fill, large, status, UNITS, TESTS_A_UNIT)
        costs["pull, empty"], costs["label, empty"] = pull_and_label(operator, small)
        costs["pull"], costs["label"] = pull_and_label(operator, large)
    costs["report"] = report(large)
    in_another_process(type_forms, large)
    costs[f"report, after {_FORMS:,} typed rows"] = report(large)
    (large / JOURNAL_FILE).unlink()
    shutil.rmtree(large / HISTORY_FOLDER)
    costs["report, with only verdicts.csv"] = report(large)
    return costs


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        costs = measure(Path(folder))
    rows = [(name, *(f"{figure:.1f}" for figure in cost)) for name, cost in costs.items()]
    print_table(("Command", "Wall s", "CPU s", "Peak MB"), rows)
    if costs["report"].cpu_s > _MOST_REPORT_S or costs["report"].peak_mb > _MOST_REPORT_MB:
        sys.exit(f"The report must take at most {_MOST_REPORT_S} s and {_MOST_REPORT_MB} MB.")
    for name in ("pull", "label"):
        if costs[name].cpu_s > costs[f"{name}, empty"].cpu_s + _MOST_MORE_S:
            sys.exit(f"{name} must take at most {_MOST_MORE_S} s more than with an empty journal.")


if __name__ == "__main__":
    main()
