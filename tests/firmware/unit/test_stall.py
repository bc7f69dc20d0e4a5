"""One test after another: how soon each ends, and what the one before leaves behind."""

import numpy as np
import pytest

from meatnose.simulator.disturbance import Disturbance
from tests.firmware.unit.bench import board
from tests.support.models import altered

CLEAN_AIR = {"heater", "pump", "air_valve"}


def delays_s(unit):
    period_s = unit.board.protocol.period_ms / 1000
    return [begin["delay_frames"] * period_s for begin in unit.sent("begin")]


def recovery_s(unit, sample="pork"):
    unit.operator.test(sample)
    since_s = unit.time_s
    unit.reach("ready")
    return unit.time_s - since_s


def test_sampling_stops_at_the_verdict_and_the_trace_has_the_real_phases(switch_on, model):
    unit = switch_on(board(), model)
    elapsed_ms = [unit.operator.test(sample)["elapsed_ms"] for sample in ("pork", "beef")]
    assert unit.loads() == CLEAN_AIR
    assert unit.shows("NO PORK", "WAIT: SENSORS RECOVERING")
    valve_s = [time_s for time_s, name, _ in unit.output_changes if name == "sample_valve"]
    assert 1000 * np.diff(valve_s)[::2] == pytest.approx(elapsed_ms, abs=100)
    for (header, _), delay_s, ms in zip(unit.traces(), delays_s(unit), elapsed_ms, strict=True):
        assert header["timing"] == [100, round(10 * delay_s), ms // 100, 0]
        assert header["rows"] << header["level"] == sum(header["timing"][1:])
        assert not header["partial"]


def test_the_last_verdict_does_not_answer_a_press_that_comes_too_soon(switch_on, model):
    unit = switch_on(board(), model)
    unit.operator.test("beef")
    unit.tap()
    assert unit.shows("NO PORK") and not unit.shows("ago")
    unit.run(21)
    assert unit.shows("NO PORK", "20 s ago", "WAIT")
    unit.tap()
    assert unit.shows("WAIT", "CLEARING THE AIR") and not unit.shows("NO PORK")
    unit.reach("ready")
    unit.run(1)
    assert unit.shows("READY", "#2")
    # The first hold opens the control, which is due.
    unit.hold()
    unit.hold()
    assert unit.shows("#1", "No pork found")


def test_the_delay_is_short_while_air_flows_and_whole_from_rest(switch_on, model):
    unit = switch_on(board(), model)
    unit.disturbance = Disturbance(cooling=0.1)
    for sample, pause_s in (("pork", 0), ("beef", 0), ("pork", 100), ("beef", 130)):
        unit.reach("ready")
        unit.run(pause_s)
        assert unit.operator.test(sample)["adulterated"] == (sample == "pork")
    first, *flowing, rested = delays_s(unit)
    assert first == rested == 20
    assert max(flowing) < 7


def test_a_recording_takes_the_whole_protocol_while_air_flows(switch_on, model):
    unit = switch_on(board(), model)
    recovery_s(unit)
    unit.ask("record", label="beef", specimen="1", day="day1")
    assert unit.next("end")["frames"] == 2600


@pytest.mark.parametrize("early_s", [1, 2.5, 3, 5])
def test_an_odour_that_leaves_a_short_delay_no_baseline_is_unsure(switch_on, model, early_s):
    unit = switch_on(board(), model)
    recovery_s(unit)
    unit.disturbance = Disturbance(late_s=-early_s)
    verdict = unit.operator.test("pork")
    wanted = (True, None) if early_s == 1 else (None, "onset")
    assert (verdict["adulterated"], verdict["reason"]) == wanted


def test_the_purge_is_as_long_as_the_model_and_the_sensors_need(switch_on, model):
    fussy, easy, slow = (
        switch_on(board(), altered(model, RESIDUE_PERMILLE=(permille,) * 8))
        for permille in (3, 25, 25)
    )
    slow.disturbance = Disturbance(slow_tail=True)
    easy_s = recovery_s(easy)
    assert recovery_s(fussy) > easy_s + 20
    assert recovery_s(slow) > easy_s + 30
    assert recovery_s(easy, "air") < 12


def test_residues_do_not_add_up(switch_on, model):
    unit = switch_on(board(), altered(model, RESIDUE_PERMILLE=(15,) * 8))
    for _ in range(12):
        unit.operator.test("pork")
    baselines = np.array([values[8:16] for _, values in unit.traces()])
    assert (baselines / baselines[0]).max() < 1.035


@pytest.mark.parametrize("handling_s", [2, 20, 140])
def test_a_slow_operator_at_a_chamber_changes_no_verdict(switch_on, chamber_model, handling_s):
    unit = switch_on(board("pico-chamber"), chamber_model)
    unit.operator.handling_s = handling_s
    for sample in ("pork", "beef"):
        verdict = unit.operator.test(sample)
        assert (verdict["adulterated"], verdict["elapsed_ms"] < 15_000) == (sample == "pork", True)


def test_a_recording_in_a_chamber_starts_its_sample_with_the_odour(switch_on):
    unit = switch_on(board("pico-chamber"))
    unit.operator.handling_s = 10
    unit.reach("ready")
    unit.ask("watch", on=True)
    unit.ask("record", label="pork", specimen="1", day="day1")
    while not unit.sent("end"):
        unit.operator.turn()
    counts = np.array([each["counts"] for each in unit.sent("frame") if each["number"] >= 0])
    assert len(counts) == 880
    steps = np.diff(counts[39:42], axis=0).sum(axis=1)
    assert 0 < steps[0] < 2 * steps[1]


@pytest.mark.parametrize(
    ("before_s", "slow_tail", "most_s"),
    [(1, False, 360), (120, False, 360), (120, True, 500)],
)
def test_meat_in_the_chamber_before_the_press_costs_minutes(
    switch_on, chamber_model, before_s, slow_tail, most_s
):
    unit = switch_on(board("pico-chamber"), chamber_model)
    unit.disturbance = Disturbance(slow_tail=slow_tail)
    unit.reach("ready")
    unit.put_sample("pork")
    unit.run(before_s)
    pressed_s = unit.time_s
    assert unit.operator.test("pork")["outcome"] == "unsure"
    unit.reach("ready")
    assert unit.time_s - pressed_s < most_s
    assert unit.operator.test("beef")["adulterated"] is False
