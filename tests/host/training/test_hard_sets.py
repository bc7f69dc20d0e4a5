"""Wrong labels, strangers, short recordings, and sets that allow few verdicts or none."""

from dataclasses import replace

import numpy as np
import pytest

from meatnose.dataset import edit_dataset, load_dataset
from meatnose.model import load_model
from meatnose.simulator.disturbance import Disturbance
from meatnose.simulator.recordings import simulate_dataset
from tests.support.cli import refusal, run, run_json
from tests.support.report_page import ReportPage
from tests.support.synthetic_sets import recording, write_dataset
from tests.support.training import answers, rewritten, sliced

HOW = {"timing": (1000, 12, 16, 0), "channels": 6, "unit": "aa"}
MEATS = ("beef", "pork50", "pork")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "model"


def test_two_swapped_jars_are_named_and_count_until_they_are_reviewed(simulate, out):
    dataset = simulate("days", MEATS, days=4, specimens=8, **HOW)
    beef, pork = (next(e for e in dataset.recordings if e.label == n) for n in ("beef", "pork"))
    with edit_dataset(dataset.path) as editor:
        editor.update(replace(beef, label="pork", pork_percent=100))
        editor.update(replace(pork, label="beef", pork_percent=0))

    printed = " ".join(run("train", dataset.path, "--out", out).stdout.split())
    assert f"Test {beef.test} of unit aa is labelled pork, but looks like beef" in printed
    assert "First review the suspects" in printed
    assert f"Test {pork.test} of unit aa" in ReportPage(out / "report.html").text
    card = load_model(out).card
    named = {(each.recording, each.label, each.looks_like) for each in card.suspects}
    assert named == {(beef.name, "pork", "beef"), (pork.name, "beef", "pork")}
    assert (card.held_out.wrong_bound.failed, card.held_out.decided > 0.85) == (2, True)

    run_json("review", dataset.path, "--test", beef.test, "--label", "beef")
    run_json("review", dataset.path, "--recording", pork.name, "--leave-out")
    result = run_json("train", dataset.path, "--out", out)
    assert (result["suspects"], result["held_out"]["wrong"]) == ([], 0)
    assert result["left_out_on_review"] == 1
    assert pork.name in result["left_out"][0]

    for _ in range(2):
        run_json("undo", dataset.path)
    restored = {each.name: each for each in load_dataset(dataset.path).trainable()}
    assert [restored[each.name].label for each in (beef, pork)] == ["pork", "beef"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--leave-out",), "Name the recordings"),
        (("--test", 1), "Say what to do"),
        (("--test", 99, "--leave-out"), "has no test 99"),
        (("--test", 1, "--recording", "nothing", "--leave-out"), "no recording called 'nothing'"),
        (("--test", 1, "--test", 2, "--label", "BEEF"), "differ only in case"),
    ],
)
def test_a_review_that_is_refused_changes_nothing(options, message, simulate):
    dataset = simulate("day", MEATS, days=1, specimens=3, **HOW)
    assert message in refusal("review", dataset.path, *options)
    assert load_dataset(dataset.path).recordings == dataset.recordings


@pytest.mark.slow
def test_a_labelled_stranger_is_refused_and_is_no_part_of_the_figures(simulate, out):
    dataset = simulate("days", MEATS, days=4, **HOW)
    marinade = {"marinade": "pork75"}
    simulate_dataset(dataset.path, marinade, days=4, specimens=2, first_day=5, **HOW)
    assert "with --refuse" in refusal("train", dataset.path, "--out", out)
    assert "--refuse names 'tea'" in refusal("train", dataset.path, "--out", out, "--refuse", "tea")

    result = run_json("train", dataset.path, "--out", out, "--refuse", "marinade")
    assert [each["label"] for each in result["held_out"]["labels"]] == sorted(MEATS)
    assert result["strangers"]["marinade"]["recordings"] == 8
    assert result["units"]["aa"]["tests"] <= 48
    new = simulate("new", marinade, days=2, specimens=4, seed=1, **HOW)
    assert answers(out, new) <= {("unsure", each) for each in ("unknown_odour", "views", "margin")}
    assert run_json("replay", out, new.path) == run_json("predict", out, new.path)


