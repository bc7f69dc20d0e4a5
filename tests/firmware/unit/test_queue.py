"""The protocol `quick`: each run starts on the last one's tail."""

from datetime import timedelta

import numpy as np
import pytest

from meatnose.api import TrainOptions, predict, train
from meatnose.boards import load_board, with_protocol
from meatnose.dataset import load_dataset
from meatnose.model.running import new_adjustment, play_control
from meatnose.simulator.disturbance import Disturbance
from meatnose.simulator.recordings import simulate_dataset
from meatnose.simulator.replay import replay
from meatnose_firmware.screening.adjustment import STEP
from tests.firmware.unit.bench import board
from tests.support.cli import refusal, run, run_json
from tests.support.models import altered


def quick(name="pico"):
    return board(name, protocol="quick")


def in_a_queue(folder, labels=("beef", "pork25", "pork"), days=1, **options):
    timing = quick().protocol.timing
    return simulate_dataset(folder, labels, days=days, timing=timing, protocol="quick", **options)


def test_a_queue_is_judged_rightly_within_a_minute_a_test_and_predict_agrees(
    switch_on, queue_model, tmp_path
):
    unit = switch_on(quick(), queue_model)
    assert unit.operator.control("beef", "pork25")["passed"]
    began_s, samples = unit.time_s, ("pork", "beef", "pork", "pork25", "beef", "air")
    verdicts = [unit.operator.test(sample) for sample in samples]
    *said, of_air = (each["adulterated"] for each in verdicts)
    assert all(each in (None, meat != "beef") for each, meat in zip(said, samples, strict=False))
    assert said.count(None) <= 1 and of_air is None
    assert unit.time_s - began_s < 60 * len(samples)
    assert [each["delay_frames"] for each in unit.sent("begin")] == [200, *[40] * 7]

    unit.reach("ready")
    with unit.operator.in_background():
        run_json("pull", "--port", unit.port, "--out", tmp_path / "pulled")
    rows = run_json("predict", queue_model.path, tmp_path / "pulled")[2:]
    assert [(row["adulterated"], row["reason"], round(1000 * row["seconds"])) for row in rows] == [
        (each["adulterated"], each["reason"], each["elapsed_ms"]) for each in verdicts
    ]


def test_replay_gives_the_scores_of_predict(queue_model, tmp_path):
    dataset = in_a_queue(tmp_path, specimens=2, first_day=9)
    assert replay(queue_model, dataset) == predict(queue_model, dataset)


def test_it_is_the_correction_that_makes_a_tail_harmless(queue_model, tmp_path):
    dataset = in_a_queue(tmp_path, specimens=8, first_day=9)
    uncorrected = type(queue_model)(
        queue_model.path,
        queue_model.card,
        queue_model.parameters.model_copy(update={"residue": None}),
    )
    with_it, without = (
        np.mean([row.adulterated == (row.label != "beef") for row in predict(model, dataset)])
        for model in (queue_model, uncorrected)
    )
    assert with_it > 0.8 and without < 0.5


def test_a_tail_steeper_than_any_recordings_is_refused(queue_model, tmp_path):
    dataset = in_a_queue(tmp_path, ["pork"], specimens=6, disturbance=Disturbance(strength=12))
    rows = predict(queue_model, dataset)
    assert "baseline" in {row.reason for row in rows}
    assert not any(row.adulterated is False for row in rows)


@pytest.mark.parametrize(
    ("fault", "reason"), [("stuck", "stuck"), ("unplugged", "dead"), ("saturated", "saturated")]
)
def test_the_correction_hides_no_fault(switch_on, queue_model, fault, reason):
    unit = switch_on(quick(), queue_model)
    unit.operator.test("pork")
    unit.start_test("air")
    unit.break_sensor(5, fault)
    verdict = unit.next("verdict")
    assert (verdict["reason"], verdict["channel"]) == (reason, 5)


@pytest.mark.parametrize(("name", "handling_s"), [("pico", 0), ("pico-chamber", 3)])
def test_record_varies_the_purges_and_keeps_each_delay_whole(switch_on, tmp_path, name, handling_s):
    unit = switch_on(quick(name))
    unit.operator.handling_s = handling_s
    unit.reach("ready")
    ends_s, purges_s = [], []

    def hear(line):
        if line.kind == "end":
            ends_s.append(unit.time_s)
        elif line.kind == "state" and line.fields["state"] == "ready" and ends_s:
            purges_s.append(unit.time_s - ends_s[-1])

    unit.operator.listeners.append(hear)
    with unit.operator.in_background():
        arguments = ("--labels", "pork", "--specimens", 4, "--blanks", 0, "--day", "mon", "--yes")
        assert run("record", "--port", unit.port, "--out", tmp_path / "set", *arguments).code == 0
    assert max(purges_s) < 70 and np.ptp(purges_s) > 30
    dataset = load_dataset(tmp_path / "set")
    onsets_s = []
    for recording in dataset.recordings[1:]:
        assert (recording.protocol, recording.delay_s, recording.sample_s) == ("quick", 20, 16)
        levels = dataset.frames(recording).gas.sum(axis=1)
        lowest = levels[: round(30 / recording.period_s)].argmin()
        onsets_s.append(lowest * recording.period_s)
    # A chamber notices a weak odour later, and each specimen's strength is left to chance. A model
    # allows an onset to be 6 s early.
    assert min(onsets_s) > 14 and 17 < max(onsets_s) < 21


