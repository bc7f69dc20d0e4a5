import pytest

from meatnose.dataset import load_dataset
from meatnose.files.spreadsheet import read_csv
from meatnose.model import load_model
from tests.support.bench import quick_board_file
from tests.support.cli import run_json


@pytest.mark.slow
def test_from_a_blank_board_to_a_retrained_model_and_back(blank, tmp_path):
    bench, port, stall = blank, blank.unit.port, tmp_path / "stall"
    first, second = tmp_path / "first", tmp_path / "second"
    board_file = quick_board_file(tmp_path, waits=True)

    with bench.plugged_in():
        assert run_json("flash", "--port", port, "--board", board_file)["model"] is None
        for day in ("monday", "tuesday", "wednesday"):
            options = ("--labels", "beef,pork", "--specimens", 5, "--day", day, "--yes")
            recorded = run_json("record", "--port", port, "--out", stall, *options)
    assert recorded["labels"] == {"air": 6, "beef": 15, "pork": 15}

    assert run_json("train", stall, "--out", first, "--model", "lda")["status"] == "simulated"
    with bench.plugged_in():
        flashed = run_json("flash", "--port", port, "--model", first, "--trial")["model"]
    assert flashed == load_model(first).module.IDENTITY

    bench.unit.cable_connected = False
    samples = ["beef", "pork"] * 4
    verdicts = [bench.operator.test(sample) for sample in samples]
    said = {(sample, each["adulterated"]) for sample, each in zip(samples, verdicts, strict=True)}
    assert said - {("beef", None), ("pork", None)} == {("beef", False), ("pork", True)}

    with bench.plugged_in():
        pulled = run_json("pull", "--port", port, "--out", stall)
    assert (pulled["verdicts"], pulled["recordings"]) == (8, 8)
    shown = {row["verdict"] for row in read_csv(stall / "verdicts.csv")}
    assert shown - {"UNSURE (TRIAL)"} == {"NO PORK FOUND (TRIAL)", "PORK FOUND (TRIAL)"}
    for sample, verdict in zip(samples, verdicts, strict=True):
        labelled = run_json("label", stall, "--test", verdict["test"], "--label", sample)
    assert (labelled["field"]["confirmed"], labelled["field"]["wrong"]) == (8, 0)
    assert len(load_dataset(stall).trainable()) == 44

    run_json("train", stall, "--out", second, "--model", "lda")
    assert load_model(second).card.recordings > load_model(first).card.recordings
    with bench.plugged_in():
        assert run_json("flash", "--port", port, "--model", second, "--trial")["model"] != flashed
        assert run_json("flash", "--port", port, "--rollback")["model"] == flashed
    assert bench.operator.test("pork")["predicted"] == "pork"
