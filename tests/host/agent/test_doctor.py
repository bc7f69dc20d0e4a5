import json
import signal
import subprocess
import sys
import time
from datetime import date, timedelta
from types import SimpleNamespace
from unittest import mock

import pytest
from rich.console import Console

from meatnose.api import TrainOptions, train
from meatnose.boards import load_board
from meatnose.commands.live_levels import Levels
from meatnose.image.layout import firmware_version
from meatnose.link import connection
from meatnose.simulator.recordings import simulate_dataset
from meatnose.simulator.unit import SimulatedUnit
from tests.support.bench import TIMING, bench_at, fill_storage, hurried
from tests.support.cli import run, run_json
from tests.support.models import altered, evidence


def doctor(unit):
    with hurried(unit) as port:
        result = run("doctor", "--port", port, "--json")
    report = json.loads(result.stdout)
    assert report["ok"] == (result.code == 0) == (report["problems"] == [])
    return report


def test_a_sound_unit_has_no_problem(screening, models):
    report = doctor(screening.unit)

    assert report["ok"]
    assert (report["firmware"], report["model"]) == (firmware_version(), models[0].module.IDENTITY)
    assert [sensor["name"] for sensor in report["sensors"]] == report["channels"]
    assert all(
        100 < each["level_mv"] < 2400 and 0 < each["noise_mv"] < 20 for each in report["sensors"]
    )
    assert any("TRIAL" in remark for remark in report["remarks"])
    assert report["figures"] is None


def test_a_converter_that_gives_only_12_bits_is_named(bench):
    assert not any("12 bits" in remark for remark in doctor(bench.unit)["remarks"])
    bench.unit.twelve_bit = {0x49}

    report = doctor(bench.unit)

    assert report["ok"]
    assert any("of s5, s6, s7, s8 gives only 12 bits" in remark for remark in report["remarks"])


@pytest.mark.slow
def test_doctor_gives_the_figures_of_the_units_own_evidence(bench, tmp_path):
    unit = bench.unit
    days = simulate_dataset(tmp_path / "set", ("beef", "pork"), timing=TIMING, unit=unit.identity)
    model = train(days, tmp_path / "model", TrainOptions(kind="lda", statistics=["mean"]))
    unit.provision(model)
    unit.run(2)
    own, figures = model.card.units[unit.identity], doctor(unit)["figures"]
    assert figures["tests"] == own.tests == len(days.recordings) - model.card.held_out.controls
    assert figures["decided_permille"] == round(1000 * own.decided)
    assert figures["miss_bound_permille"] == round(1000 * own.miss_bound.upper)


def test_a_cold_unit_with_no_model_has_no_problem(tmp_path):
    with SimulatedUnit(tmp_path, load_board("pico")) as unit:
        unit.provision()
        with hurried(unit) as port:
            result = run("doctor", "--port", port)

    assert result.code == 0, result.stdout
    for words in ("warming up", "no model", "ADS1115 at 0x49", "No problem found"):
        assert words in result.stdout


def test_every_bad_part_is_named_with_a_remedy(bench):
    unit = bench.unit
    for channel, fault in ((1, "unplugged"), (4, "saturated"), (6, "noisy")):
        unit.break_sensor(channel, fault)
    unit.absent |= {0x3C, 0x68}

    problems = doctor(unit)["problems"]

    assert [problem.split(".")[0] for problem in problems] == [
        "The SSD1306 at 0x3C does not answer",
        "Sensor 2 (s2) gives no signal",
        "Sensor 5 (s5) is at the top of its range",
        "Sensor 7 (s7) is unsteady",
    ]
    assert all(problem.count(". ") >= 1 for problem in problems)


def test_a_level_that_is_of_no_use_is_named_with_the_resistor_that_mends_it(bench):
    unit = bench.unit
    for channel, factor in ((0, 1 / 40), (5, 20)):
        unit.scale_load_resistor(channel, factor)
    low, high = doctor(unit)["problems"]
    assert "(s1)" in low and "too low" in low and "(s6)" in high and "too high" in high

    larger, smaller = (int(each.split("about ")[1].split()[0]) for each in (low, high))
    for channel, factor in ((0, larger / 40), (5, 20 / smaller)):
        unit.scale_load_resistor(channel, factor)
    report = doctor(unit)
    assert report["ok"] and all(500 < report["sensors"][n]["level_mv"] < 750 for n in (0, 5))


def test_a_sensor_below_what_an_esp32_can_see_is_not_only_called_unplugged(tmp_path):
    with bench_at(tmp_path, "esp32-breadboard") as bench:
        bench.unit.scale_load_resistor(2, 1 / 40)
        assert any("marked 102" in remark for remark in doctor(bench.unit)["remarks"])


