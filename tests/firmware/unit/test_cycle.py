import pytest

from meatnose.boards import board_names, load_board
from tests.firmware.unit.bench import board, quick_board, short_protocol
from tests.support.models import altered, evidence

CLEAN_AIR = {"heater", "pump", "air_valve"}
WHOLE = {"complete": True, "fault": None, "channel": None}


def switchings(unit, name):
    return [time_s for time_s, output, _ in unit.output_changes if output == name]


@pytest.mark.parametrize("name", [name for name in board_names() if load_board(name).screen])
def test_every_board_warms_up_and_gives_a_verdict_from_a_press(
    switch_on, name, model, chamber_model
):
    wiring = load_board(name)
    unit = switch_on(wiring, chamber_model if wiring.protocol.operator else model, preheated=False)
    for number, sample, words in ((1, "pork", "PORK FOUND"), (2, "beef", "NO PORK")):
        verdict = unit.operator.test(sample)
        assert (verdict["outcome"], verdict["adulterated"]) == ("decided", sample == "pork")
        unit.reach("ready")
        assert unit.shows(words, f"#{number}", "TRIAL")


def test_the_flow_protocol_switches_the_pump_and_valves_on_time(switch_on):
    unit = switch_on(board())
    unit.start_test("beef")
    for state, words, loads in (
        ("delay", "READING CLEAN AIR", CLEAN_AIR),
        ("sample", "READING SAMPLE", {"heater", "pump", "sample_valve"}),
        ("purge", "CLEARING THE AIR", CLEAN_AIR),
    ):
        unit.reach(state)
        unit.run(1)
        assert unit.shows(words, "#1")
        assert unit.loads() == loads
    unit.reach("ready")
    assert unit.loads() == {"heater"}
    start_s = switchings(unit, "pump")[0]
    assert switchings(unit, "sample_valve") == pytest.approx(
        [start_s + 20, start_s + 140], abs=2e-3
    )
    assert unit.sent("end") == [{"test": 1, "frames": 2600, **WHOLE}]


def test_a_users_own_protocol_runs_with_its_own_outputs(switch_on):
    protocol = {
        "name": "mine",
        "period_ms": 250,
        "delay": {"seconds": 0},
        "sample": {"seconds": 7, "outputs": ["stirrer"]},
        "purge": {"seconds": 3, "outputs": ["lid"]},
    }
    unit = switch_on(quick_board(protocol=protocol, outputs={"stirrer": 2, "lid": 3}))
    unit.operator.test("beef")
    on_s, off_s = switchings(unit, "stirrer")
    assert off_s - on_s == pytest.approx(7, abs=0.002)
    assert unit.states()[:3] == ["ready", "sample", "purge"]
    assert unit.sent("end")[0]["frames"] == 40


def test_the_chamber_waits_for_the_operator_twice(switch_on):
    unit = switch_on(board("pico-chamber"))
    unit.start_test("beef")
    for step, words, waiting, then, loads in (
        ("insert", "PUT IN", {"heater", "fan"}, "sample", {"heater"}),
        ("remove", "TAKE OUT", {"heater"}, "purge", {"heater", "fan"}),
    ):
        unit.reach(step)
        assert "buzzer" in unit.lit_during(60)
        assert unit.operator.state == step
        assert unit.shows(words)
        assert unit.loads() == waiting
        unit.operator.press()
        unit.reach(then, timeout_s=1)
        assert unit.loads() == loads
    assert unit.next("end") == {"test": 1, "frames": 880, **WHOLE}


def test_a_chamber_left_waiting_gives_up(switch_on):
    unit = switch_on(board("pico-chamber"))
    unit.start_test()
    unit.reach("aborted", timeout_s=330)
    unit.reach("ready", timeout_s=30)
    assert unit.sent("verdict") == []


def test_a_stopped_chamber_test_still_asks_for_the_sample_to_be_taken_out(switch_on):
    unit = switch_on(board("pico-chamber"))
    unit.start_test("pork")
    unit.reach("insert")
    unit.operator.press()
    unit.run(30)
    unit.hold()
    assert unit.shows("TAKE OUT")
    unit.operator.press()
    unit.reach("recovering", timeout_s=5)
    assert unit.loads() == {"heater", "fan"}


def test_a_long_press_stops_a_test_with_no_verdict_and_the_air_is_cleared(switch_on, model):
    unit = switch_on(board(), model)
    unit.start_test("pork")
    unit.reach("sample")
    unit.tap()
    assert unit.operator.state == "sample"
    unit.hold()
    assert unit.shows("STOPPED", "NO RESULT")
    assert unit.loads() == CLEAN_AIR
    unit.reach("ready")
    assert unit.states()[-3:] == ["aborted", "recovering", "ready"]
    assert (unit.sent("verdict"), unit.traces()) == ([], [])
    assert [(row["test"], row["outcome"]) for row in unit.rows()] == [(1, "stopped")]
    # The first hold opens the control, which is due.
    unit.hold()
    unit.hold()
    assert unit.shows("#1", "Stopped")


