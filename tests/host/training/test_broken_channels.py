"""What a stuck or noisy channel does to a verdict, through `predict`."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from meatnose.training.inputs.broken import could_be_at_fault, is_at_fault
from tests.support.cli import run_json
from tests.support.training import QUICK, answers, with_gas

pytestmark = pytest.mark.slow


def decided_rightly(model, dataset):
    rows = run_json("predict", model, dataset.path)
    decided = [row for row in rows if row["outcome"] == "decided"]
    return all(row["adulterated"] == ("pork" in row["label"]) for row in decided)


def test_a_frozen_channel_is_named(trained, specimens, tmp_path):
    def freeze(gas):
        gas[:, 7] = gas[0, 7]
        return gas

    assert answers(trained, with_gas(specimens, tmp_path / "frozen", freeze)) == {
        ("fault", "stuck")
    }


def test_a_noisy_channel_is_named(trained, specimens, tmp_path):
    def hum(gas):
        gas[:, 0] += np.resize([0, 0, 900, 900], len(gas))
        return gas

    assert answers(trained, with_gas(specimens, tmp_path / "hum", hum)) == {("fault", "noisy")}


@pytest.mark.parametrize("gain", [0.8, 1.25])
@pytest.mark.parametrize("frame", [10, 19, 23])
def test_a_loose_contact_gives_no_wrong_verdict(frame, gain, trained, specimens, tmp_path):
    def slip(gas):
        gas[frame:, 7] = np.rint(gain * gas[frame:, 7])
        return gas

    assert decided_rightly(trained, with_gas(specimens, tmp_path / "slipped", slip))


@pytest.mark.parametrize(("first", "stop"), [(15, 24), (22, 27), (21, 60)])
def test_a_channel_that_sticks_and_comes_free_gives_no_wrong_verdict(
    first, stop, trained, specimens, tmp_path
):
    def stick(gas):
        gas[first:stop, 7] = gas[first, 7]
        return gas

    assert decided_rightly(trained, with_gas(specimens, tmp_path / "stuck", stick))


def test_a_strong_odour_is_not_taken_for_noise_at_a_slow_pace(simulate, tmp_path):
    slow = (2000, 10, 60, 30)
    faint = simulate("faint", ("beef", "pork10"), days=4, timing=slow)
    run_json("train", faint.path, "--out", tmp_path / "model", *QUICK)
    strong = simulate("strong", ["solvent"], days=4, timing=slow)
    assert answers(tmp_path / "model", strong) == {("unsure", "unknown_odour")}


@pytest.mark.parametrize("frame", [0, 1, 12, 21, 25])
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
        gas[22:, 2] = 0
        return gas

    for row in run_json("predict", trained, with_gas(specimens, tmp_path / "dead", unplug).path):
        assert (row["outcome"], row["reason"], row["seconds"]) == ("fault", "dead", 2)
        assert (row["predicted"], row["adulterated"], row["scores"]) == (None, None, [])


@given(
    steps=arrays(np.int64, (24, 2), elements=st.sampled_from([0, 0, 0, 1, -1, 16, 400, -400])),
    start=st.sampled_from([10, 7000, 19_500]),
    stuck=st.integers(3, 24),
)
def test_the_quick_look_at_a_recording_misses_no_fault_that_a_unit_finds(steps, start, stuck):
    counts = (start + steps.cumsum(axis=0)).clip(0, 20_000).astype(np.uint16)
    limits = 12, 19_600, stuck, 2400
    for column, suspected in enumerate(could_be_at_fault(counts, limits)):
        assert suspected or not is_at_fault(counts, column, limits)
