"""A unit that release 0.2.0 flashed, with a failed control and its log unpulled."""

from datetime import datetime

import pytest
from numpy.testing import assert_array_equal

from meatnose.api import load_dataset
from meatnose.files.spreadsheet import read_csv
from meatnose.image.layout import firmware_version
from tests.released.fixtures import FORMAT_2, assert_keeps_rows, copy_released, released_bench
from tests.support.cli import run_json

UNIT, MODEL, PREVIOUS_MODEL = "53494dfb1cc47562", "f7d308f65529", "024844ad38f2"
PULLED_THEN = FORMAT_2 / "unit.pulled"


@pytest.fixture
def released(tmp_path):
    with released_bench(tmp_path, FORMAT_2) as bench:
        yield bench


def on_port(bench, command, *arguments):
    with bench.plugged_in() as port:
        return run_json(command, "--port", port, *arguments)


def assert_pulls_the_released_log(bench, dataset):
    pulled = on_port(bench, "pull", "--out", dataset)
    assert [pulled[key] for key in ("unit", "verdicts", "recordings", "damaged")] == [UNIT, 4, 4, 0]
    assert pulled["name"] == "Melati"

    rows = read_csv(dataset / "verdicts.csv")[-4:]
    for row, then in zip(rows, read_csv(PULLED_THEN / "verdicts.csv"), strict=True):
        # The time is written in the computer's own zone.
        assert datetime.fromisoformat(row["time"]) == datetime.fromisoformat(then["time"])
        row["time"] = then["time"]
    assert_keeps_rows(rows, PULLED_THEN / "verdicts.csv")
    now = load_dataset(dataset)
    then = load_dataset(copy_released(PULLED_THEN.name, dataset.parent, FORMAT_2))
    for ours, theirs in zip(now.recordings[-4:], then.recordings, strict=True):
        assert ours == theirs
        assert_array_equal(now.frames(ours).gas, then.frames(theirs).gas)


def test_it_still_screens_and_remembers_its_failed_control(released):
    verdict = released.operator.test("pork")
    assert (verdict["test"], verdict["adulterated"], verdict["trial"]) == (17, True, True)


def test_pull_adds_its_log_to_the_released_data_set(released, tmp_path):
    dataset = copy_released("dataset", tmp_path, FORMAT_2)
    assert_pulls_the_released_log(released, dataset)

    assert not released.log_files()
    assert_keeps_rows(read_csv(dataset / "index.csv")[:-4], FORMAT_2 / "dataset/index.csv")
    duties = run_json("report", dataset, "--out", tmp_path / "page.html")["to_do"]["urgent"]
    assert any("control" in duty and "Melati" in duty for duty in duties)


@pytest.mark.slow
def test_an_update_keeps_its_board_log_count_and_failed_control(released, tmp_path):
    log = released.log_files()
    flashed = on_port(released, "flash", "--model", FORMAT_2 / "models/qda", "--trial")

    assert (flashed["firmware"], flashed["board"]) == (firmware_version(), "short")
    assert (flashed["model"], flashed["test"], flashed["status"]) == (MODEL, 16, "trial")
    assert released.log_files() == log
    assert_pulls_the_released_log(released, copy_released("dataset", tmp_path, FORMAT_2))
    verdict = released.operator.test("pork")
    assert (verdict["test"], verdict["adulterated"], verdict["trial"]) == (17, True, True)


def test_a_failed_control_of_that_release_holds_for_every_later_model(released):
    flashed = on_port(released, "flash", "--model", FORMAT_2 / "models/lda", "--trial")
    assert flashed["trial"] == "control"


def test_rollback_finds_its_previous_model(released):
    assert on_port(released, "flash", "--rollback")["model"] == PREVIOUS_MODEL