def test_no_test_starts_until_the_sensors_have_recovered(switch_on):
    unit = switch_on(board(protocol=short_protocol(10, 30, 2)))
    unit.operator.test("pork")
    unit.run(10)
    assert unit.shows("WAIT: SENSORS RECOVERING")
    unit.tap()
    assert unit.shows("CLEARING THE AIR")
    assert (unit.loads(), len(unit.sent("begin"))) == (CLEAN_AIR, 1)
    unit.reach("ready", timeout_s=300)
    assert unit.loads() == {"heater"}


def test_sensors_that_never_come_back_must_settle_on_their_new_baseline(switch_on):
    unit = switch_on(board(protocol=short_protocol(10, 10, 2)))
    unit.start_test("beef")
    unit.reach("sample")
    unit.set_day("a day with other air")
    unit.reach("recovering")
    unit.run(890)
    assert unit.operator.state == "recovering"
    unit.reach("ready", timeout_s=120)
    assert unit.states()[-2] == "settling"


def test_a_verdict_stands_until_the_next_test_but_not_past_a_restart(switch_on, model):
    unit = switch_on(board(), model)
    unit.operator.test("pork")
    unit.run(610)
    assert unit.shows("PORK FOUND", "10 min ago")
    assert "red" in unit.lit_during(2)
    unit.start_test("pork")
    unit.run(1)
    assert not unit.shows("PORK FOUND")
    assert "red" not in unit.lit_during(5)
    unit.next("verdict")
    unit.power_cycle()
    unit.take_sample_out()
    assert "red" not in unit.lit_during(30)
    unit.reach("ready")
    unit.run(1)
    assert unit.shows("READY", "#3")


def test_a_long_press_opens_the_recent_results_and_then_the_sensor_check(switch_on, model):
    unit = switch_on(board(), model)
    for sample in ("pork", "beef"):
        unit.operator.test(sample)
    unit.rest()
    unit.power_cycle()
    unit.run(5)
    unit.hold()
    assert unit.shows("RECENT RESULTS", "#1", "PORK FOUND", "#2", "No pork found")
    unit.tap()
    assert unit.shows("SENSOR LEVELS", "MQ-135")
    unit.tap()
    assert unit.shows("SENSORS SETTLING")
    unit.hold()
    unit.run(62)
    assert unit.shows("READY")
    assert len(unit.sent("begin")) == 2


def test_the_board_file_sets_the_language(switch_on):
    unit = switch_on(quick_board(language="id"))
    unit.run(3)
    assert unit.shows("SIAP")


@pytest.mark.parametrize("screen", ["not fitted", "unplugged"])
def test_lights_and_buzzer_are_enough(switch_on, model, tmp_path, screen):
    unit = switch_on(board(screen=None) if screen == "not fitted" else board())
    unit.absent.add(0x3C)
    unit.provision(altered(model, **evidence(unit.identity)))
    assert unit.operator.control("beef", "pork")["passed"]
    for sample, light, dark in (("pork", "red", "green"), ("beef", "green", "red")):
        unit.start_test(sample)
        unit.next("verdict", step_s=0.05)
        signals = unit.lit_during(4)
        assert {light, "buzzer"} <= signals
        assert dark not in signals


def test_a_model_that_does_not_fit_gives_a_fault_but_the_unit_still_records(switch_on, model):
    unit = switch_on(quick_board(), model)
    unit.run(3)
    assert unit.shows("WRONG MODEL")
    assert unit.operator.test("pork")["reason"] == "mismatch"
    assert unit.sent("begin") == []
    unit.ask("record", label="beef", specimen="1", day="day1")
    unit.run(1)
    assert unit.shows("Recording beef")
    assert unit.next("end") == {"test": 2, "frames": 80, **WHOLE}
    assert ([row["test"] for row in unit.rows()], unit.traces()) == ([1], [])


def test_the_installed_model_has_no_say_in_a_recording(switch_on, model):
    never_healthy = [(80, 100, 1000, 1000)] * 8
    unit = switch_on(board(settle=False), altered(model, HEALTH=never_healthy))
    unit.reach("ready")
    unit.ask("record", label="pork", specimen="1", day="day1")
    assert unit.next("end") == {"test": 1, "frames": 2600, **WHOLE}
    assert unit.sent("verdict") == []
    assert unit.operator.test("pork")["reason"] == "saturated"


def test_a_recording_ends_at_a_fault_or_when_the_host_says_so(switch_on):
    unit = switch_on(quick_board())
    unit.reach("ready")
    unit.ask("record", label="pork", specimen="1", day="day1")
    unit.request("abort")
    assert not unit.next("end", timeout_s=1)["complete"]
    unit.reach("ready")
    unit.ask("record", label="pork", specimen="1", day="day1")
    unit.break_sensor(6, "unplugged")
    end = unit.next("end", timeout_s=2)
    assert (end["fault"], end["channel"]) == ("dead", 6)
    unit.run(1)
    assert unit.shows("SENSOR 7 DEAD")
    assert unit.rows() == []
