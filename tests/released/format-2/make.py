"""How this folder was made. It runs only under the Python of a checkout of commit 33473b0."""

import csv
import gzip
import os
import shutil
import subprocess
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from unittest import mock

from meatnose import resources
from meatnose.agent.pull import pull
from meatnose.boards import load_board
from meatnose.field import shelf
from meatnose.simulator.individual import Individual
from meatnose.simulator.operator import Operator
from meatnose.simulator.recordings import simulate_dataset
from meatnose.simulator.unit import SimulatedUnit
from meatnose.simulator.week import open_control

PROTOCOL = """
[protocol]
name = "short"
period_ms = 250
delay = { seconds = 4, outputs = ["pump", "air_valve"] }
sample = { seconds = 16, outputs = ["pump", "sample_valve"] }
purge = { seconds = 4, outputs = ["pump", "air_valve"] }
"""
FIRST_MORNING = datetime(2026, 12, 21, 8, tzinfo=UTC)
SECOND_UNIT = "53494d0000000002"
# The data set that each model's `predict` ran on.
MODELS = {
    "qda": "dataset",
    "lda": "dataset",
    "rbf-svm": "dataset",
    "calibrated": "dataset",
    "linear-svm": "imported",
    "one-channel": "imported",
}


def meatnose(*arguments):
    command = [Path(sys.executable).with_name("meatnose"), *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def keep_json(path, *arguments):
    Path(path).write_bytes(meatnose(*arguments, "--json"))


def edit_table(path, change):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | change(row) for row in csv.DictReader(file)]
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def make_boards():
    shutil.copytree(resources.BOARDS, "boards")
    pico = Path("boards/pico.toml").read_text()
    Path("boards/short.toml").write_text(pico.replace('protocol = "flow"\n', "") + PROTOCOL)
    return load_board("boards/short.toml")


def make_imported(scratch):
    species = ("beef", "chicken", "pork")
    source = simulate_dataset(
        scratch / "rig", species, specimens=3, channels=4, timing=(1000, 0, 30, 0), seed=1
    )
    for each in source.recordings:
        volts = source.frames(each).gas / 4000
        lines = [f"{s}," + ",".join(f"{v:.4f}" for v in row) for s, row in enumerate(volts)]
        log = scratch / f"logs/{each.test:02}_{each.label}_{each.day}.csv"
        log.parent.mkdir(exist_ok=True)
        log.write_text("\n".join(["time_s,MQ2,MQ4,MQ6,MQ9", *lines, ""]))
    pattern = r"_(?P<label>[a-z]+)_(?P<day>day\d)"
    options = ("--name-pattern", pattern, "--unit", "rig")
    meatnose("import", scratch / "logs", "--out", "imported", *options)
    meatnose("train", "imported", "--out", "models/linear-svm", "--model", "linear-svm")
    meatnose("train", "imported", "--out", "models/one-channel", "--sensors", "MQ2")


def unmarked_copy(folder):
    """Simulated recordings never lift a trial, so the copy passes for real ones."""
    shutil.copytree("dataset", folder)
    edit_table(folder / "index.csv", lambda row: {"simulated": "no"})
    return folder


def make_recordings_and_models(board, identity, scratch):
    common = {
        "timing": board.protocol.timing,
        "protocol": board.protocol.name,
        "first_morning": FIRST_MORNING,
    }
    simulate_dataset(Path("dataset"), days=5, specimens=7, air_blanks=1, unit=identity, **common)
    # The unit did not count these tests, and would take its log for erased.
    edit_table(Path("dataset/index.csv"), lambda row: {"test": ""})
    unmarked = unmarked_copy(scratch / "first")
    meatnose("train", unmarked, "--out", "models/qda", "--model", "qda")
    few = ("--sensors", "s1,s3,s5,s6,s7")
    meatnose("train", unmarked, "--out", "models/lda", "--model", "lda", "--finds", "BABI", *few)
    meatnose("train", "dataset", "--out", "models/rbf-svm", "--model", "rbf-svm", "--pca", 4, *few)

    second = {"specimens": 3, "unit": SECOND_UNIT, "individual": Individual(1), **common}
    simulate_dataset(Path("dataset"), days=1, first_day=6, purpose="reference", **second)
    simulate_dataset(Path("dataset"), days=1, first_day=7, **second)
    unmarked = unmarked_copy(scratch / "both")
    meatnose("calibrate", unmarked, "--unit", SECOND_UNIT, "--out", "models/calibrated")


