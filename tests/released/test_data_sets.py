"""The released manual's commands on the data sets and board files that the release wrote."""

import json

import numpy as np
import pytest

from meatnose.boards import load_board
from meatnose.dataset import load_dataset
from meatnose.files.spreadsheet import read_csv
from tests.released.fixtures import FORMAT_1, assert_keeps_rows, copy_released
from tests.support.cli import run_json
from tests.support.journal import labelled_rows
from tests.support.logs import snapshot

UNIT_LABELS = {"air": 6, "beef": 37, "pork": 37, "pork50": 36}
RIG_LABELS = {"beef": 9, "chicken": 9, "pork": 9}


@pytest.mark.parametrize(
    ("name", "count", "frames", "labels"),
    [
        ("dataset", 118, 52, UNIT_LABELS),
        ("imported", 27, 30, RIG_LABELS),
        ("one-log", 1, 20, {"001": 1}),
        ("unit.pulled", 3, 52, {}),
    ],
)
def test_info_finds_every_value_and_changes_nothing(tmp_path, name, count, frames, labels):
    folder = copy_released(name, tmp_path)
    before = snapshot(folder)
    info = run_json("info", folder)

    assert (info["recordings"], info["frames"], info["labels"]) == (count, count * frames, labels)
    assert info["channels"] == json.loads((folder / "dataset.json").read_text())["channels"]
    stored = [np.loadtxt(each, delimiter=",", skiprows=1) for each in folder.glob("recordings/*")]
    means = np.vstack(stored)[:, 1:-2].mean(axis=0)
    assert info["means"] == pytest.approx(dict(zip(info["channels"], means, strict=True)))
    assert snapshot(folder) == before


def test_a_labelled_test_opens_whole(dataset):
    name = "53494d9aeae05f70 test 5"
    (trace,) = (each for each in load_dataset(dataset).recordings if each.name == name)
    (verdict,) = (row for row in labelled_rows(dataset) if row.recording == name)

    for each in (trace, verdict):
        assert (each.unit, each.test, each.simulated) == ("53494d9aeae05f70", 5, True)
        assert (each.label, each.pork_percent, each.note) == ("pork", 100, "=strip, 2 lines")
    assert (trace.period_s, trace.delay_s, trace.sample_s, trace.purge_s) == (0.5, 4, 16, 6)
    assert trace.recorded_at == verdict.time
    assert verdict.time.isoformat() == "2027-01-01T07:40:41+00:00"
    assert (verdict.adulterated, verdict.seconds, verdict.model) == (True, 8, "37bb0fcfb02a")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("dataset", "--model lda --clean beef --baseline ratio --windows 2 --haar-level 1"),
        ("imported", "--model rbf-svm --sensors MQ2,MQ6,MQ9 --pca 2 --statistics mean --windows 2"),
    ],
)
def test_train_learns_from_them_and_changes_nothing(tmp_path, name, options):
    folder = copy_released(name, tmp_path)
    before = snapshot(folder)
    trained = run_json("train", folder, "--out", tmp_path / "model", *options.split())

    assert trained["model"] == options.split()[1]
    assert trained["status"] == ("simulated" if name == "dataset" else "provisional")
    assert trained["held_out"]["accuracy"] > 0.8
    assert trained.keys() >= {"identity", "reasons", "warnings", "skipped_checks", "left_out"}
    assert trained.keys() >= {"shuffled_accuracy", "air_only_accuracy", "report"}
    assert snapshot(folder) == before


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "method"),
    [("imported", "oens"), ("dataset", "floss --windows 1 --repeats 1 --trees 5")],
)
def test_a_study_runs_on_them_and_changes_nothing(tmp_path, name, method):
    folder = copy_released(name, tmp_path)
    before = snapshot(folder)
    paper, *options = method.split()
    study = run_json("study", paper, folder, "--out", tmp_path / "study", "--jobs", 1, *options)

    for figure in ("shuffled_accuracy", "held_out_accuracy"):
        assert max(each[figure] for each in study["classifiers"].values()) > 0.8
    assert snapshot(folder) == before


def test_label_adds_to_the_results_that_are_there(dataset):
    options = ("--unit", "5f70", "--pork", 0, "--specimen", "shank", "--note", "lab 77")
    labelled = run_json("label", dataset, "--test", 7, "--label", "beef", *options)

    assert (labelled["replaced"], labelled["trains"]) == (None, True)
    assert (labelled["field"]["confirmed"], labelled["field"]["wrong"]) == (4, 0)
    for table in ("index.csv", "verdicts.csv"):
        rows = read_csv(dataset / table)
        (changed,) = (row for row in rows if row["note"] == "lab 77")
        assert (changed["test"], changed["label"], changed["specimen"]) == ("7", "beef", "shank")
        changed.update(label="", pork_percent="", note="")
        changed["specimen"] = changed.get("name", "")
        assert_keeps_rows(rows, FORMAT_1 / "dataset" / table)


def test_import_adds_to_the_recordings_that_are_there(tmp_path):
    folder, log = copy_released("imported", tmp_path), tmp_path / "new.csv"
    before = snapshot(folder / "recordings")
    lines = (f"{s},1.{s:02}5,2.{s:02}1,0.9{s:02},1.4{s:02}\n" for s in range(30))
    log.write_text("time_s,MQ2,MQ4,MQ6,MQ9\n" + "".join(lines))

    info = run_json("import", log, "--label", "goat", "--out", folder)

    assert info["labels"] == RIG_LABELS | {"goat": 1}
    assert_keeps_rows(read_csv(folder / "index.csv")[:-1], FORMAT_1 / "imported/index.csv")
    assert snapshot(folder / "recordings").items() > before.items()


@pytest.mark.parametrize(
    ("name", "chip", "converter", "timing"),
    [
        ("pico", "rp2040", "ads1115", (100, 200, 1200, 1200)),
        ("pico-chamber", "rp2040", "cd74hc4067", (500, 40, 240, 600)),
        ("esp32", "esp32", "ads1115", (100, 200, 1200, 1200)),
        ("esp32-s3", "esp32-s3", "internal", (100, 200, 1200, 1200)),
        ("short", "rp2040", "ads1115", (500, 8, 32, 12)),
    ],
)
def test_a_board_file_means_what_it_did(name, chip, converter, timing):
    board = load_board(FORMAT_1 / f"boards/{name}.toml")
    assert (board.name, board.chip, board.converter) == (name, chip, converter)
    assert (board.protocol.timing, board.warm_up_s) == (timing, 900)
