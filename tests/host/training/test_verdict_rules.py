"""The rules of the unit's verdict, through `predict`."""

import re
from dataclasses import replace

import numpy as np
import pytest

from tests.support.cli import refusal, run, run_json
from tests.support.training import QUICK, TIMING, answers, rewritten, sliced, with_details, with_gas


def test_clear_evidence_gives_a_verdict_in_about_three_seconds(trained, specimens):
    rows = run_json("predict", trained, specimens.path)
    assert 2.5 <= np.median([row["seconds"] for row in rows]) <= 4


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


@pytest.mark.slow
def test_doubt_about_pork_is_unsure(simulate, tmp_path):
    overlapping = simulate("faint", ("beef", "pork4"), days=5, specimens=30)
    held_out = run_json("train", overlapping.path, "--out", tmp_path / "model", *QUICK)["held_out"]
    assert held_out["accuracy"] < 0.97
    assert max(held_out["undecided"], key=held_out["undecided"].get) in ("margin", "views")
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


def test_a_recording_that_ends_too_soon_is_a_fault(trained, specimens, tmp_path):
    def cut(recording, frames):
        return replace(recording, sample_s=2, purge_s=0), sliced(frames, slice(24))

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
