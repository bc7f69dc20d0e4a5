"""Neither timing nor any one sensor gives a wrong verdict. All of it is simulated."""

import numpy as np
import pytest

from meatnose.model import load_model
from meatnose.simulator.disturbance import Disturbance
from meatnose.simulator.recordings import simulate_dataset
from tests.support.cli import run_json
from tests.support.synthetic_sets import recording, response, write_dataset
from tests.support.training import QUICK, answers, with_gas

pytestmark = pytest.mark.slow

MEATS = ("beef", "chicken", "pork10", "pork50", "pork")
TIMING = (200, 100, 400, 0)


@pytest.fixture(scope="module")
def model(made_once):
    def make(folder):
        dataset = simulate_dataset(folder / "days", MEATS, days=6, specimens=3, timing=TIMING)
        run_json("train", dataset.path, "--out", folder / "model")

    return made_once("trained for disturbances", make) / "model"


@pytest.fixture
def meat(simulate):
    def meat(**disturbance):
        how = {"days": 2, "specimens": 1, "timing": TIMING}
        return simulate("new", MEATS, disturbance=Disturbance(**disturbance), **how)

    return meat


def decided_rightly(model, dataset):
    rows = [row for row in run_json("predict", model, dataset.path) if row["outcome"] == "decided"]
    assert [row["adulterated"] for row in rows] == ["pork" in row["label"] for row in rows]
    return rows


@pytest.mark.parametrize("late_s", [-5, -2, 0.3, 5, 20])
def test_an_odour_that_comes_early_or_late_gets_the_right_verdict(late_s, model, meat):
    rows = decided_rightly(model, meat(late_s=late_s))
    assert len(rows) >= 9
    # An early odour may not be the sample's, so the verdict waits for the sample's turn.
    assert min(row["seconds"] for row in rows) == pytest.approx(max(late_s, 0) + 3.5, abs=1.2)


@pytest.mark.parametrize(("late_s", "reason"), [(-10, "onset"), (40, "no_response")])
def test_an_odour_far_out_of_its_time_is_unsure(late_s, reason, model, meat):
    assert answers(model, meat(late_s=late_s)) == {("unsure", reason)}


def test_an_odour_that_only_one_sensor_smells_has_no_onset(model, meat, tmp_path):
    def amplify(gas):
        others = np.resize(gas[:100], gas.shape)
        return np.column_stack([np.minimum(5 * gas[:, 0] - 4 * gas[0, 0], 19000), others[:, 1:]])

    rows = answers(model, with_gas(meat(), tmp_path / "one", amplify))
    assert ("unsure", "onset") in rows
    assert "decided" not in {outcome for outcome, _ in rows}


@pytest.mark.parametrize(
    "disturbance",
    [
        *({"sensitivity": {channel: 0.7}} for channel in (2, 5, 7)),
        {"sensitivity": {7: 0}},
        {"sensitivity": {7: 1.4}},
        {"gain": {7: 0.8}},
        {"gain": {5: 1.25}},
        {"strength": 0.5},
        {"sulphides": 0.5},
    ],
    ids=str,
)
def test_one_sensor_a_weak_sample_or_garlic_gives_no_wrong_verdict(disturbance, model, meat):
    decided_rightly(model, meat(**disturbance))


def test_train_reports_its_disturbed_copies_and_the_exposed_cases(model):
    card = load_model(model).card.model_dump()
    kinds = {"early_onset", "late_onset", "gain", "sensitivity", "weak_sample"}
    assert set(card["disturbed"]) == kinds
    # Each of the six days gives two of its 15 recordings to its control.
    tries = 2 * (90 - 12)
    assert {(each["tries"], each["wrong"]) for each in card["disturbed"].values()} == {(tries, 0)}
    assert card["disturbed"]["late_onset"]["decided"] > 140
    assert card["exposed"]["cases"] == 90 * 8


def two_classes(folder, clean, adulterated, count=30, noise=1):
    random = np.random.default_rng(0)
    recordings = [
        recording(
            label,
            response(random, heights * random.normal(1, 0.02, len(heights)), 48, noise),
            seconds=48,
            delay_s=12,
            day=f"day{number % 5}",
            specimen=f"{label}{number}",
            pork_percent=100 * (label == "pork"),
        )
        for number in range(count)
        for label, heights in (("beef", clean), ("pork", adulterated))
    ]
    return write_dataset(folder / "set", [f"s{n}" for n in range(len(clean))], recordings)


@pytest.mark.parametrize("kind", ["qda", "lda", "linear-svm", "rbf-svm"])
def test_no_verdict_rests_on_one_sensor_whatever_the_classifier(kind, tmp_path):
    dataset = two_classes(tmp_path, [200, 200, 200], [200, 200, 300], count=50)
    options = ("--model", kind, "--windows", 1, "--statistics", "mean")
    card = run_json("train", dataset, "--out", tmp_path / "model", *options)
    assert (card["held_out"]["accuracy"], card["held_out"]["decided"]) == (1, 0)
    assert card["withheld"] == ["PORK FOUND", "NO PORK FOUND"]
    assert "It decides nothing" in " ".join(card["reasons"])


def test_a_model_that_a_weak_sample_fools_is_not_validated(tmp_path):
    dataset = two_classes(tmp_path, [150, 100, 125], [300, 200, 250], count=70)
    card = run_json("train", dataset, "--out", tmp_path / "model")
    assert card["held_out"]["wrong"] == 0
    assert card["status"] == "provisional"
    assert [reason.split(",")[0] for reason in card["reasons"]] == ["Where the sample is weak"]


def test_a_rig_with_no_clear_rise_follows_the_clock_and_says_so(simulate, tmp_path):
    dataset = simulate("days", {"beef": "air", "pork": "pork"})
    card = run_json("train", dataset.path, "--out", tmp_path / "model", *QUICK)
    assert "windows follow the clock" in " ".join(card["skipped_checks"])
