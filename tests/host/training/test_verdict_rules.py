"""The rules of the unit's verdict, through `predict`."""

import re
from dataclasses import replace

import numpy as np
import pytest

from meatnose.model import load_model
from meatnose.simulator.recordings import simulate_dataset
from tests.support.cli import refusal, run, run_json
from tests.support.training import QUICK, rewritten, sliced, with_details, with_gas

TIMING = (500, 20, 80, 40)
LABELS = ("beef", "chicken", "pork25", "pork50")


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    dataset = simulate_dataset(folder / "days", LABELS, days=5, air_blanks=1, timing=TIMING)
    run_json("train", dataset.path, "--out", folder / "model", *QUICK)
    return folder / "model"


@pytest.fixture
def specimens(simulate):
    return simulate("specimens", LABELS, days=1, specimens=3, timing=TIMING)


def answers(model, dataset):
    return {(row["outcome"], row["reason"]) for row in run_json("predict", model, dataset.path)}


def test_clear_evidence_gives_an_early_verdict_but_never_at_the_first_checkpoint(
    trained, specimens
):
    rows = run_json("predict", trained, specimens.path)
    assert min(row["seconds"] for row in rows) == np.median([row["seconds"] for row in rows]) == 10


def test_a_class_cannot_pass_for_a_verdict_on_pork(simulate, tmp_path):
    dataset = simulate("named", {"halal": "beef", "other": "pork"}).path
    run_json("train", dataset, "--out", tmp_path / "model", *QUICK)
    table = run("predict", tmp_path / "model", dataset).stdout.splitlines()[1:-2]
    verdicts = {re.split(" {2,}", row)[2] for row in table if "UNSURE" not in row}
    assert verdicts == {'class "halal"', 'class "other"'}


@pytest.mark.parametrize(
    ("sample", "reason"), [("air", "no_response"), ("solvent", "unknown_odour")]
)
def test_what_is_not_meat_is_never_decided(sample, reason, trained, simulate):
    dataset = simulate("other", [sample], days=5, timing=TIMING)
    assert answers(trained, dataset) == {("unsure", reason)}


def test_a_frozen_channel_is_waited_for_where_healthy_ones_are_flat_for_long(simulate, tmp_path):
    def coarse(gas):
        """The first channel tells nothing, and moves once in a test."""
        return np.column_stack([5000 + (np.arange(len(gas)) >= 50), gas[:, 1:]])

    def frozen(gas):
        return np.column_stack([np.full(len(gas), 5000), gas[:, 1:]])

    dataset = simulate("days", LABELS, days=5, timing=TIMING)
    healthy = with_gas(dataset, tmp_path / "coarse", coarse)
    model = tmp_path / "model"
    run_json("train", healthy.path, "--out", model, *QUICK)
    rows = run_json("predict", model, healthy.path)
    # It moves 15 s into the sample, between the second checkpoint and the third.
    assert min(row["seconds"] for row in rows if row["outcome"] == "decided") == 20
    assert answers(model, with_gas(dataset, tmp_path / "frozen", frozen)) == {("fault", "stuck")}


@pytest.mark.parametrize("gain", [0.8, 1.25])
@pytest.mark.parametrize("frame", [10, 26, 37])
def test_a_loose_contact_is_a_fault(frame, gain, trained, specimens, tmp_path):
    def slip(gas):
        gas[frame:, 5] = np.rint(gain * gas[frame:, 5])
        return gas

    assert answers(trained, with_gas(specimens, tmp_path / "slipped", slip)) == {("fault", "noisy")}


def test_a_channel_that_is_getting_rough_is_waited_for(trained, specimens, tmp_path):
    # Three frames of this hum come to half of the limit, and ten exceed it.
    swing = load_model(trained).module.HEALTH[0][3] // 6

    def seconds(name, first, stop):
        def hum(gas):
            gas[first:stop, 0] += np.resize([0, 0, swing, swing], stop - first)
            return gas

        rows = run_json("predict", trained, with_gas(specimens, tmp_path / name, hum).path)
        return {(row["outcome"], row["seconds"] > 10) for row in rows if row["outcome"] != "unsure"}

    # The first checkpoint that can decide is at frame 40, 10 s into the sample.
    assert seconds("passing", 34, 40) == {("decided", True)}
    assert seconds("lasting", 34, 140) == {("fault", True)}


def test_a_strong_odour_is_not_taken_for_noise_at_a_slow_pace(simulate, tmp_path):
    slow = (2000, 10, 60, 30)
    faint = simulate("faint", ("beef", "pork10"), days=4, timing=slow)
    run_json("train", faint.path, "--out", tmp_path / "model", *QUICK)
    strong = simulate("strong", ["solvent"], days=4, timing=slow)
    assert answers(tmp_path / "model", strong) == {("unsure", "unknown_odour")}


def test_a_watered_down_odour_is_not_decided(trained, specimens, tmp_path):
    def dilute(gas):
        baseline = gas[:20].mean(axis=0)
        noise = np.random.default_rng(0).normal(0, 5, gas.shape)
        return np.rint(baseline + 0.3 * (gas - baseline) + noise)

    outcomes = answers(trained, with_gas(specimens, tmp_path / "weak", dilute))
    assert outcomes <= {("unsure", "no_response"), ("unsure", "unknown_odour")}


