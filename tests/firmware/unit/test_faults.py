import random

import numpy as np
import pytest

from tests.firmware.unit.bench import board

REASONS = {"unplugged": "dead", "stuck": "stuck", "saturated": "saturated", "noisy": "noisy"}
# How long a fault must last to be told from a spike or a quiet moment.
LASTS_S = {"unplugged": 0.3, "saturated": 0.3, "noisy": 1.5, "stuck": 10.2}
BUS_FAULTS = {
    "one transfer": lambda unit: unit.fail_transfers(1),
    "first converter gone": lambda unit: unit.absent.add(0x48),
    "second converter never ready": lambda unit: unit.garbled.add(0x49),
    "stuck bus": lambda unit: setattr(unit, "bus_stuck", True),
}


# From the end of the delay.
EARLIEST_DECISION_S = 2.8


@pytest.mark.parametrize("fault", REASONS)
def test_a_broken_sensor_at_any_moment_before_the_deciding_frame_is_named(switch_on, model, fault):
    draw = random.Random(fault)
    unit = switch_on(board(), model)
    for number, share in enumerate([1, 0, 1, 1, *(draw.random() for _ in range(12))]):
        channel = number % 8
        # A test with a short delay is over before a channel counts as stuck.
        if fault == "stuck" or number % 3 == 0:
            unit.rest()
        delay_s = unit.start_delay(draw.choice(["beef", "pork"]))
        moment_s = share * (delay_s + EARLIEST_DECISION_S - LASTS_S[fault])
        unit.run(moment_s)
        unit.break_sensor(channel, fault)
        verdict = unit.next("verdict")
        found = (verdict["outcome"], verdict["reason"], verdict["channel"])
        assert found == ("fault", REASONS[fault], channel), moment_s
        unit.mend_sensor(channel)


@pytest.mark.parametrize("name", ["pico", "esp32-s3"])
def test_a_sensor_that_sticks_too_late_to_be_named_gives_no_wrong_verdict(switch_on, model, name):
    unit = switch_on(board(name), model)
    for channel, before_s in enumerate(np.linspace(9, 0.5, 8)):
        sample = ("beef", "pork")[channel % 2]
        unit.run(max(0, unit.start_delay(sample) + EARLIEST_DECISION_S - before_s))
        unit.break_sensor(channel, "stuck")
        assert unit.next("verdict")["adulterated"] in (None, sample == "pork"), before_s
        unit.mend_sensor(channel)


def test_a_slow_coarse_channel_may_stand_still_in_clean_air(switch_on, chamber_model):
    unit = switch_on(board("pico-chamber"), chamber_model)
    unit.start_test("pork")
    unit.reach("delay")
    unit.break_sensor(7, "stuck")
    unit.run(15)
    unit.mend_sensor(7)
    unit.reach("insert")
    unit.operator.press()
    assert unit.next("verdict")["outcome"] == "decided"


@pytest.mark.parametrize("fault", BUS_FAULTS)
def test_a_bus_error_at_any_moment_before_the_deciding_frame_is_a_fault(switch_on, model, fault):
    draw = random.Random(fault)
    unit = switch_on(board(), model)
    for share in (1, 0, 1, *(draw.random() for _ in range(5))):
        delay_s = unit.start_delay(draw.choice(["beef", "pork"]))
        moment_s = share * (delay_s + EARLIEST_DECISION_S - 0.2)
        unit.run(moment_s)
        BUS_FAULTS[fault](unit)
        verdict = unit.next("verdict")
        assert (verdict["outcome"], verdict["reason"]) == ("fault", "bus"), moment_s
        unit.absent, unit.garbled, unit.bus_stuck = set(), set(), False


def test_a_stuck_bus_is_a_fault_even_where_no_converter_is_on_it(switch_on, model):
    unit = switch_on(board("esp32-s3"), model)
    unit.start_test("beef")
    unit.run(21)
    unit.bus_stuck = True
    assert unit.next("verdict")["reason"] == "bus"


