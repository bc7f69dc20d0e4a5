"""The trainer says when a data set proves nothing."""

from datetime import date, timedelta

import numpy as np
import pytest

from meatnose.model import load_model
from meatnose.training.status import specimens_needed
from tests.support.cli import run_json
from tests.support.training import QUICK, with_details


@pytest.fixture
def train(tmp_path):
    def train(dataset, *options):
        return run_json("train", dataset.path, "--out", tmp_path / "model", *options)

    return train


@pytest.fixture
def ample(simulate):
    return simulate("ample", ("beef", "pork25", "pork"), days=6, specimens=7, air_blanks=1)


def as_real(dataset, folder, details=lambda _: {}):
    return with_details(dataset, folder / "real", lambda one: {"simulated": False, **details(one)})


def test_the_bounds_take_59_adulterated_and_29_clean_specimens():
    assert (specimens_needed(0.05), specimens_needed(0.10)) == (59, 29)


def test_a_well_interleaved_set_lacks_only_a_real_origin(ample, train, tmp_path):
    result = train(ample)
    assert result["status"] == "simulated"
    assert ["simulated" in reason for reason in result["reasons"]] == [True]
    assert result["warnings"] == []
    assert load_model(tmp_path / "model").module.DETECTED_PERCENT == 25

    result = train(as_real(ample, tmp_path), *QUICK)
    assert (result["status"], result["reasons"]) == ("validated", [])
    assert load_model(tmp_path / "model").module.STATUS == "validated"


@pytest.mark.parametrize(
    ("details", "reason"),
    [
        (lambda one: {"day": None}, "It takes 3 days"),
        (lambda one: {"day": "ab"[one.day > "day3"]}, "the data set names 2"),
        (lambda one: {"unit": one.day}, "the data set names 1"),
        (lambda one: {"specimen": None}, "name them"),
        (lambda one: {"specimen": f"{one.day}-{one.label}"}, "more adulterated specimens"),
        (lambda one: {"specimen": one.specimen[5:]}, "also recorded on other days"),
        (lambda one: {"pork_percent": None}, "No label is known to be free of pork"),
        (lambda one: {"delay_s": 0, "sample_s": 50}, "no delay phase"),
    ],
    ids=["no days", "two days", "units", "unnamed", "repeats", "reused", "no clean", "no delay"],
)
def test_each_condition_is_needed(details, reason, ample, train, tmp_path):
    result = train(as_real(ample, tmp_path, details), *QUICK)
    assert result["status"] == "provisional"
    assert reason in " ".join(result["reasons"])


def origin_after_training(train, dataset, folder):
    """The model's units, the number of its day in the simulated set, and its last test."""
    train(dataset, *QUICK)
    module = load_model(folder / "model").module
    first_day = (dataset.recordings[0].recorded_at.date() - date(1970, 1, 1)).days
    return module.UNITS, module.RECORDED_DAY - first_day + 1, module.LAST_TEST


@pytest.mark.parametrize("unit", ["aa", "bb"])
def test_one_field_test_neither_adds_a_unit_nor_renews_the_model(unit, simulate, train, tmp_path):
    days = simulate("days", unit="aa")
    stray = days.recordings[5]
    a_year_on = stray.recorded_at + timedelta(days=365)
    field = {"unit": unit, "day": "field", "test": 5000, "recorded_at": a_year_on}
    dataset = as_real(days, tmp_path, lambda one: field if one == stray else {})
    assert origin_after_training(train, dataset, tmp_path) == (("aa",), 3, 36)


@pytest.mark.parametrize(
    ("days_later", "origin"), [(0, (("aa", "bb"), 3, 36)), (100, (("bb",), 106, 72))]
)
def test_the_stalest_unit_in_use_gives_the_age(days_later, origin, simulate, train, tmp_path):
    def on_another_unit(one):
        later = {"unit": "bb", "recorded_at": one.recorded_at + timedelta(days=days_later)}
        return later if one.day > "day3" else {}

    dataset = as_real(simulate("days", days=6, unit="aa"), tmp_path, on_another_unit)
    assert origin_after_training(train, dataset, tmp_path) == origin


def test_one_mislabelled_specimen_is_a_miss_that_counts(ample, train, tmp_path):
    beef = next(one for one in ample.recordings if one.label == "beef")
    wrong = {"label": "pork25", "pork_percent": 25}
    result = train(as_real(ample, tmp_path, lambda one: wrong if one == beef else {}), *QUICK)
    assert result["held_out"]["missed"] == pytest.approx(1 / 85)
    assert result["held_out"]["miss_bound"]["failed"] == 1
    assert result["status"] == "provisional"
    assert load_model(tmp_path / "model").module.DETECTED_PERCENT == 100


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
