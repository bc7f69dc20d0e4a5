import numpy as np
import pytest

from meatnose.dataset import load_dataset
from meatnose.files.spreadsheet import read_csv
from meatnose.simulator.recordings import simulate_dataset
from meatnose.studies.floss.study import Effort, run_floss
from meatnose.studies.signals import load_signals
from tests.support.cli import run_json
from tests.support.report_page import ReportPage
from tests.support.synthetic_sets import recording, response, write_dataset


def study(dataset, out, windows=1, jobs=1):
    options = ["--windows", windows, "--repeats", 1, "--trees", 10, "--jobs", jobs]
    return run_json("study", "floss", dataset, "--out", out, *options)


@pytest.mark.slow
def test_simulated_meat_with_more_features_than_recordings(tmp_path):
    meats = ["beef", "chicken", "pork"]
    dataset = tmp_path / "meat"
    simulate_dataset(dataset, meats, days=3, specimens=4, air_blanks=4, timing=(1000, 10, 30, 10))

    summary = study(dataset, tmp_path, windows=5)

    assert summary["labels"] == meats
    assert set(summary["classifiers"]) == {"lda", "qda", "knn", "rf"}
    assert summary["classifiers"]["lda"]["held_out_accuracy"] > 0.8
    fixed = read_csv(tmp_path / "floss-fixed-windows.csv")
    # Five windows of eight channels are 40 features, and a label has 9 training recordings.
    assert min(float(row["Shuffled"]) for row in fixed if row["Classifier"] == "QDA") > 0.8
    assert len(read_csv(tmp_path / "floss-recipes.csv")) == 4 * 6 * 5
    distances = {
        (row["Label"], row["Other label"]): float(row["Distance"])
        for row in read_csv(tmp_path / "floss-distances.csv")
        if (row["Windows"], row["Statistic"]) == ("5", "mean")
    }
    assert distances["any pork", "no pork"] > distances["beef", "chicken"]
    page = ReportPage(tmp_path / "floss-report.html")
    assert "These recordings are simulated" in page.text
    assert {"W5, bell integral", "LD2"} <= set(page.plot_text)


@pytest.mark.slow
def test_recognising_specimens_scores_when_shuffled_but_not_when_held_out(tmp_path):
    random = np.random.default_rng(0)
    recordings = []
    for specimen in range(20):
        heights = random.uniform(0, 100, 4)
        recordings += [
            recording("ab"[specimen % 2], response(random, heights), specimen=str(specimen))
            for _ in range(6)
        ]
    summary = study(write_dataset(tmp_path / "set", list("wxyz"), recordings), tmp_path)

    assert summary["grouped_by"] == "specimen"
    forest = summary["classifiers"]["rf"]
    assert forest["shuffled_accuracy"] > 0.95
    assert forest["held_out_accuracy"] < 0.75
    assert "no delay phase" in ReportPage(tmp_path / "floss-report.html").text


@pytest.mark.slow
def test_a_held_out_day_has_no_say_in_the_recipe_that_is_tested_on_it(tmp_path):
    choices = []
    for tuesday_seed in (1, 2):
        recordings = []
        for day, seed in (("monday", 0), ("tuesday", tuesday_seed)):
            random = np.random.default_rng(seed)
            recordings += [recording(each, response(random, [0, 0]), day=day) for each in "ab" * 8]
        dataset = load_dataset(write_dataset(tmp_path / str(tuesday_seed), ["x", "y"], recordings))
        found = run_floss(load_signals(dataset, with_climate=False), Effort(1, 1, 10))
        choices.append([each.held_out_recipes for each in found.classifiers.values()])
    (for_monday, for_tuesday), (for_monday_again, for_tuesday_again) = (
        zip(*each, strict=True) for each in choices
    )
    assert for_tuesday == for_tuesday_again
    assert for_monday != for_monday_again


@pytest.fixture
def smallest_set(tmp_path):
    random = np.random.default_rng(0)
    recordings = [
        recording(label, response(random, [height], frames=4))
        for label, height in [("beef", 10), ("pork", 50)] * 4 + [("goat", 90)]
    ]
    recordings.append(recording(None, response(random, [0], frames=4)))
    recordings.append(recording("beef", response(random, [0], frames=2), seconds=8))
    return write_dataset(tmp_path / "set", ["a"], recordings)


@pytest.mark.slow
def test_the_smallest_set_gives_the_same_bytes_on_any_number_of_cores(smallest_set, tmp_path):
    summary = study(smallest_set, tmp_path / "one")
    study(smallest_set, tmp_path / "two", jobs=2)

    assert summary["classifiers"]["lda"]["held_out_accuracy"] == 1
    assert summary["left_out"] == [
        "Recordings that are partial or have no label yet: 1.",
        "Recordings whose phases are much shorter than the rest: r10.",
        "Classes with fewer than 4 recordings: 'goat' has 1.",
    ]
    one, two = (
        {file.name: file.read_bytes() for file in (tmp_path / name).iterdir()}
        for name in ("one", "two")
    )
    assert one == two
