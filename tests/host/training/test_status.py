"""The trainer says when a data set proves nothing."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from meatnose.model import load_model
from tests.support.cli import run_json
from tests.support.training import QUICK, with_details

pytestmark = pytest.mark.slow


@pytest.fixture
def train(tmp_path):
    def train(dataset, *options):
        return run_json("train", dataset.path, "--out", tmp_path / "model", *options)

    return train


@pytest.fixture
def ample(simulate):
    return simulate("ample", ("beef", "pork25", "pork"), days=6, specimens=7, air_blanks=1)


def as_real(dataset, folder, details=lambda _: {}):
    """As if a unit had just recorded it."""
    since = datetime.now(UTC) - max(each.recorded_at for each in dataset.recordings)

    def real(one):
        one = replace(one, recorded_at=one.recorded_at + timedelta(days=since.days))
        return {"simulated": False, "recorded_at": one.recorded_at, **details(one)}

    return with_details(dataset, folder / "real", real)


def test_a_well_interleaved_set_lacks_only_a_real_origin(ample, train, tmp_path):
    result = train(ample)
    assert result["status"] == "simulated"
    assert ["simulated" in reason for reason in result["reasons"]] == [True]
    assert result["warnings"] == []
    assert load_model(tmp_path / "model").card.detected_percent == 25

    result = train(as_real(ample, tmp_path), *QUICK)
    assert (result["status"], result["reasons"]) == ("validated", [])
    assert load_model(tmp_path / "model").module.STATUS == "validated"


@pytest.mark.parametrize(
    ("details", "reason"),
    [
        (lambda one: {"unit": one.day}, "this unit has 1"),
        (lambda one: {"specimen": None}, "name them"),
        (lambda one: {"delay_s": 0, "sample_s": 50}, "no delay phase"),
    ],
    ids=["units", "unnamed", "no delay"],
)
def test_each_condition_is_needed(details, reason, ample, train, tmp_path):
    result = train(as_real(ample, tmp_path, details), *QUICK)
    assert result["status"] == "provisional"
    assert reason in " ".join(result["reasons"])


def test_one_mislabelled_specimen_is_a_miss_that_counts(ample, train, tmp_path):
    beef = next(one.name for one in ample.recordings if one.label == "beef")
    wrong = {"label": "pork25", "pork_percent": 25}
    result = train(as_real(ample, tmp_path, lambda one: wrong if one.name == beef else {}), *QUICK)
    # Half of the controls' samples hold pork, and they are in no figure.
    adulterated = 85 - result["held_out"]["controls"] // 2
    assert result["held_out"]["missed"] == pytest.approx(1 / adulterated)
    assert result["held_out"]["miss_bound"]["failed"] == 1
    assert result["status"] == "provisional"
    assert load_model(tmp_path / "model").card.detected_percent == 100


def test_shuffled_labels_give_chance_and_no_verdicts(ample, train, tmp_path):
    others = iter(np.random.default_rng(0).permutation(np.array(ample.recordings)).tolist())
    meat = (one for one in others if one.label != "air")

    def relabel(recording):
        other = recording if recording.label == "air" else next(meat)
        return {"label": other.label, "pork_percent": other.pork_percent}

    result = train(as_real(ample, tmp_path, relabel))
    assert result["status"] == "provisional"
    assert result["held_out"]["accuracy"] == pytest.approx(1 / 3, abs=0.13)
    assert result["held_out"]["decided"] < 0.05


def test_a_set_in_which_only_the_day_differs_is_caught(simulate, train, tmp_path):
    labels = {"beef": "beef", "pork": "beef"}
    result = train(as_real(simulate("apart", labels, specimens=12, interleaved=False), tmp_path))
    assert result["status"] == "provisional"
    assert result["air_only_accuracy"] > 0.8
    assert "Clean air alone predicts the label" in " ".join(result["reasons"])
    assert "recorded apart in time" in " ".join(result["warnings"])
    assert result["held_out"]["accuracy"] < result["shuffled_accuracy"] - 0.1


def test_no_choice_sees_the_recordings_that_it_is_scored_on(simulate, train, tmp_path):
    """Pure noise, many features and few recordings: any leak would score well above chance."""
    labels = {f"food{number}": "beef" for number in range(2)}
    scores = [
        train(simulate(f"noise{seed}", labels, specimens=4, seed=seed), "--model", "lda")
        for seed in range(3)
    ]
    assert np.mean([each["held_out"]["accuracy"] for each in scores]) < 0.65
