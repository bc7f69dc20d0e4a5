"""What a stuck or noisy channel does to a verdict, through `predict`."""

import itertools

import numpy as np
import pytest

from meatnose.model import load_model
from tests.support.cli import run_json
from tests.support.training import LABELS, QUICK, TIMING, answers, as_trace, rewritten, with_gas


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


def test_no_verdict_rests_on_a_channel_that_is_flat_when_healthy_ones_move(simulate, tmp_path):
    rises = itertools.cycle(range(2, 9))

    def rests_in_clean_air(gas):
        """The first channel tells nothing, and it takes 54 flat frames to call it stuck."""
        frames = np.arange(len(gas))
        return np.column_stack([5000 + (frames >= 18) * (next(rises) + frames % 2), gas[:, 1:]])

    days = simulate("days", LABELS, days=5, timing=(500, 20, 80, 0))
    healthy = with_gas(days, tmp_path / "healthy", rests_in_clean_air)
    run_json("train", healthy.path, "--out", tmp_path / "model", *QUICK)

    def first_verdict(name, *stretches):
        def stick(gas):
            for first, stop in stretches:
                gas[first:stop, 0] = gas[first, 0]
            return gas

        rows = run_json(
            "predict", tmp_path / "model", with_gas(healthy, tmp_path / name, stick).path
        )
        return min((row["seconds"], row["outcome"], row["reason"]) for row in rows)

    # The checkpoints that can decide are at frames 40, 60 and 100.
    assert first_verdict("briefly", (35, 45)) == (10, "decided", None)
    assert first_verdict("once", (25, 45)) == (20, "decided", None)
    assert first_verdict("at each", (25, 62), (80, 100)) == (40, "fault", "stuck")


def test_a_model_of_pulled_traces_alone_does_not_decide_on_a_stuck_channel(simulate, tmp_path):
    def stick(gas):
        gas[130:, 0] = gas[130, 0]
        return gas

    # Traces say nothing of how flat a healthy channel is, so it takes 60 s to call one stuck.
    whole = simulate("whole", ("beef", "pork"), timing=(100, 80, 320, 160))
    pulled = rewritten(whole, tmp_path / "pulled", as_trace)
    run_json("train", pulled.path, "--out", tmp_path / "model", *QUICK)
    assert answers(tmp_path / "model", whole) == {("decided", None)}
    stuck = answers(tmp_path / "model", with_gas(whole, tmp_path / "stuck", stick))
    assert "decided" not in {outcome for outcome, _ in stuck}


def test_an_odour_near_its_limit_is_not_decided_on_a_noisy_channel(simulate, tmp_path):
    def hum(gas, size):
        """It leaves the mean of a window almost where it was."""
        gas[10:, 0] += size * np.resize([1, 1, -1, -1], len(gas) - 10)
        return gas

    def hum_and_stick(gas):
        """For nine frames before each checkpoint, at the level that is right."""
        levels = gas[:, 0].copy()
        gas = hum(gas, 200)
        for stop in (50, 90, 170):
            gas[stop - 9 : stop, 0] = levels[stop - 5]
        return gas

    # Such a hum is no fault on this rig, where one recording in twenty has it.
    sizes = itertools.cycle([250] + [0] * 19)
    days = simulate("days", ("beef", "pork"), days=5, specimens=10, timing=(2000, 10, 160, 0))
    rig = with_gas(days, tmp_path / "rig", lambda gas: hum(gas, next(sizes)))
    run_json("train", rig.path, "--out", tmp_path / "model", *QUICK)
    specimen = days.frames(days.recordings[1]).gas

    def decided(name, change):
        """How many of 100 odours, each further from the specimen's than the last."""
        offsets = iter(np.linspace(0, 1000, 100))

        def stray(_):
            gas = specimen.copy()
            gas[10:, 0] += np.rint(next(offsets) * np.minimum(np.arange(160) / 8, 1))
            return change(gas)

        rows = run_json("predict", tmp_path / "model", with_gas(days, tmp_path / name, stray).path)
        assert {row["reason"] for row in rows} == {None, "unknown_odour"}
        return sum(row["outcome"] == "decided" for row in rows)

    quiet = decided("quiet", lambda gas: gas)
    noisy = decided("noisy", lambda gas: hum(gas, 200))
    stuck = decided("stuck", hum_and_stick)
    assert quiet - 5 > noisy > stuck + 5