@pytest.mark.slow
def test_a_broken_sensor_costs_one_train_and_one_flash(screening, models, tmp_path):
    screening.unit.break_sensor(2, "unplugged")
    [advice] = (each for each in doctor(screening.unit)["remarks"] if "--sensors" in each)
    sensors = advice.partition("--sensors ")[2].split()[0]
    assert sensors == "s1,s2,s4,s5,s6,s7,s8"

    days, model = models[0].path.parent / "set", tmp_path / "model"
    choices = ("--model", "lda", "--windows", 1, "--statistics", "mean")
    run_json("train", days, "--sensors", sensors, "--out", model, *choices)
    with screening.plugged_in() as port:
        run_json("flash", "--port", port, "--model", model, "--trial")
    report = doctor(screening.unit)

    assert report["ok"]
    assert any("(s3)" in each and "does not read it" in each for each in report["remarks"])
    # The heaters were off during the flash. A fixed time also fixes the sample's strength.
    screening.unit.run(1200 - screening.unit.time_s)
    assert screening.operator.test("pork")["adulterated"]
    with screening.plugged_in() as port:
        target = ("--port", port, "--out", tmp_path / "set")
        recorded = run("record", *target, "--labels", "beef,pork", "--specimens", 1, "--yes")
        assert (recorded.code, "does not read it" in recorded.stderr) == (0, True)
        assert run_json("pull", *target)["recordings"] == 1


def test_a_mistaken_clock_is_noticed_and_put_right_without_retraining(screening, models):
    unit, today = screening.unit, date.today()
    day = (today - date(1970, 1, 1)).days
    unit.provision(altered(models[0], **evidence(unit.identity, "calibrated", day)))
    unit.run(2)
    life = {"status": "calibrated", "expires": str(today + timedelta(90)), "tests_left": 2000}
    assert life.items() <= doctor(unit).items()

    ten_years_on = SimpleNamespace(time=lambda: time.time() + 3.2e8, monotonic=time.monotonic)
    with mock.patch.object(connection, "time", ten_years_on):
        assert "has moved it on" in doctor(unit)["problems"][0]
    report = doctor(unit)
    assert (report["status"], report["trial"]) == ("trial", "age")
    assert "--set-clock" in report["problems"][0]

    with hurried(unit) as port:
        result = run("doctor", "--port", port, "--set-clock")
    assert result.code == 0
    assert f"calibrated, expires after {life['expires']}, 2,000 tests left" in result.stdout
    figures = "24 tests, 96 % decided, at most 16.2 % missed, at most 39.3 % false alarms"
    assert figures in " ".join(result.stdout.split())
    with screening.plugged_in() as port:
        assert life.items() <= run_json("flash", "--port", port).items()


def test_a_missing_converter_and_a_low_battery_are_problems(bench):
    bench.unit.absent.add(0x49)
    bench.unit.battery_mv = 3000
    bench.unit.run(60)

    problems = " ".join(doctor(bench.unit)["problems"])

    assert "ADS1115 at 0x49 does not answer" in problems and "battery is low" in problems


def test_a_model_that_does_not_fit_and_a_full_log_are_problems(tmp_path, models):
    with SimulatedUnit(tmp_path, load_board("pico"), preheated=True) as unit:
        unit.provision(models[0])
        unit.run(5)
        fill_storage(unit, tmp_path, free_blocks=9)
        problems = " ".join(doctor(unit)["problems"])

    assert "another protocol" in problems and "meatnose pull" in problems


def test_a_blank_board_needs_flashing(blank):
    report = doctor(blank.unit)

    assert (report["firmware"], report["model"]) == (None, None)
    assert "meatnose flash" in report["problems"][0]


def test_monitor_shows_readings_and_verdicts_until_ctrl_c(screening):
    # A shell starts a background job with Ctrl-C ignored, and the monitor would inherit that.
    as_in_a_terminal = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "from meatnose.cli import main; main()"
    )
    command = [sys.executable, "-c", as_in_a_terminal, "monitor", "--port", screening.unit.port]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with screening.plugged_in(), subprocess.Popen(command, **pipes) as monitor:
        try:
            header, first_frame = (monitor.stdout.readline().split() for _ in range(2))
            screening.operator.press()
            _unit, verdict = (monitor.stderr.readline() for _ in range(2))
        finally:
            monitor.send_signal(signal.SIGINT)
        errors = monitor.communicate()[1]

    assert header == list(screening.unit.board.channel_names)
    assert len(first_frame) == 8 and all(800 < int(count) < 19000 for count in first_frame)
    assert verdict.startswith("Test 1: ") and verdict.count("(TRIAL)") == 1
    assert (monitor.returncode, errors) == (0, "")


def test_monitor_prints_json_lines(bench):
    with hurried(bench.unit) as port:
        result = run("monitor", "--port", port, "--seconds", 0, "--json")

    assert json.loads(result.stdout.splitlines()[0])["unit"] == bench.unit.identity


def test_live_levels_show_a_response_but_not_a_resting_sensor():
    levels, console = Levels(["[red]rises", "rests"], frame_count=8), Console(width=80, record=True)
    for step in range(8):
        levels.add([4000 + 1000 * step, 8000 + step % 2])
    console.print(levels)

    assert [line.split() for line in console.export_text().splitlines()] == [
        ["[red]rises", "1375", "mV", "▁▂▃▄▅▆▇█"],
        ["rests", "1000", "mV", "▁" * 8],
    ]
