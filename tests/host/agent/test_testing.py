import io
import json

import pytest

from meatnose.api import TrainOptions, train
from meatnose.boards import load_board
from meatnose.flashing.flash import flash
from meatnose.link.connection import connect
from meatnose.simulator.disturbance import Disturbance
from meatnose.simulator.operator import Operator
from meatnose.simulator.recordings import simulate_dataset
from meatnose.simulator.unit import SimulatedUnit
from tests.support.bench import bench_at, hurried
from tests.support.cli import refusal, run, run_json
from tests.support.models import altered


def test_a_test_from_the_host_is_judged_and_logged_like_any_other(screening, tmp_path):
    with screening.plugged_in() as port:
        screening.operator.choose("pork")
        shown = run("test", "--port", port)
        screening.operator.choose("air")
        verdict = run_json("test", "--port", port)
        pulled = run_json("pull", "--port", port, "--out", tmp_path / "stall")

    assert shown.stdout.startswith("Test 1 (simulated): PORK FOUND (TRIAL)\nConfirm with a test")
    assert "Do not rely on this result" in shown.stdout
    assert (verdict["test"], verdict["verdict"]) == (2, "UNSURE (TRIAL)")
    assert (pulled["verdicts"], pulled["recordings"]) == (2, 2)


def test_a_screen_left_on_another_page_and_a_repeated_press_start_one_test(screening):
    # The first hold opens the control, which is due.
    screening.unit.press(1.2)
    screening.unit.run(1)
    screening.unit.press(1.2)
    screening.unit.run(1)
    with screening.plugged_in() as port:
        verdict = run("test", "--port", port)
        with connect(port) as unit:
            unit.request("press", state="insert")
            assert unit.status().test == 1

    assert "UNSURE (TRIAL)\nSample not sensed. Check the sample" in verdict.stdout


def test_a_control_is_not_given_the_hosts_sample(screening):
    screening.operator.open_control()
    with hurried(screening.unit) as port:
        assert "busy" in refusal("test", "--port", port)


@pytest.mark.slow
def test_a_control_from_the_host_names_its_samples_and_doctor_sees_how_it_went(screening):
    screening.unit.run(600)
    screening.unit.disturbance = Disturbance(strength=0)
    with screening.plugged_in() as port:
        assert "Run `meatnose test --control`" in run("test", "--port", port).stdout
        failed = run("test", "--port", port, "--control", "--yes")
        assert (failed.code, "CONTROL NOT PASSED: no response" in failed.stdout) == (1, True)
        problems = json.loads(run("doctor", "--port", port, "--json").stdout)["problems"]
        assert any("control did not pass (1 in a row)" in each for each in problems)
        screening.unit.disturbance = Disturbance()
        # The bench's unit does not wait for its sensors to recover.
        with screening.upon(b" prompt ", lambda: screening.unit.freeze(600), count=2):
            passed = json.loads(run("test", "--port", port, "--control", "--yes", "--json").stdout)
    assert (passed["test"], passed["verdict"]) == (4, "CONTROL PASSED")


def test_a_fault_is_named_and_exits_with_1(screening):
    def unplug():
        screening.unit.break_sensor(2, "unplugged")

    with screening.upon(b" begin ", unplug), screening.plugged_in() as port:
        result = run("test", "--port", port)

    assert result.code == 1 and "FAULT" in result.stdout and "Sensor 3 (s3)" in result.stdout


def test_a_unit_with_no_model_is_not_started(bench):
    with bench.plugged_in() as port:
        assert "has no model" in refusal("test", "--port", port)


def test_enter_stands_in_for_the_button_at_a_chambers_prompts(tmp_path, models, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n\n"))
    with bench_at(tmp_path, "pico-chamber", model=models[0]) as bench, hurried(bench.unit) as port:
        result = run("test", "--port", port, "--json")

    assert json.loads(result.stdout)["outcome"] == "unsure"
    assert "Put the sample in" in result.stderr and "Take the sample out" in result.stderr
    assert bench.operator.state != "remove"


@pytest.fixture(scope="module")
def jar_model(tmp_path_factory):
    folder, protocol = tmp_path_factory.mktemp("jar"), load_board("pico-breadboard").protocol
    dataset = simulate_dataset(
        folder / "set", ("beef", "pork"), channels=3, timing=protocol.timing, protocol="jar"
    )
    options = TrainOptions(kind="lda", windows=1, statistics=["mean"])
    # A breadboard has no climate sensor, and the simulated recordings have.
    model = train(dataset, folder / "model", options)
    return altered(model, TEMPERATURE_DC=None, HUMIDITY_DPCT=None)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["pico-breadboard", "esp32-breadboard"])
def test_a_breadboard_goes_from_blank_to_a_verdict(name, jar_model, tmp_path):
    with SimulatedUnit(tmp_path, load_board(name), preheated=True) as unit:
        unit.set_day("day1")
        operator = Operator(unit)
        operator.choose("pork")
        with operator.in_background():
            flash(unit.port, unit.board, jar_model, trial=True)
            shown = run_json("test", "--port", unit.port, "--yes")

    assert (shown["verdict"], shown["reason"]) == ("PORK FOUND (TRIAL)", None)
