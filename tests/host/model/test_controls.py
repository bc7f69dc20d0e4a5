"""Controls through `train`, `predict` and `replay`, on simulated recordings."""

from dataclasses import replace

import pytest

from meatnose.api import load_dataset, load_model, predict, train
from meatnose.dataset import edit_dataset
from meatnose.model.running import new_adjustment
from meatnose.simulator.disturbance import UNDISTURBED, Disturbance
from meatnose.simulator.recordings import simulate_dataset
from meatnose_firmware.screening.adjustment import STEP
from tests.support.cli import refusal, run, run_json

TIMING = (500, 20, 60, 0)
CONTROLS = ("beef", "pork10")
DRIFTED = Disturbance(sensitivity={0: 1.15, 3: 0.8, 5: 1.1, 6: 0.85})


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("controls")
    labels = ("beef", "chicken", "pork10", "pork50")
    dataset = simulate_dataset(folder / "set", labels, days=4, specimens=5, timing=TIMING)
    return train(dataset, folder / "model")


@pytest.fixture
def market(tmp_path):
    """Adds recordings to a day in the order given. A sample is a label, or `label=sample`."""

    def add(day, *samples, disturbance=UNDISTURBED):
        for sample in samples:
            label, _, truth = sample.partition("=")
            add.count += 1
            made = simulate_dataset(
                tmp_path / str(add.count),
                {label: truth or label},
                days=1,
                first_day=10 + day,
                specimens={label: 1},
                timing=TIMING,
                disturbance=disturbance,
            )
            (recording,) = made.recordings
            with edit_dataset(add.path, made.channels, unit_counts=True) as editor:
                renamed = replace(recording, name=f"{add.count} {sample}", recorded_at=None)
                editor.add(renamed, made.frames(recording))

    add.count, add.path = 0, tmp_path / "market"
    return add


def played(model, market):
    """What became of each control, and each verdict that is no trial."""
    rows = predict(model, load_dataset(market.path), CONTROLS)
    controls = [each.reason for each in rows if each.passed is not None]
    return controls, [None if each.trial else each.verdict for each in rows if not each.control]


def test_a_model_names_its_hardest_pair_and_its_held_out_controls_do_not_count(model):
    card = load_model(model.path).card
    assert card.control_labels == CONTROLS
    assert card.held_out.controls == 2 * 4
    assert [each.recordings for each in card.held_out.labels] == [16, 20, 16, 20]
    assert card.units["unnamed"].tests == 72


def test_the_first_of_each_label_adjusts_its_whole_day_and_replay_agrees(model, market):
    market(1, "pork50", "pork10", "x=beef", "beef", "y=pork10", disturbance=DRIFTED)
    market(2, "pork50", "beef=air", "pork10")
    market(3, "beef")
    assert not any(
        each.adulterated is False for each in predict(model, load_dataset(market.path))[:5]
    )
    assert played(model, market) == (
        ["control", "no_response"],
        ["PORK FOUND", "NO PORK FOUND", "PORK FOUND", None, None, None],
    )
    arguments = (model.path, market.path, "--controls", "beef,pork10")
    assert run_json("replay", *arguments) == run_json("predict", *arguments)
    assert "1 of 2 controls passed" in run("predict", *arguments).stdout


@pytest.mark.parametrize(
    ("clean", "adulterated", "reason"),
    [
        ("pork10", "beef", "control_pair"),
        ("beef", "beef", "control_pair"),
        ("chicken", "pork10", "control_pair"),
        ("pork10", "pork20", "control_shift"),
    ],
)
def test_wrong_controls_leave_the_day_a_trial(model, market, clean, adulterated, reason):
    market(1, f"beef={clean}", f"pork10={adulterated}", "x=pork10")
    assert played(model, market) == ([reason], [None])


def test_controls_that_creep_towards_pork_are_stopped_and_three_misses_are_final(model, market):
    for day, percent in enumerate((3, 6, 9, 12, 15)):
        market(day, f"beef=pork{percent}", f"pork10=pork{10 + percent}", "x=pork10")
    market(6, *CONTROLS, "x=beef")
    controls, verdicts = played(model, market)
    assert controls[0] == controls[-1] == "control"
    assert controls[2:5] == ["control_shift"] * 3
    assert "NO PORK FOUND" not in verdicts and verdicts[2:] == [None] * 4


def test_meat_that_is_cleaner_than_the_clean_control_ends_the_adjustment(model, market):
    # The sensors seem to drift towards pork, and clean meat bears that out until the last day.
    for day, aldehydes in enumerate((0.08, 0.16, 0.24, 0.32)):
        market(day, *CONTROLS, "x=beef", disturbance=Disturbance(aldehydes=aldehydes))
    market(3, "x=beef", "y=pork10")
    controls, verdicts = played(model, market)
    assert controls == ["control"] * 4
    assert [each is None for each in verdicts] == [False] * 5 + [True]


def test_adulterated_meat_that_seems_to_fade_stops_the_controls(model, market):
    # So it looks when the controls go rancid, and the sensors happen to drift the other way.
    for day, sample in enumerate(("pork8", "pork6", "pork4", "pork3", "pork1", "beef", "beef")):
        market(day, *CONTROLS, f"x={sample}", f"y={sample}")
    controls, verdicts = played(model, market)
    assert controls[:3] == ["control"] * 3 and controls[-3:] == ["control_shift"] * 3
    assert "NO PORK FOUND" not in verdicts


def test_faint_samples_cast_no_doubt_on_controls_that_clean_meat_bore_out(model, market):
    market(1, *CONTROLS, "x=beef", *["y=pork3"] * 5)
    market(2, *CONTROLS, "x=beef")
    controls, verdicts = played(model, market)
    assert (controls, verdicts[-1]) == (["control"] * 2, "NO PORK FOUND")


@pytest.mark.parametrize(
    ("steps", "allowed"), [(0.1, ["beef"]), (0.3, []), (0.55, []), (0.7, ["pork10"])]
)
def test_meat_that_lies_between_the_controls_gets_neither_verdict(model, steps, allowed):
    adjustment, labels = new_adjustment(model.module), model.module.LABELS
    adjustment.place = round(steps * STEP)
    doubts = {each: adjustment.doubt(labels.index(each), each == "beef") for each in CONTROLS}
    assert [each for each in CONTROLS if not doubts[each]] == allowed


def test_seasoned_meat_is_not_taken_for_cleaner_meat(model, market):
    market(1, *CONTROLS)
    market(1, "x=beef", disturbance=Disturbance(sulphides=2))
    market(1, "chicken", "y=pork10")
    market(2, *CONTROLS, "y=beef")
    controls, verdicts = played(model, market)
    assert controls == ["control"] * 2
    assert verdicts[1:] == ["NO PORK FOUND", "PORK FOUND", "NO PORK FOUND"]


@pytest.mark.parametrize("aldehydes", [0.15, 0.2])
def test_air_that_comes_to_smell_of_pork_hides_none(model, market, aldehydes):
    market(1, *CONTROLS)
    market(1, "x=pork10", disturbance=Disturbance(background=aldehydes))
    (verdict,) = played(model, market)[1]
    assert verdict.startswith("UNSURE")


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("pork10,beef", "one clean label (beef, chicken) and then"),
        ("beef", "one clean label"),
        ("chicken,pork50", "no control to play"),
    ],
)
def test_labels_that_can_be_no_control_are_refused(model, market, labels, message):
    market(1, *CONTROLS)
    assert message in refusal("predict", model.path, market.path, "--controls", labels)
