"""The released manual's commands on a unit that the release flashed, with its log unpulled."""

import json
import shutil
import subprocess
import sys
import time

import pytest
from numpy.testing import assert_array_equal

from meatnose import resources
from meatnose.dataset import load_dataset
from meatnose.files.spreadsheet import read_csv
from meatnose.image import layout
from meatnose.link.connection import connect
from meatnose.simulator.unit import SimulatedUnit
from meatnose_firmware.screening.fit import INTERFACE
from tests.released.fixtures import FORMAT_1, assert_keeps_rows
from tests.support.bench import Bench, hurried
from tests.support.cli import refusal, run, run_json
from tests.support.logs import snapshot

UNIT, MODEL, PREVIOUS_MODEL = "53494d9aeae05f70", "2fdd95d3ed8c", "37bb0fcfb02a"
RELEASED_INTERFACE = 3

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It needs the simulator")


def runs(bench):
    """The firmware and the model that the unit says it has."""
    with bench.plugged_in() as port, connect(port) as unit:
        status = unit.status()
    assert status.mismatch is None
    return status.firmware, status.model


def on_port(bench, command, *arguments, how=run_json):
    with bench.plugged_in() as port:
        return how(command, "--port", port, *arguments)


def assert_pulls_the_released_log(bench, out, *options):
    pulled = on_port(bench, "pull", "--out", out, *options)
    assert [pulled[key] for key in ("unit", "verdicts", "recordings", "damaged")] == [UNIT, 3, 3, 0]
    assert_keeps_rows(read_csv(out / "verdicts.csv")[-3:], FORMAT_1 / "unit.pulled/verdicts.csv")
    found, expected = load_dataset(out), load_dataset(FORMAT_1 / "unit.pulled")
    for new, old in zip(found.recordings[-3:], expected.recordings, strict=True):
        assert (new.name, new.recorded_at, new.partial) == (old.name, old.recorded_at, False)
        assert_array_equal(found.frames(new).gas, expected.frames(old).gas)


def assert_refused_as_it_was(bench, model, *options):
    running, before = runs(bench), bench.unit.files()
    log = bench.log_files()
    message = on_port(bench, "flash", *options, how=refusal)

    for advice in (model, "--model ITS_FOLDER --trial", "Train again", "--no-model"):
        assert advice in message
    assert runs(bench) == running
    assert bench.log_files() == log
    after = bench.unit.files()
    assert all(after[path] == before[path] for path in (layout.UNIT_FILE, *layout.START_FILES))


@pytest.fixture
def another_interface(tmp_path, monkeypatch):
    """This process installs a firmware that runs no released model."""
    package = shutil.copytree(resources.FIRMWARE_PACKAGE, tmp_path / "meatnose_firmware")
    fit = package / "screening/fit.py"
    fit.write_text(fit.read_text().replace(f"INTERFACE = {INTERFACE}", "INTERFACE = 99"))
    monkeypatch.setattr(resources, "FIRMWARE_PACKAGE", package)


@pytest.fixture(autouse=True)
def in_utc(monkeypatch):
    """As where the fixtures were made, since `pull` writes local times."""
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield
    time.tzset()


def test_sim_tests_with_the_released_model_and_adds_to_its_log(state, tmp_path):
    script = "sample pork\npress\nunplug 2\npress\nplug 2\npower-cycle\n"
    command = [sys.executable, "-m", "meatnose", "sim", "--state", state, "--json"]
    finished = subprocess.run(command, input=script, capture_output=True, text=True, check=True)

    events = map(json.loads, finished.stdout.splitlines())
    pork, fault = (event for event in events if event["event"] == "verdict")
    assert (pork["test"], pork["adulterated"], fault["reason"]) == (13, True, "dead")
    with SimulatedUnit(state, preheated=True) as unit:
        bench = Bench(unit, board_file=None)
        assert runs(bench)[1] == MODEL
        on_port(bench, "pull", "--out", tmp_path / "pulled")
    rows = read_csv(tmp_path / "pulled/verdicts.csv")
    assert [row["test"] for row in rows[3:]] == ["13", "14"]
    assert_keeps_rows(rows[:3], FORMAT_1 / "unit.pulled/verdicts.csv")


