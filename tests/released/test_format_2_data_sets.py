"""The data sets, journal, names and board files that release 0.2.0 wrote open whole."""

import json
import shutil
import tomllib
from datetime import datetime

import numpy as np
import pytest
from platformdirs import user_config_path

from meatnose.api import load_dataset
from meatnose.boards import load_board
from meatnose.files.spreadsheet import read_csv
from tests.released.fixtures import FORMAT_2, assert_keeps_json, assert_keeps_rows, copy_released
from tests.support.cli import run_json

UNIT, SECOND_UNIT = "53494dfb1cc47562", "53494d0000000002"
NAMES = {UNIT: "Melati", SECOND_UNIT: "Kenanga \N{EN DASH} Pasar"}


@pytest.fixture
def dataset(tmp_path):
    return copy_released("dataset", tmp_path, FORMAT_2)


def printed_then(name):
    return json.loads((FORMAT_2 / f"dataset.{name}.json").read_bytes())


def verdict(dataset, test):
    (row,) = (row for row in read_csv(dataset / "verdicts.csv") if row["test"] == str(test))
    return row


@pytest.mark.parametrize(
    ("name", "count"), [("dataset", 137), ("imported", 27), ("unit.pulled", 4)]
)
def test_every_recording_and_reading_is_there(tmp_path, name, count):
    folder = copy_released(name, tmp_path, FORMAT_2)
    opened, rows = load_dataset(folder), read_csv(FORMAT_2 / name / "index.csv")

    assert run_json("info", folder)["recordings"] == count
    for recording, row in zip(opened.recordings, rows, strict=True):
        for field in ("name", "label", "specimen", "day", "unit", "purpose", "note"):
            assert (getattr(recording, field) or "") == row[field]
        stored = np.genfromtxt(folder / "recordings" / row["file"], delimiter=",", skip_header=1)
        assert opened.frames(recording).gas == pytest.approx(stored[:, 1:-2])


def test_info_says_what_it_said(dataset):
    assert_keeps_json(run_json("info", dataset), printed_then("info"))


def test_the_report_counts_what_it_counted(dataset, tmp_path):
    now, then = run_json("report", dataset, "--out", tmp_path / "page.html"), printed_then("report")
    # The duties are in words and follow today's date. A model's life follows today's rules.
    del then["to_do"], then["units"][UNIT]["expires"], then["units"][UNIT]["tests_left"]
    assert_keeps_json(now, then)


def test_the_journal_alone_gives_every_verdict_and_entry_again(dataset):
    (dataset / "verdicts.csv").unlink()
    run_json("info", dataset)

    rows, released = read_csv(dataset / "verdicts.csv"), read_csv(FORMAT_2 / "dataset/verdicts.csv")
    for row, then in zip(rows, released, strict=True):
        assert datetime.fromisoformat(row["time"]) == datetime.fromisoformat(then["time"])
        row["time"] = then["time"]
    assert_keeps_rows(rows, FORMAT_2 / "dataset/verdicts.csv")


def test_its_changes_can_still_be_undone_and_the_undone_ones_stay_so(dataset):
    assert_keeps_json(run_json("undo", dataset, "--list"), printed_then("changes"))
    assert (verdict(dataset, 9)["result"], verdict(dataset, 9)["seller"]) == ("negative", "")
    assert "goat" not in run_json("info", dataset)["labels"]

    run_json("undo", dataset)
    run_json("undo", dataset, "--change", 11)
    assert (verdict(dataset, 9)["result"], verdict(dataset, 9)["place"]) == ("", "")
    assert [verdict(dataset, 8)[field] for field in ("note", "specimen")] == ["", "007"]


def test_what_is_typed_into_its_table_is_taken_in(dataset):
    table = dataset / "verdicts.csv"
    table.write_bytes(table.read_bytes().replace(b"Bu Sri", b"Ibu Sri"))
    assert run_json("undo", dataset, "--list")["changes"][-1]["new"] == {"seller": "Ibu Sri"}


def test_a_label_brings_a_waiting_trace_into_the_index_and_keeps_the_rest(dataset):
    assert run_json("label", dataset, "--unit", "Melati", "--test", 11, "--label", "pork")["trains"]

    *rows, added = read_csv(dataset / "index.csv")
    assert_keeps_rows(rows, FORMAT_2 / "dataset/index.csv")
    assert (added["test"], added["label"], added["purpose"]) == ("11", "pork", "field")
    (waited,) = FORMAT_2.glob("dataset/unlabelled/*test-11_*")
    opened = load_dataset(dataset)
    readings = np.loadtxt(waited, delimiter=",", skiprows=1)[:, 1:-2]
    assert opened.frames(opened.recordings[-1]).gas == pytest.approx(readings)


def test_the_data_set_and_the_computer_keep_their_names(dataset, tmp_path):
    assert run_json("name", dataset)["units"] == NAMES

    (dataset / "units.json").unlink()
    shutil.copytree(FORMAT_2 / "settings/meatnose", user_config_path("meatnose", appauthor=False))
    assert run_json("name", dataset)["units"] == NAMES


@pytest.mark.parametrize("file", sorted(FORMAT_2.glob("boards/*.toml")), ids=lambda file: file.stem)
def test_a_board_file_means_what_it_did(file):
    stated = tomllib.loads(file.read_text("utf-8"))
    board = load_board(file).model_dump(mode="json")
    stated.pop("format", None)
    if isinstance(stated.get("protocol"), str):
        stated["protocol"] = {"name": stated["protocol"]}
    assert_keeps_json(board, stated)
