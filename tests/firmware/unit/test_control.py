"""The day's control, on a simulated unit: by its button, its screen and its log."""

import json
import subprocess
import sys

import pytest

from meatnose.simulator.disturbance import Disturbance
from tests.firmware.unit.bench import Bench, board
from tests.firmware.unit.test_trial import DAY_S, WITHOUT_CLOCK, install, trial_of
from tests.support.cli import run
from tests.support.models import altered

HOUR_S = 3600


@pytest.fixture
def validated(switch_on, model):
    def validated(wiring=WITHOUT_CLOCK):
        unit = switch_on(wiring)
        install(unit, model)
        return unit

    return validated


def is_due(unit):
    unit.run(2)
    return unit.ask("status")["control_due"]


def test_one_hold_leads_to_a_control_that_adjusts_a_drifted_unit(validated):
    unit = validated()
    unit.disturbance = Disturbance(sensitivity={2: 0.7, 5: 1.2, 7: 0.85})
    unit.run(1)
    assert unit.shows("READY", "Control due", "HOLD: CONTROL")
    before = unit.operator.test("beef")
    assert (before["outcome"], before["trial"]) == ("unsure", True)

    unit.reach("ready")
    unit.hold()
    for prompt, sample, words in (
        ("CONTROL 1", "beef", "MEASURED"),
        ("CONTROL 2", "pork", "PASSED"),
    ):
        unit.reach("ready")
        unit.run(2)
        assert unit.shows(prompt, sample.upper(), "PRESS: TEST")
        unit.operator.test(sample)
        assert unit.shows(words)
    after = unit.operator.test("beef")
    assert (after["adulterated"], after["trial"]) == (False, False)
    assert "green" in unit.lit_during(10) and not unit.shows("TRIAL")

    rows = unit.rows()
    assert [(row["control"], row["passed"], row["adjusted_by"], row["trial"]) for row in rows] == [
        (None, None, None, "control_due"),
        ("clean", None, None, "control_due"),
        ("adulterated", True, None, "control_due"),
        (None, None, 2, None),
    ]
    assert [header["control"] for header, _ in unit.traces()] == [row["control"] for row in rows]
    assert min(range(8), key=rows[2]["shifts"].__getitem__) == 2

    unit.disturbance = Disturbance(sensitivity={2: 0.7, 5: 1.2, 7: 0.85}, background=2)
    unit.run(1000)
    assert unit.operator.test("pork")["reason"] == "baseline"


@pytest.mark.slow
def test_three_controls_in_a_row_fail_every_model_until_a_later_check(validated, model):
    unit = validated()
    assert unit.operator.control("air", "air")["reason"] == "no_response"
    assert unit.shows("NOT PASSED", "SAMPLE NOT SENSED")
    assert unit.operator.control("beef", "pork")["passed"]
    assert unit.operator.control("pork", "beef")["reason"] == "control_pair"
    assert is_due(unit)
    install(unit, altered(model, IDENTITY="another"))
    assert not unit.operator.control("air", "air")["failed"]
    unit.power_cycle()
    assert unit.operator.control("air", "air")["failed"]
    assert unit.shows("FAILED", "calibration")

    unit.ask("release", through_test=9)
    install(unit, model, day=20_001)
    assert trial_of(unit) == "control"
    assert unit.shows("The unit failed a control", "Ask for a calibration")
    assert not unit.shows("Control due")
    install(unit, model, check_test=8, last_test=7)
    assert trial_of(unit) is None and is_due(unit)


@pytest.mark.slow
def test_with_a_clock_a_control_lasts_twelve_hours_whether_on_or_off(validated):
    unit = validated(board())
    unit.ask("hello", time=20_001 * DAY_S)
    assert unit.operator.control("beef", "pork")["passed"]
    unit.age(11 / 24)
    assert not is_due(unit)
    unit.age(1 / 24)
    assert is_due(unit)


