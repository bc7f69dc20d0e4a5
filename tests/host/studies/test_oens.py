import shlex

import numpy as np
import pytest

from meatnose.command_line import split_list
from meatnose.files.spreadsheet import read_csv
from meatnose.studies.oens.classifiers import KNN, SVM
from tests.support.cli import run, run_json
from tests.support.report_page import ReportPage
from tests.support.synthetic_sets import recording, response, write_dataset


@pytest.mark.slow
def test_study_finds_the_sensors_that_matter_and_reports_every_step(tmp_path):
    random = np.random.default_rng(0)
    channels = ["noise", "MQ-3, $mV$", "flat", "it's; rm"]
    heights = {"=1+1": [0, 20, 0, 20], "_b": [0, 40, 0, 20], "<i>c": [0, 20, 0, 40], "air": [0] * 4}
    recordings = []
    for day in ("monday", "tuesday"):
        for label in list(heights) * 4:
            gas = response(random, heights[label])
            gas[:, 2] = 7
            recordings.append(recording(label, gas, day=day, temperature=random.normal(25)))
    dataset = write_dataset(tmp_path / "my set", channels, recordings)
    out = tmp_path / "out"

    summary = run_json("study", "oens", dataset, "--out", out, "--jobs", 1)

    assert summary["labels"] == ["<i>c", "=1+1", "_b"]
    assert summary["channels"] == [*channels, "temperature"]
    assert summary["grouped_by"] == "day"
    assert set(summary["classifiers"]) == {"svm", "ann", "knn", "lda"}
    for result in summary["classifiers"].values():
        assert result["shuffled_accuracy"] == 1
        assert result["held_out_accuracy"] > 0.8
    *command, sensors = shlex.split(summary["sensors"]["command"])
    assert command == ["meatnose", "train", str(dataset), "--out", "model", "--sensors"]
    assert split_list(sensors) == summary["sensors"]["keep"] == [channels[1], channels[3]]

    page = ReportPage(out / "oens-report.html")
    assert page.text.endswith(summary["sensors"]["command"])
    assert "best of search" in page.text
    assert "i" not in page.tags
    assert {channels[1], "Before scaling", "After scaling"} <= set(page.plot_text)

    assert {"haar", "db6", "sym4", "coif1", "dmey"} <= {
        row["Wavelet"] for row in read_csv(out / "oens-denoising.csv")
    }
    assert len(read_csv(out / "oens-statistics.csv")) == 10
    assert [len(row) - 1 for row in read_csv(out / "oens-svm-grid.csv")] == [6] * 8
    dominant = {row["Dominant sensor"] for row in read_csv(out / "oens-pca-variance.csv")[:2]}
    assert dominant == {channels[1], channels[3]}
    confusion = read_csv(out / "oens-confusion-svm-shuffled.csv")
    assert [row["=1+1"] for row in confusion] == ["0", "8", "0"]
    assert "'=1+1" in (out / "oens-confusion-svm-shuffled.csv").read_text(encoding="utf-8")


@pytest.mark.slow
def test_rate_length_and_missing_climate_do_not_give_the_label_away(tmp_path, monkeypatch):
    # A network takes long over noise, and goes through the same search as these two.
    monkeypatch.setattr("meatnose.studies.oens.study.CLASSIFIERS", (SVM, KNN))
    random = np.random.default_rng(1)
    recordings = []
    for day in ["monday", "tuesday"] * 15:
        recordings += [
            recording("slow", random.normal(100, 5, (8, 2)), day=day, temperature=25),
            recording("fast", random.normal(100, 5, (48, 2)), seconds=20, day=day),
        ]
    dataset = write_dataset(tmp_path / "set", ["a", "b"], recordings)

    result = run("study", "oens", dataset, "--out", tmp_path, "--jobs", 1)

    assert result.code == 0, result.stderr
    assert "Left out: The temperature, which 30 recordings lack" in result.stdout
    assert "no better than guessing" in result.stdout
    assert result.stdout.endswith("--sensors a,b\n")
    assert "with --clean" in result.stdout
    rows = read_csv(tmp_path / "oens-classifiers.csv")
    held_out = [float(row["Tuned, held out"]) for row in rows]
    searched = [float(row["Tuned, shuffled (best of search)"]) for row in rows]
    # On noise a search flatters itself, and the nested figure must not share in that.
    assert np.mean(held_out) < 0.6 < np.mean(searched)


def test_the_smallest_data_set_with_no_noise_and_one_sensor(tmp_path):
    recordings = [
        recording(label, np.full((4, 1), level), day=day)
        for day in ["monday", "monday", "monday", "tuesday"]
        for label, level in (("beef", 10), ("pork", 20))
    ]
    dataset = write_dataset(tmp_path / "set", ["a"], recordings)
    summary = run_json("study", "oens", dataset, "--out", tmp_path / "out", "--jobs", 1)
    assert {each["held_out_accuracy"] for each in summary["classifiers"].values()} == {1}