def screen_and_pull(unit, operator):
    """Returns the numbers of the tests at the market."""
    port = ("--port", unit.port)
    with operator.in_background():
        meatnose("flash", *port, "--board", "boards/short.toml")
        plan = ("--labels", "beef,pork", "--specimens", 1, "--blanks", 1, "--day", "day8")
        meatnose("record", *port, "--out", "dataset", *plan, "--yes")
        meatnose("flash", *port, "--model", "models/rbf-svm", "--trial")
    tests = [operator.test(sample)["test"] for sample in ("beef", "pork")]
    with operator.in_background():
        meatnose("flash", *port, "--model", "models/qda")
    open_control(operator)
    operator.test("beef")
    operator.test("pork50")
    tests += [operator.test(each)["test"] for each in ("pork50", "beef", "solvent", "pork")]
    unit.break_sensor(2, "unplugged")
    operator.test("beef")
    unit.mend_sensor(2)
    unit.power_cycle()
    operator.wait_until_idle()
    # A lower limit than 2,000 unlabelled traces puts some into unlabelled/.
    with operator.in_background(), mock.patch.object(shelf, "MOST_UNLABELLED", 6):
        pull(unit.port, Path("dataset"))
    return tests


def enter_results(identity, tests):
    meatnose("name", "dataset", "Melati", "--unit", identity)
    meatnose("name", "dataset", "Kenanga \N{EN DASH} Pasar", "--unit", SECOND_UNIT)
    typed = {
        str(tests[0]): {"place": "Pasar Baru", "seller": "Bu Sri", "result": "negatif"},
        str(tests[1]): {"place": "Senen", "seller": "Pak Andr\xe9", "label": "pork"},
    }
    edit_table(
        Path("dataset/verdicts.csv"),
        lambda row: {"form": f"F-{row['test']}"} | typed.get(row["test"], {}),
    )
    edit_table(Path("dataset/index.csv"), lambda row: {"freezer": "A" if row["label"] else ""})

    def label(test, *fields):
        meatnose("label", "dataset", "--unit", "Melati", "--test", test, *fields)

    label(tests[2], "--label", "pork50", "--pork", 50, "--specimen", "007")
    label(tests[2], "--note", "=strip, 2 lines", "--place", "Senen")
    label(tests[3], "--result", "positive", "--seller", "a slip")
    meatnose("undo", "dataset")
    label(tests[3], "--result", "negative", "--place", "Pasar Baru")
    label(1, "--label", "goat", "--replace")
    meatnose("undo", "dataset")


def leave_a_failed_control_in_the_log(operator):
    operator.test("pork")
    open_control(operator)
    operator.test("beef")
    operator.test("beef")
    operator.test("beef")
    operator.wait_until_idle()


def main():
    """Writes into the working folder."""
    os.environ["XDG_CONFIG_HOME"] = str(Path("settings").absolute())
    board = make_boards()
    with tempfile.TemporaryDirectory() as scratch, SimulatedUnit(Path("unit"), board) as unit:
        make_imported(Path(scratch))
        make_recordings_and_models(board, unit.identity, Path(scratch))
        operator = Operator(unit)
        enter_results(unit.identity, screen_and_pull(unit, operator))
        leave_a_failed_control_in_the_log(operator)

    for name, dataset in MODELS.items():
        model = f"models/{name}"
        keep_json(f"{model}.predict.json", "predict", model, dataset)
        meatnose("export", model, "--to", "python", "--out", f"{model}.export.py")

    # For the sake of the tests, what the release says of these files, and pulls from the unit.
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree("dataset", Path(scratch, "dataset"))
        keep_json("dataset.info.json", "info", copy)
        keep_json("dataset.changes.json", "undo", copy, "--list")
        keep_json("dataset.report.json", "report", copy, "--out", Path(scratch, "report.html"))
        with SimulatedUnit(shutil.copytree("unit", Path(scratch, "unit"))) as unit:
            operator = Operator(unit)
            operator.wait_until_idle()
            with operator.in_background():
                meatnose("pull", "--port", unit.port, "--out", "unit.pulled")

    flash = Path("unit/flash.bin")
    Path("unit/flash.bin.gz").write_bytes(gzip.compress(flash.read_bytes(), mtime=0))
    flash.unlink()


if __name__ == "__main__":
    main()