@pytest.mark.slow
def test_with_no_clock_a_control_outlasts_only_a_cut_that_leaves_the_sensors_warm(validated):
    unit = validated(board(clock=None, warm_up_s=400))
    assert unit.operator.control("beef", "pork")["passed"]
    unit.age(5 / 60 / 24)
    assert unit.operator.test("pork")["adjusted_by"] == 1
    unit.power_cycle()
    assert unit.operator.test("beef")["adjusted_by"] == 1
    unit.age(0.3)
    unit.run(2)
    unit.reach("ready", step_s=10)
    assert is_due(unit)
    # The sensors are warm again, which must not bring yesterday's control back.
    unit.power_cycle()
    unit.run(2)
    unit.reach("ready", step_s=10)
    assert is_due(unit)


@pytest.mark.slow
def test_with_no_clock_a_brief_cut_gives_a_control_no_hours_back(validated):
    unit = validated(board(clock=None, warm_up_s=400))
    assert unit.operator.control("beef", "pork")["passed"]
    unit.run(11.2 * HOUR_S)
    unit.power_cycle()
    unit.run(0.2 * HOUR_S)
    assert not is_due(unit)
    unit.run(0.9 * HOUR_S)
    assert is_due(unit)


@pytest.mark.parametrize(
    "leave",
    [
        lambda unit: (unit.hold(), unit.run(2), unit.tap(), unit.tap()),
        lambda unit: unit.run(610),
        lambda unit: unit.ask("abort"),
    ],
    ids=["held", "forgotten", "aborted by the host"],
)
def test_a_control_that_is_called_off_takes_no_field_sample_and_does_not_count(validated, leave):
    unit = validated()
    unit.run(1)
    unit.hold()
    unit.run(2)
    leave(unit)
    unit.run(2)
    assert unit.sent("control") == [{"passed": False, "reason": "cancelled", "failed": False}]
    verdict = unit.operator.test("pork")
    assert (verdict["control"], verdict["adulterated"]) == (None, True)
    assert unit.ask("status")["control_misses"] == 0


def test_a_unit_with_no_screen_opens_its_control_with_a_hold_too(validated):
    unit = validated(board(clock=None, screen=None))
    unit.run(1)
    unit.hold()
    assert unit.sent("prompt") == [{"control": "clean", "label": "beef"}]


@pytest.mark.slow
def test_a_unit_that_is_mostly_unsure_says_so_and_remembers_it(validated):
    unit = validated()
    assert unit.operator.control("beef", "pork")["passed"]
    # The climate ends each test at its first checkpoint, which keeps this one short.
    unit.climate = (45, 65)
    for _ in range(10):
        assert unit.ask("status")["recent"][0] < 10
        assert unit.operator.test("air")["outcome"] == "unsure"
    unit.ask("release", through_test=99)
    unit.power_cycle()
    unit.run(2)
    unit.reach("ready")
    unit.run(1)
    assert unit.shows("Mostly UNSURE: calibrate", "has moved most")
    with unit.operator.in_background(watched_speed=10):
        report = json.loads(run("doctor", "--port", unit.port, "--json").stdout)
    (problem,) = report["problems"]
    assert "10 of the last 10 tests were UNSURE" in problem
    assert "record --calibration" in problem and "has moved most" in problem


@pytest.mark.slow
def test_a_script_plays_a_control_and_ageing_ends_its_day(model, tmp_path):
    with Bench(tmp_path / "scripted", board(clock=None, warm_up_s=400)) as unit:
        install(unit, model)
    script = "sample beef,control beef pork,press,power-cycle,press,age 1,press,hold,press"
    finished = subprocess.run(
        [sys.executable, "-m", "meatnose", "sim", "--json", "--state", tmp_path / "scripted"],
        input=script.replace(",", "\n"),
        capture_output=True,
        text=True,
        check=True,
    )
    events = [json.loads(line) for line in finished.stdout.splitlines()]
    assert [each["passed"] for each in events if each["event"] == "control"] == [True]
    verdicts = [(each["control"], each["trial"]) for each in events if each["event"] == "verdict"]
    assert verdicts == [
        *[("clean", True), ("adulterated", True)],
        *[(None, False), (None, False), (None, True), ("clean", True)],
    ]
