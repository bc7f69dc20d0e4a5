"""Default options on the real recordings. benchmarks/trust.py prints these figures."""

import itertools

import numpy as np
import pytest

from benchmarks.real_sets import PANEL, copy_panel_set, import_real_set
from meatnose.dataset import load_dataset
from tests.support.cli import run_json
from tests.support.training import with_gas

FAULTS = ("dead", "stuck", "saturated", "noisy")


@pytest.fixture
def train(real_data, tmp_path):
    def train(name, *options):
        dataset = import_real_set(name, tmp_path)
        result = run_json("train", dataset.path, "--out", tmp_path / "model", *options)
        held_out = result["held_out"]
        assert result["status"] == "provisional"
        assert held_out["integer_agreement"] >= 0.995
        faults = sum(held_out["undecided"].get(reason, 0) for reason in FAULTS)
        assert faults <= 0.02 * len(dataset.recordings)
        return result, held_out

    return train


def test_pork_and_beef(train, tmp_path):
    result, held_out = train("pork", "--clean", "S000")
    assert held_out["grouped_by"] == "block"
    assert held_out["accuracy"] >= 0.89
    assert held_out["missed"] == 0
    assert held_out["false_alarms"] == 0
    assert held_out["decided"] >= 0.96
    assert held_out["median_seconds"] <= 10
    assert "no delay phase" in result["reasons"][0]

    replayed = run_json("replay", tmp_path / "model", tmp_path / "pork")
    assert len(replayed) == 420
    assert replayed == run_json("predict", tmp_path / "model", tmp_path / "pork")

    # Its healthy channels are flat for up to a minute, so only views guard against a frozen one.
    channels = itertools.cycle(range(8))

    def freeze(gas):
        return np.where(np.arange(8) == next(channels), gas[0], gas)

    frozen = with_gas(load_dataset(tmp_path / "pork"), tmp_path / "frozen", freeze)
    rows = run_json("predict", tmp_path / "model", frozen.path)
    assert not [row for row in rows if row["adulterated"] == (row["label"] == "S000")]


def test_wine(train):
    result, held_out = train("wine")
    assert held_out["grouped_by"] == "specimen"
    assert held_out["accuracy"] >= 0.96
    assert held_out["wrong"] <= 0.01
    assert held_out["decided"] >= 0.91
    assert held_out["median_seconds"] <= 5
    for kind in ("early_onset", "late_onset"):
        moved = result["disturbed"][kind]
        assert moved["decided"] >= 0.9 * moved["tries"]
        assert moved["wrong"] <= 0.01 * moved["decided"]
    assert "Clean air alone predicts the label" in " ".join(result["reasons"])


def test_vanilla(train):
    _, held_out = train("vanilla")
    assert held_out["wrong"] * held_out["decided"] <= 2 / 70


def test_few_verdicts_are_wrong_on_other_peoples_rigs(real_data, tmp_path):
    labels = [
        label
        for name in PANEL
        for label in run_json(
            "train", copy_panel_set(name, tmp_path).path, "--out", tmp_path / "model"
        )["held_out"]["labels"]
    ]
    decided, wrong = (sum(each[key] for each in labels) for key in ("decided", "wrong"))
    assert decided >= 200
    assert wrong <= 0.03 * decided