def test_doubt_between_mixtures_is_still_pork(trained, simulate):
    between = simulate("between", ["pork37"], days=5, timing=TIMING)
    rows = run_json("predict", trained, between.path)
    assert {row["predicted"] for row in rows} == {"pork25", "pork50"}
    assert np.mean([row["adulterated"] is True for row in rows]) >= 0.8


def test_doubt_about_pork_is_unsure_and_a_miss_is_the_worse_error(simulate, tmp_path):
    overlapping = simulate("faint", ("beef", "pork3"), days=5, specimens=30)
    held_out = run_json("train", overlapping.path, "--out", tmp_path / "model", *QUICK)["held_out"]
    assert held_out["accuracy"] < 0.95
    assert max(held_out["undecided"], key=held_out["undecided"].get) == "margin"
    assert 0.3 < held_out["decided"] < 0.8
    assert held_out["missed"] <= min(0.02, held_out["false_alarms"])


def test_clean_air_unlike_training_is_unsure(trained, specimens, tmp_path):
    drifted = with_gas(
        specimens, tmp_path / "drifted", lambda gas: gas + 4000 * (np.arange(8) == 0)
    )
    assert answers(trained, drifted) == {("unsure", "baseline")}


@pytest.mark.parametrize("temperature", [45.0, np.nan])
def test_a_climate_unlike_training_or_unknown_is_unsure(temperature, trained, specimens, tmp_path):
    def heat(recording, frames):
        return recording, replace(frames, temperature=np.full(len(frames.gas), temperature))

    assert answers(trained, rewritten(specimens, tmp_path / "hot", heat)) == {("unsure", "climate")}


@pytest.mark.parametrize("frame", [0, 1, 12, 25, 39])
@pytest.mark.parametrize("garbage", [0, 32767])
def test_one_bad_frame_changes_no_verdict(frame, garbage, trained, specimens, tmp_path):
    def spoil(gas):
        return np.where(np.arange(len(gas))[:, None] == frame, garbage, gas)

    def verdicts(dataset):
        rows = run_json("predict", trained, dataset.path)
        return [(row["outcome"], row["adulterated"]) for row in rows]

    assert verdicts(with_gas(specimens, tmp_path / "spoilt", spoil)) == verdicts(specimens)


def test_one_bad_frame_on_a_steep_and_quiet_channel_is_no_fault(simulate, tmp_path):
    def steep(gas):
        """The first channel tells nothing, and sweeps smoothly through most of the range."""
        sweep = gas[0, 0] + 4000 + 6000 * np.tanh((np.arange(len(gas)) - 130) / 40)
        return np.column_stack([np.rint(sweep) + np.arange(len(gas)) % 2, gas[:, 1:]])

    def spoil(gas):
        gas[130, 0] = 32767
        return gas

    dataset = with_gas(simulate("days", timing=(100, 100, 400, 0)), tmp_path / "steep", steep)
    run_json("train", dataset.path, "--out", tmp_path / "model", *QUICK)
    spoilt = with_gas(dataset, tmp_path / "spoilt", spoil)
    assert "fault" not in {outcome for outcome, _ in answers(tmp_path / "model", spoilt)}


def test_a_fault_names_no_label(trained, specimens, tmp_path):
    def unplug(gas):
        gas[30:, 2] = 0
        return gas

    for row in run_json("predict", trained, with_gas(specimens, tmp_path / "dead", unplug).path):
        assert (row["outcome"], row["reason"], row["seconds"]) == ("fault", "dead", 6)
        assert (row["predicted"], row["adulterated"], row["scores"]) == (None, None, [])


def test_a_recording_that_ends_too_soon_is_a_fault(trained, specimens, tmp_path):
    def cut(recording, frames):
        return replace(recording, sample_s=5, purge_s=0), sliced(frames, slice(30))

    assert answers(trained, rewritten(specimens, tmp_path / "cut", cut)) == {
        ("fault", "lost_frames")
    }


def test_channels_are_matched_by_name(trained, specimens, tmp_path):
    backwards = with_gas(
        specimens, tmp_path / "backwards", np.fliplr, channels=specimens.channels[::-1]
    )
    expected = run_json("predict", trained, specimens.path)
    assert run_json("predict", trained, backwards.path) == expected

    fewer = with_gas(specimens, tmp_path / "fewer", lambda gas: gas[:, :2], channels=("s1", "MQ4"))
    message = refusal("predict", trained, fewer.path)
    assert "channels do not match: the model needs s2, s3" in message
    assert "has s1, MQ4" in message


def test_recordings_of_another_protocol_are_refused(trained, specimens, simulate, tmp_path):
    no_delay = with_details(specimens, tmp_path / "no-delay", lambda _: {"delay_s": 0})
    assert "needs a delay phase of 10 s" in refusal("predict", trained, no_delay.path)
    for sample_frames in (40, 160):
        other = simulate(f"sample{sample_frames}", days=1, timing=(500, 20, sample_frames, 80))
        assert "needs a sample phase of 40 s" in refusal("predict", trained, other.path)
    slow = simulate("slow", days=1, timing=(2000, 5, 20, 10))
    assert "needs a frame every 500 ms" in refusal("predict", trained, slow.path)