def test_a_sample_that_stayed_long_is_purged_for_longer(switch_on, queue_model):
    unit = switch_on(quick(), queue_model)

    def purge_s(sample):
        unit.operator.test(sample)
        since_s = unit.time_s
        unit.reach("ready")
        return unit.time_s - since_s

    # An empty jar leaves no tail, but takes the whole sample phase.
    assert purge_s("air") > purge_s("beef") + 20


@pytest.mark.slow
def test_rested_sensors_read_as_those_in_a_queue_do(tmp_path):
    """A day's first control is measured from rest, and adjusts the tests of the whole queue."""
    slow = {"disturbance": Disturbance(three_pools=True)}
    labels = ("beef", "pork10", "pork50", "pork90", "pork")
    days = in_a_queue(tmp_path / "set", labels, days=6, specimens=5, **slow)
    model = train(days, tmp_path / "model", TrainOptions(kind="qda"))

    def rested(label, day):
        alone = in_a_queue(tmp_path / f"{label} {day}", [label], specimens=1, first_day=day, **slow)
        return model.inputs(alone, alone.recordings[0])

    places = []
    for day in range(10, 30):
        adjustment = new_adjustment(model.module)
        play_control(model.module, adjustment, (rested(label, day) for label in labels[:2]))
        places.append(adjustment.morning / STEP)
    # Any further off, clean meat would no longer pass for the clean control.
    assert abs(np.mean(places)) < 0.2


def test_the_breadboard_tells_two_meats_apart_after_45_minutes(switch_on, tmp_path):
    breadboard = quick("pico-breadboard")
    dataset = simulate_dataset(
        tmp_path / "set",
        ("beef", "pork"),
        days=1,
        specimens=7,
        air_blanks=2,
        channels=3,
        timing=breadboard.protocol.timing,
        protocol="quick",
        flushed=False,
    )
    times = [each.recorded_at for each in dataset.recordings]
    assert max(times) - min(times) < timedelta(minutes=43)

    # This build has no climate sensor.
    model = altered(train(dataset, tmp_path / "model"), TEMPERATURE_DC=None, HUMIDITY_DPCT=None)
    unit = switch_on(breadboard, model)
    meats = ["beef", "pork", "pork", "beef"] * 3
    said = {(meat, n): unit.operator.test(meat)["adulterated"] for n, meat in enumerate(meats)}
    rights = [each == (meat == "pork") for (meat, _), each in said.items() if each is not None]
    assert all(rights) and len(rights) >= len(meats) / 2


def test_a_model_of_rested_recordings_makes_the_unit_wait_after_a_recording(switch_on, queue_model):
    unit = switch_on(quick(), altered(queue_model, RESIDUE=None))
    unit.reach("ready")
    unit.ask("record", label="pork", specimen="1", day="day1")
    unit.next("end")
    since_s = unit.time_s
    unit.reach("ready")
    assert unit.time_s - since_s > 90


@pytest.mark.parametrize("name", ["pico", "pico-chamber", "pico-breadboard"])
def test_quick_switches_what_the_builds_own_protocol_does(name):
    long = load_board(name).protocol
    short = with_protocol(load_board(name), "quick").protocol
    assert short.is_quick and not long.is_quick
    assert (short.operator, short.period_ms) == (long.operator, long.period_ms)
    assert [each.outputs for each in short.phases.values()] == [
        each.outputs for each in long.phases.values()
    ]


@pytest.mark.slow
def test_flash_takes_a_protocol_and_follows_a_models(switch_on, model, queue_model):
    unit = switch_on(board())

    def protocol_after(*arguments):
        with unit.operator.in_background():
            run_json("flash", "--port", unit.port, *arguments)
        return unit.ask("status")["protocol"]

    assert protocol_after("--protocol", "quick") == "quick"
    assert protocol_after("--model", model.path, "--trial") == "flow"
    assert protocol_after("--model", queue_model.path, "--trial") == "quick"
    with unit.operator.in_background():
        assert "switches fan" in refusal("flash", "--port", unit.port, "--protocol", "chamber")