def test_doctor_and_monitor_understand_it_and_change_nothing(released):
    log, (firmware, _) = released.log_files(), runs(released)
    with hurried(released.unit) as port:
        report = run_json("doctor", "--port", port)
        monitored = run("monitor", "--port", port, "--seconds", 1, "--json")

    assert (report["ok"], report["problems"]) == (True, [])
    assert (report["firmware"], report["model"]) == (firmware, MODEL)
    status = json.loads(monitored.stdout.splitlines()[0])
    assert (monitored.code, status["unit"], status["unpulled"]) == (0, UNIT, 3)
    assert log and released.log_files() == log


def test_pull_adds_its_log_to_the_released_data_set(released, dataset, tmp_path):
    log, recordings = released.log_files(), snapshot(dataset / "recordings")
    assert_pulls_the_released_log(released, tmp_path / "kept", "--keep")
    assert released.log_files() == log

    assert_pulls_the_released_log(released, dataset)
    assert not released.log_files()
    for table in ("index.csv", "verdicts.csv"):
        assert_keeps_rows(read_csv(dataset / table)[:-3], FORMAT_1 / "dataset" / table)
    assert snapshot(dataset / "recordings").items() > recordings.items()


@pytest.mark.slow
@pytest.mark.parametrize("updated", [False, True])
def test_record_adds_to_the_released_data_set(released, dataset, updated):
    if updated:
        on_port(released, "flash", "--no-model")
    plan = ("--labels", "beef,sausage", "--pork", "sausage=30", "--specimens", 1, "--blanks", 0)
    info = on_port(released, "record", "--out", dataset, *plan, "--day", "day7", "--yes")

    assert (info["recordings"], info["labels"]["beef"], info["labels"]["sausage"]) == (120, 38, 1)
    rows = read_csv(dataset / "index.csv")[:-2]
    assert_keeps_rows(rows, FORMAT_1 / "dataset/index.csv", has_journal=False)
    assert_keeps_rows(read_csv(dataset / "verdicts.csv"), FORMAT_1 / "dataset/verdicts.csv")


@pytest.mark.slow
def test_an_update_keeps_the_model_or_is_refused(released, tmp_path):
    if INTERFACE == RELEASED_INTERFACE:
        assert on_port(released, "flash")["board"] == "short"
        assert runs(released) == (layout.firmware_version(), MODEL)
        assert on_port(released, "flash", "--rollback")["model"] == PREVIOUS_MODEL
    else:
        assert_refused_as_it_was(released, MODEL)
    assert_pulls_the_released_log(released, tmp_path / "pulled")
    assert released.operator.test("pork")["adulterated"]


@pytest.mark.slow
def test_a_model_that_the_new_firmware_cannot_run_is_never_dropped(released, another_interface):
    assert_refused_as_it_was(released, MODEL)
    assert on_port(released, "flash", "--no-model")["model"] is None
    assert_refused_as_it_was(released, MODEL, "--rollback")


@pytest.mark.slow
def test_an_update_with_no_model_keeps_the_board_the_log_and_the_count(released, tmp_path):
    log = released.log_files()
    flashed = on_port(released, "flash", "--no-model")

    assert (flashed["unit"], flashed["board"], flashed["trial"]) == (UNIT, "short", None)
    assert runs(released) == (layout.firmware_version(), None)
    assert released.log_files() == log
    assert_pulls_the_released_log(released, tmp_path / "pulled")
    verdict = released.operator.test("pork")
    assert (verdict["test"], verdict["reason"]) == (13, "no_model")


@pytest.mark.slow
def test_a_released_board_file_can_be_flashed(released):
    options = ("--board", FORMAT_1 / "boards/pico.toml", "--no-model")
    assert on_port(released, "flash", *options)["board"] == "pico"


@pytest.mark.slow
def test_rollback_leaves_the_released_firmware_with_its_previous_model(released):
    log, (firmware, _) = released.log_files(), runs(released)
    assert on_port(released, "flash", "--rollback")["trial"] == "status"
    assert runs(released) == (firmware, PREVIOUS_MODEL)
    assert released.log_files() == log


def test_todays_start_files_start_the_released_firmware(released, tmp_path):
    """They meet when an update is interrupted, or taken back."""
    running = runs(released)
    (tmp_path / "root").mkdir()
    for path, content in layout.start_files().items():
        (tmp_path / "root" / path[1:]).write_bytes(content)
    released.unit.install(tmp_path / "root")

    assert runs(released) == running
    assert released.operator.test("pork")["adulterated"]