@pytest.mark.parametrize("name", ["pico", "esp32-s3", "pico-chamber"])
@pytest.mark.parametrize(
    ("fault", "words"),
    [("unplugged", "DEAD"), ("stuck", "STUCK"), ("saturated", "TOO HIGH"), ("noisy", "NOISY")],
)
def test_a_sensor_that_breaks_between_tests_prevents_them_until_it_is_mended(
    switch_on, name, fault, words
):
    unit = switch_on(board(name))
    unit.reach("ready")
    unit.break_sensor(4, fault)
    unit.reach("fault", timeout_s=70)
    unit.run(200)
    assert unit.shows(f"SENSOR 5 {words}", "MQ-135")
    assert unit.states()[-2:] == ["ready", "fault"]
    assert unit.operator.test("beef")["reason"] == REASONS[fault]
    assert unit.sent("begin") == []
    unit.mend_sensor(4)
    unit.reach("ready", timeout_s=120)
    unit.run(1)
    assert unit.shows("READY")


def test_a_missing_converter_is_named_even_during_the_warm_up(switch_on):
    unit = switch_on(board(warm_up_s=900))
    unit.absent.add(0x49)
    unit.run(3)
    assert unit.shows("I2C BUS ERROR", "ADS1115 0x49")


def test_a_fault_after_the_verdict_leaves_it_standing_and_blocks_the_next_test(switch_on, model):
    unit = switch_on(board(), model)
    unit.start_test("pork")
    unit.next("verdict")
    unit.break_sensor(2, "unplugged")
    unit.run(5)
    assert unit.shows("PORK FOUND", "NEW FAULT: PRESS TO SEE")
    assert unit.loads() == {"heater", "pump", "air_valve"}
    unit.tap()
    assert unit.shows("SENSOR 3 DEAD")
    assert [(row["outcome"], row["reason"]) for row in unit.rows()] == [
        ("decided", None),
        ("fault", "dead"),
    ]
    assert [header["partial"] for header, _ in unit.traces()] == [False]


@pytest.mark.parametrize(
    ("reason", "words", "mishap"),
    [
        ("lost_frames", "READINGS LOST", lambda unit: unit.freeze(0.35)),
        ("battery", "BATTERY EMPTY", lambda unit: setattr(unit, "battery_mv", 3100)),
    ],
)
def test_the_units_own_trouble_ends_a_test(switch_on, model, reason, words, mishap):
    unit = switch_on(board(), model)
    unit.start_test("beef")
    unit.run(15)
    mishap(unit)
    assert unit.next("verdict", timeout_s=5)["reason"] == reason
    unit.run(1)
    assert unit.shows("FAULT", words)
    assert [header["partial"] for header, _ in unit.traces()] == [True]


def test_without_a_climate_reading_a_model_that_checks_the_climate_is_unsure(switch_on, model):
    unit = switch_on(board(), model)
    unit.absent.add(0x44)
    unit.reach("ready")
    unit.run(1)
    assert unit.shows("No climate reading")
    verdict = unit.operator.test("beef")
    assert (verdict["outcome"], verdict["reason"]) == ("unsure", "climate")


@pytest.mark.parametrize("fault", REASONS)
def test_a_sensor_that_the_model_does_not_use_blocks_nothing(switch_on, seven_sensor_model, fault):
    unit = switch_on(board(), seven_sensor_model)
    unit.break_sensor(2, fault)
    unit.reach("ready", timeout_s=100)
    unit.run_until(lambda: unit.shows("Unused sensor 3 is faulty"), timeout_s=70)
    for sample in ("pork", "beef"):
        assert unit.operator.test(sample)["adulterated"] == (sample == "pork")
    unit.reach("ready", timeout_s=240)
    unit.ask("record", label="pork", specimen="1", day="day1")
    assert unit.next("end")["complete"]
    assert unit.ask("status")["unused_fault"] == [REASONS[fault], 2]
    unit.mend_sensor(2)
    unit.run(140)
    assert unit.ask("status")["unused_fault"] is None
    assert "fault" not in unit.states()
