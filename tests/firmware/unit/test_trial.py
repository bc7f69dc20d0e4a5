from types import SimpleNamespace

import pytest

from meatnose_firmware.condition import trial
from tests.firmware.unit.bench import board
from tests.support.models import altered, evidence

DAY_S = 24 * 3600
WITHOUT_CLOCK = board(clock=None)
DAY_IN_2021, DAY_IN_2036 = 18_700, 24_200


def own(**changes):
    return SimpleNamespace(
        **{"unit": "aa", "status": "validated", "day": 20_000, "last_test": 100, "check_test": 92}
        | changes
    )


@pytest.mark.parametrize(
    ("units", "unit", "day", "test", "reason"),
    [
        ([own()], "aa", 20_090, 2100, None),
        ([own(status="calibrated")], "aa", None, 101, None),
        ([own(status="trial")], "aa", 20_000, 101, "status"),
        ([own(status="trial")], "bb", 20_000, 101, "status"),
        ([], "aa", 20_000, 101, "status"),
        ([own()], "bb", 20_000, 101, "unit"),
        ([own(), own(unit="bb", status="trial")], "bb", 20_000, 101, "status"),
        ([own(), own(unit="bb", last_test=5000)], "bb", 20_000, 5001, None),
        ([own()], "aa", 20_091, 101, "age"),
        ([own()], "aa", None, 2101, "tests"),
        ([own()], "aa", 19_999, None, None),
        ([own()], "aa", 19_998, 101, "clock"),
        ([own()], "aa", 20_000, 100, "erased"),
    ],
)
def test_the_rule(units, unit, day, test, reason):
    model = SimpleNamespace(STATUS="validated", UNIT_COUNTS=True, CLEAN=(), EVIDENCE=units)
    assert trial.trial_reason(model, unit, day, test) == reason


@pytest.mark.parametrize(
    ("units", "failed_at", "reason"),
    [
        ([own()], 91, None),
        ([own()], 92, "missed"),
        ([own(check_test=0)], 1, "missed"),
        ([], 1, "missed"),
    ],
)
def test_only_a_check_that_came_later_clears_a_failure(units, failed_at, reason):
    model = SimpleNamespace(STATUS="validated", UNIT_COUNTS=True, CLEAN=(), EVIDENCE=units)
    assert trial.trial_reason(model, "aa", 20_000, 101, ("missed", failed_at)) == reason


def test_warnings_begin_two_weeks_and_two_hundred_tests_ahead():
    assert [trial.days_left(own(), 20_000 + age) for age in (76, 77, 90, 400)] == [None, 14, 1, 0]
    assert [trial.tests_left(own(), test) for test in (1900, 1901, 2100)] == [None, 200, 1]


@pytest.fixture
def validated(switch_on, model):
    def validated(wiring=WITHOUT_CLOCK, **changes):
        unit = switch_on(wiring)
        install(unit, model, **changes)
        return unit

    return validated


def install(unit, model, /, **changes):
    unit.provision(altered(model, **evidence(**{"unit": unit.identity, "day": 20_000} | changes)))
    unit.run(2)
    unit.reach("ready")


def trial_of(unit):
    unit.run(2)
    return unit.ask("status")["trial"]


def all_clear(unit):
    """Tests beef, with no control. Gives what the row holds against the model itself."""
    assert unit.operator.test("beef")["adulterated"] is False
    unit.reach("ready")
    unit.run_until(lambda: unit.shows("NO PORK"), timeout_s=5)
    reason = unit.rows()[-1]["trial"]
    assert unit.shows("TRIAL") and "green" not in unit.lit_during(10)
    return None if reason == "control_due" else reason


def test_a_model_from_another_unit_is_a_trial(validated):
    assert all_clear(validated(unit="0123")) == "unit"


def test_a_model_warns_of_its_age_and_then_is_a_trial_even_with_the_clock_lost(validated):
    unit = validated()
    unit.ask("hello", time=20_088 * DAY_S)
    assert all_clear(unit) is None
    unit.run_until(lambda: unit.shows("Model days left: 3"), timeout_s=10)
    unit.ask("hello", time=20_091 * DAY_S)
    unit.power_cycle()
    assert all_clear(unit) == "age"


def test_a_model_warns_of_its_last_tests_and_then_is_a_trial(validated):
    unit = validated(last_test=-1999)
    unit.run(1)
    assert unit.shows("Model tests left: 1", "The clock is not set")
    assert [all_clear(unit), all_clear(unit)] == [None, "tests"]


def test_a_calibrated_model_says_so_names_no_share_and_uses_its_own_word(switch_on, model):
    unit = switch_on(board())
    install(unit, altered(model, FINDS="RAT"), status="calibrated")
    assert unit.operator.control("beef", "pork")["passed"]
    assert unit.operator.test("beef")["finds"] == "RAT"
    assert unit.shows("NO RAT", "Calibrated")
    assert not any(map(unit.shows, ("%", "TRIAL", "PORK")))
    assert "green" in unit.lit_during(10)
    unit.operator.test("pork")
    assert unit.shows("RAT FOUND")
    install(unit, altered(model, CONTROLS=None))
    unit.hold()
    assert unit.shows("RAT FOUND", "No RAT found")


@pytest.mark.parametrize("wiring", [board(), WITHOUT_CLOCK], ids=["ds3231", "no clock"])
@pytest.mark.parametrize("day", [DAY_IN_2021, 20_060, 20_090])
def test_no_clock_that_is_set_back_revives_a_model(validated, wiring, day):
    unit = validated(wiring)
    unit.ask("hello", time=20_091 * DAY_S)
    for _ in range(2):
        reply = unit.ask("hello", time=day * DAY_S)
        assert ("refused_for" in reply) == (day < 20_089)
        assert trial_of(unit) == "age"
        unit.power_cycle()
        assert trial_of(unit) == "age"


def test_a_first_time_from_before_the_evidence_is_noticed(validated):
    unit = validated()
    unit.ask("hello", time=DAY_IN_2021 * DAY_S)
    assert trial_of(unit) == "clock"
    assert unit.shows("The date cannot be right")
    unit.ask("hello", time=20_001 * DAY_S)
    assert trial_of(unit) is None


def test_a_clock_that_once_said_2036_is_put_right_only_by_force(validated):
    unit = validated(board())
    unit.ask("hello", time=DAY_IN_2036 * DAY_S)
    unit.ask("hello", time=20_001 * DAY_S)
    assert trial_of(unit) == "age"
    unit.ask("hello", time=DAY_IN_2021 * DAY_S, force=True)
    assert trial_of(unit) == "clock"
    unit.ask("hello", time=20_001 * DAY_S, force=True)
    unit.power_cycle()
    assert all_clear(unit) is None


def test_an_erased_log_is_a_trial_even_once_the_count_has_caught_up(validated, model):
    unit = validated(last_test=2)
    assert unit.shows("The log was erased")
    assert [all_clear(unit) for _ in range(3)] == ["erased"] * 3
    install(unit, altered(model, IDENTITY="trained again"), last_test=2)
    assert trial_of(unit) == "erased"
    assert unit.ask("status")["tests_left"] is None
    install(unit, model, day=20_001, last_test=3)
    assert trial_of(unit) is None


def test_a_model_that_takes_no_control_is_a_trial_and_asks_for_none(switch_on, model):
    unit = switch_on(WITHOUT_CLOCK)
    install(unit, altered(model, CONTROLS=None))
    assert all_clear(unit) == "no_controls"
    assert not unit.shows("CONTROL")
    assert "error" in unit.ask("control")