@pytest.mark.slow
def test_a_short_recording_trains_the_checkpoints_that_it_reaches(simulate, out, tmp_path):
    whole = simulate("whole", MEATS, **HOW | {"timing": (1000, 12, 40, 0)})

    def trained(change):
        def every_third(one, frames):
            return (one, frames) if one.test % 3 else change(one, frames)

        dataset = rewritten(whole, tmp_path / change.__name__, every_third)
        return run_json("train", dataset.path, "--out", out), load_model(out)

    def shortened(one, frames):
        return replace(one, sample_s=12), sliced(frames, slice(24))

    def dropped(one, frames):
        return None

    (result, model), (_, without) = trained(shortened), trained(dropped)
    assert (result["left_out"], model.card.recordings, model.card.timing[2]) == ([], 36, 40)
    same = [
        np.array_equal(one.views.classifier.means, other.views.classifier.means)
        for one, other in zip(*(e.parameters.checkpoints for e in (model, without)), strict=True)
    ]
    assert (same[0], same[-1]) == (False, True)


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.slow
def test_no_verdict_comes_by_luck_while_the_odour_has_hardly_built_up(seed, out, tmp_path):
    random, seconds = np.random.default_rng(seed), np.arange(0, 400, 4)[:, None]
    patterns = random.uniform(0.1, 0.9, (5, 8))

    def slow_rise(pattern):
        air = 400 * (1 + random.normal(0, 0.04) + random.normal(0, 0.02, 8))
        rise = random.normal(1, 0.1) * -np.expm1(-((seconds / 250) ** 2))
        return np.rint(air * (1 + rise * pattern) + random.normal(0, 1.5, (100, 8)))

    recordings = [
        recording(f"odour{number}", slow_rise(pattern), seconds=400, day=f"day{day}")
        for day in range(5)
        for number, pattern in enumerate(patterns)
    ]
    dataset = write_dataset(tmp_path / "set", list("abcdefgh"), recordings)
    result = run_json("train", dataset, "--out", out)
    held_out = result["held_out"]
    assert (held_out["wrong"], result["withheld"], held_out["decided"] >= 0.5) == (0, [], True)
    near_chance = [each for each in held_out["checkpoints"] if each["forced_error"] > 0.4]
    assert {each["decided"] for each in near_chance} == {0}


def test_a_model_that_decides_nothing_says_so_first_and_keeps_no_one_waiting(simulate, out):
    dataset = simulate("same", {"beef": "beef", "pork": "beef"}, specimens=6, **HOW)
    printed = run("train", dataset.path, "--out", out).stdout
    assert printed.startswith("THIS MODEL DECIDES NOTHING")
    assert "The screen will say" not in printed
    rows = run_json("predict", out, dataset.path)
    assert {row["outcome"] for row in rows} == {"unsure"}
    assert max(row["seconds"] for row in rows) <= 5


def test_a_day_that_failed_names_the_check_and_the_sensor(simulate, out):
    labels = {"tea": "beef", "coffee": "pork"}
    dataset = simulate("days", labels, days=4, **HOW)
    weak = Disturbance(sensitivity={2: 0.6})
    simulate_dataset(dataset.path, labels, days=1, first_day=5, disturbance=weak, **HOW)
    printed = " ".join(run("train", dataset.path, "--out", out).stdout.split())
    assert "Day day5: 0 of 8 decided, 0 wrong. In 8 of the tests, the odour was unlike" in printed
    assert "Compared with the other days, s3 responded less." in printed
    assert "s3 responded less" in ReportPage(out / "report.html").text
